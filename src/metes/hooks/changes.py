"""What an agent's editing tool is about to do to one file."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from metes.errors import MetesError

if TYPE_CHECKING:
    from metes.claims.edits.edit import FileEdit
    from metes.workspace import Workspace

_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


class Replacement(NamedTuple):
    old: str
    """Empty to fill a file that is missing or blank."""
    new: str
    everywhere: bool = False


class Change(NamedTuple):
    """New content, or replacements to make in turn. With neither, the outcome is unknown."""

    path: str
    """Absolute, or relative to the agent's working directory."""
    content: str | None = None
    replacements: Sequence[Replacement] | None = None


def foresee(workspace: Workspace, path: str, change: Change) -> FileEdit | None:
    """The edit that the change would be. None if the tool itself will turn it down."""
    from metes.claims.edits.edit import FileEdit
    from metes.files.reader import is_missing

    try:
        before: bytes | None = workspace.read(path)
    except MetesError as error:
        if not is_missing(error):
            return unforeseen(workspace, path)
        before = None
    if change.content is not None:
        return FileEdit(workspace, path, before, change.content.encode("utf-8", "replace"))
    if change.replacements is None:
        return FileEdit(workspace, path, before, before or b"", opaque=True)
    source = workspace.decode(path, before or b"")
    text = _replaced(source.text(), change.replacements)
    if text is None:
        return None
    codec, mark = source.encoding
    return FileEdit(workspace, path, before, mark + text.encode(codec, "replace"))


def unforeseen(workspace: Workspace, path: str) -> FileEdit:
    """Some change to a file that can't be read, or may not be."""
    from metes.claims.edits.edit import FileEdit

    return FileEdit(workspace, path, b"", b"", opaque=True)


def _replaced(text: str, replacements: Sequence[Replacement]) -> str | None:
    for replacement in replacements:
        old, new = (part.replace("\r\n", "\n") for part in replacement[:2])
        if not old:
            if text.strip():
                return None
            text = new
            continue
        old = _as_spelled(text, old)
        count = text.count(old)
        if count == 0 or (count > 1 and not replacement.everywhere):
            return None
        text = text.replace(old, new)
    return text


def _as_spelled(text: str, old: str) -> str:
    """Models type straight quotes for curly ones, and a tool that forgives it must not get by."""
    if old in text:
        return old
    start = text.translate(_STRAIGHT_QUOTES).find(old.translate(_STRAIGHT_QUOTES))
    return old if start < 0 else text[start : start + len(old)]
