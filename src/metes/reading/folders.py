"""A map of a folder, in as much detail as the budget allows."""

import os
from collections.abc import Callable, Iterator

from metes.files.listing import list_files
from metes.reading.budget import size
from metes.reading.outlines import file_context, visible_symbols
from metes.results.listing import FileContext, FolderContext, FolderSummary
from metes.search.index import FileFacts, Index
from metes.workspace import Workspace

_NAMES_PER_FILE = 12
_SUMMARY_NOTE = "Too large to show whole. Ask for the context of a file or folder listed here."


def folder_map(
    workspace: Workspace, folder: str, room: int, progress: Callable[[int, int], None] | None
) -> FolderContext:
    """Every file's outline if that fits; else the folder's own files, and its subfolders' sizes."""
    totals = {folder: _empty(folder)}
    own: list[FileFacts] = []
    whole: list[FileContext] | None = []
    spare = room
    for facts in workspace.service(Index).outlines(folder, progress):
        count = len(visible_symbols(facts.outline)) if facts.outline else 0
        for above in _folders_above(facts.path, folder):
            summary = totals.setdefault(above, _empty(above))
            summary.total_files += 1
            summary.total_lines += facts.total_lines
            summary.total_symbols += count
        if os.path.dirname(facts.path) == folder:
            own.append(facts)
        if whole is not None:
            whole.append(_outlined(facts))
            spare -= size(whole[-1]) + 1
            whole = whole if spare > room // 10 else None

    sources = {facts.path for facts in own}
    others = [
        os.path.basename(path)
        for path in list_files(workspace.root, folder)
        if os.path.dirname(path) == folder and path not in sources
    ]
    total = totals.pop(folder)
    result = FolderContext(**vars(total), folders=[], files=whole or [], other_files=others or None)
    if whole is None:
        result.note = _SUMMARY_NOTE
        result.files = _own_files(own, room * 2 // 3)
    result.folders = _top_levels(totals, min(room - size(result), room // 2))
    return result


def _empty(path: str) -> FolderSummary:
    return FolderSummary(path=path or ".", total_files=0, total_lines=0, total_symbols=0)


def _folders_above(path: str, top: str) -> Iterator[str]:
    while path != top and path:
        path = path.rpartition("/")[0]
        yield path


def _outlined(facts: FileFacts) -> FileContext:
    if facts.outline:
        return file_context(facts.path, facts.language, facts.total_lines, facts.outline)
    return FileContext(
        path=facts.path,
        language=facts.language,
        total_lines=facts.total_lines,
        parse_error=facts.failure.message if facts.failure else None,
    )


def _own_files(own: list[FileFacts], room: int) -> list[FileContext]:
    """Outlines, else the first top-level names, else only the sizes."""
    outlined = [_outlined(facts) for facts in own]
    if size(outlined) <= room:
        return outlined
    bare = [context.replace(symbols=None) for context in outlined]
    named = [file.replace(names=_top_names(facts)) for file, facts in zip(bare, own, strict=True)]
    return named if size(named) <= room else bare


def _top_names(facts: FileFacts) -> list[str]:
    symbols = visible_symbols(facts.outline) if facts.outline else []
    names = list(dict.fromkeys(s.name for s in symbols if s.name == s.bare_name))
    more = len(names) - _NAMES_PER_FILE
    return [*names[:_NAMES_PER_FILE], f"… {more} more"] if more > 0 else names


def _top_levels(totals: dict[str, FolderSummary], room: int) -> list[FolderSummary]:
    """The direct subfolders, and each further level of them that fits whole."""
    shown: list[FolderSummary] = []
    for level in sorted({path.count("/") for path in totals}):
        deeper = [summary for path, summary in sorted(totals.items()) if path.count("/") <= level]
        if shown and size(deeper) > room:
            break
        shown = deeper
    return shown
