"""What a file's content alone says, in the form that the cache keeps."""

from __future__ import annotations

import json
import zlib
from typing import TYPE_CHECKING, NamedTuple

from metes.errors import MetesError

if TYPE_CHECKING:
    from metes.languages.outline import Outline


class FileFacts(NamedTuple):
    """One source file. It has either an outline or a failure."""

    path: str
    language: str
    total_lines: int
    outline: Outline | None
    failure: MetesError | None


class Content(NamedTuple):
    """One read of a file, to be parsed."""

    path: str
    label: str
    raw: bytes

    def key(self, version: bytes) -> str:
        """What its facts are cached under. The name's endings count, as they choose a dialect."""
        import hashlib

        endings = self.path.rpartition("/")[2].partition(".")[2]
        digest = hashlib.sha256(b"%b %a %a\0" % (version, self.label, endings))
        digest.update(self.raw)
        return digest.hexdigest()[:32]


class Facts(NamedTuple):
    """Encoded in three parts, so that a search unpacks only the outlines that it shows."""

    language: str
    total_lines: int
    errors: list[tuple[int, int]]
    names: bytes
    packed_symbols: bytes

    def encode(self) -> bytes:
        return b"\0".join((json.dumps(self[:3]).encode(), self.names, self.packed_symbols))

    @classmethod
    def decode(cls, encoded: bytes) -> Facts:
        head, names, packed = encoded.split(b"\0", 2)
        language, total_lines, errors = json.loads(head)
        return cls(language, total_lines, [(line, at) for line, at in errors], names, packed)

    def outline(self) -> Outline:
        from metes.languages.outline import Outline, Symbol

        rows = json.loads(zlib.decompress(self.packed_symbols))
        return Outline(list(map(Symbol._make, rows)), self.errors)


def extract(content: Content) -> Facts:
    """Parse one file."""
    from metes.languages.parsing import SourceFile
    from metes.languages.registry import language_named
    from metes.search.names import name_table

    file = SourceFile(content.path, language_named(content.label), content.raw)
    symbols, errors = file.outline
    packed = zlib.compress(json.dumps(symbols, separators=(",", ":")).encode(), 1)
    return Facts(file.language.label, file.source.total_lines, errors, name_table(symbols), packed)
