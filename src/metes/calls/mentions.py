"""Finding the files that hold a word, without parsing any."""

import re
from functools import cached_property

from metes.errors import MetesError
from metes.files.listing import list_files
from metes.languages.registry import extension_of
from metes.workspace import Workspace

_SCANS_BEFORE_TABLE = 30
"""A table of every word costs about as much to build as this many scans."""

_KEPT_BYTES = 64 * 1024 * 1024
"""How much text is kept from one scan for the next."""

_WORD_BYTES = bytes(byte if re.match(rb"\w", bytes([byte])) else 32 for byte in range(256))


class Mentions:
    """The words in the tree's source files, as one request sees them."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._texts: dict[str, bytes] = {}
        self._kept = 0
        self._found: dict[str, list[str]] = {}

    @cached_property
    def files(self) -> list[str]:
        """Every file in the tree."""
        return list_files(self._workspace.root)

    @cached_property
    def source_paths(self) -> list[str]:
        """The files that may be source code. Those with no extension may be scripts."""
        workspace = self._workspace
        further = {"", *workspace.config.extensions}
        return [p for p in self.files if workspace.is_source(p) or extension_of(p) in further]

    def paths(self, word: str) -> list[str]:
        """The source files that hold `word`, in path order."""
        if word not in self._found:
            candidates = self.source_paths
            parts = word.encode().translate(_WORD_BYTES).split()
            if parts and len(self._found) >= _SCANS_BEFORE_TABLE:
                candidates = self._table.get(max(parts, key=len), [])
                if parts == [word.encode()]:
                    return candidates
            holds = word_pattern(word).search
            self._found[word] = [path for path in candidates if holds(self._text(path))]
        return self._found[word]

    @cached_property
    def _table(self) -> dict[bytes, list[str]]:
        table: dict[bytes, list[str]] = {}
        for path in self.source_paths:
            for word in set(self._text(path).translate(_WORD_BYTES).split()):
                table.setdefault(word, []).append(path)
        return table

    def _text(self, path: str) -> bytes:
        text = self._texts.get(path)
        if text is None:
            try:
                text = self._workspace.read(path)
            except MetesError:
                text = b""
            if not text.isascii():
                text = self._workspace.decode(path, text).data
            if self._kept < _KEPT_BYTES:
                self._texts[path] = text
                self._kept += len(text)
        return text


def word_pattern(word: str) -> re.Pattern[bytes]:
    """Matches `word` where it is not part of a longer one."""
    text = word.encode()
    literal = re.escape(text)
    # With the literal first, the regex engine can skip ahead to it.
    before = rb"(?<!\w%s)" % literal if re.match(rb"\w", text) else b""
    after = rb"(?!\w)" if re.match(rb"\w", text[-1:]) else b""
    return re.compile(literal + before + after)
