"""The default listing of C and C++ files, from libclang's tree.

A compiler sees one configuration, so the branches that it skips are not judged. It also sees
what macros expand to; a declaration that a macro makes whole is not in the text, and is left out.
"""

import re
from collections.abc import Iterable, Iterator
from ctypes import POINTER, Structure, c_uint
from pathlib import Path

from benchmarks.conformance.c.libclang import cindex, compile_tree
from benchmarks.conformance.model import UNSEEN, ReferenceSymbol, ReferenceSymbols

FUNCTIONS = (
    *("FUNCTION_DECL", "FUNCTION_TEMPLATE", "CXX_METHOD"),
    *("CONSTRUCTOR", "DESTRUCTOR", "CONVERSION_FUNCTION"),
)
RECORDS = (
    *("STRUCT_DECL", "UNION_DECL", "CLASS_DECL"),
    *("CLASS_TEMPLATE", "CLASS_TEMPLATE_PARTIAL_SPECIALIZATION"),
)
_ALIASES = ("TYPEDEF_DECL", "TYPE_ALIAS_DECL", "TYPE_ALIAS_TEMPLATE_DECL", "CONCEPT_DECL")
_TRANSPARENT = ("NAMESPACE", "LINKAGE_SPEC", "UNEXPOSED_DECL")


def kind_of(cursor) -> str:
    try:
        return cursor.kind.name
    except ValueError:  # The bindings lack some of the library's kinds.
        return ""


def listings(root: Path, paths: list[str], language: str) -> ReferenceSymbols:
    found: dict[str, list[ReferenceSymbol]] = {}
    for unit, files in compile_tree(root, paths, language):
        texts = {name: (root / path).read_bytes() for name, path in files.items()}
        rows: dict[str, set[ReferenceSymbol]] = {name: set() for name in files}
        for cursor in _declarations(unit.cursor, files):
            name = cursor.location.file.name
            rows[name].update(_rows(cursor, texts[name]))
        for name, path in files.items():
            found[path] = [*_once_each(rows[name]), *_skipped(unit, name, rows[name])]
    return found


def _once_each(rows: set[ReferenceSymbol]) -> Iterable[ReferenceSymbol]:
    """`typedef struct a {…} a;` is one symbol, which ends where the typedef does."""
    return {(row.name, row.start_line): row for row in sorted(rows)}.values()


def _declarations(top, files: dict) -> Iterator:
    pending = [top]
    while pending:
        for cursor in pending.pop().get_children():
            file = cursor.location.file
            kind = kind_of(cursor)
            if file is None or (file.name not in files and kind not in _TRANSPARENT):
                continue
            if kind in (*_TRANSPARENT, *RECORDS) and not file.name.startswith("/usr/"):
                pending.append(cursor)
            if kind == "FRIEND_DECL":
                friends = (one for one in cursor.get_children() if kind_of(one) in FUNCTIONS)
                yield from (one for one in friends if one.is_definition() or _has_body(one))
            elif file.name in files:
                yield cursor


def _has_body(function) -> bool:
    return any(kind_of(child) == "COMPOUND_STMT" for child in function.get_children())


def _rows(cursor, text: bytes) -> Iterator[ReferenceSymbol]:
    kind, extent, at = kind_of(cursor), cursor.extent, cursor.location.offset
    lines = (extent.start.line, extent.end.line)
    if kind == "MACRO_DEFINITION":
        if re.compile(rb"\w+\(").match(text, at):
            yield ReferenceSymbol("", cursor.spelling, *lines)
        return
    is_type = kind in RECORDS or kind == "ENUM_DECL"
    if not (is_type or kind in FUNCTIONS or kind in _ALIASES):
        return
    name = _written_name(cursor, text)
    if name is None:
        return
    if is_type:
        if b"{" in text[at : extent.end.offset] and name not in (
            "struct",
            "union",
            "enum",
            "class",
        ):
            yield ReferenceSymbol("", name, *lines)
    elif kind in _ALIASES:
        yield ReferenceSymbol("", name, *lines)
    elif not cursor.spelling.startswith("<deduction guide"):
        parent = cursor.semantic_parent
        if kind_of(parent) in RECORDS:
            name = f"{parent.spelling.partition('<')[0]}.{name}"
        yield ReferenceSymbol("", name, *lines)


def _written_name(cursor, text: bytes) -> str | None:
    """The name as the text has it, since a macro may rename it. None if a macro made it all."""
    at, spelling = cursor.location.offset, cursor.spelling.partition("<")[0]
    word = re.compile(rb"~? ?\w+").match(text, at)
    written = word[0].decode().replace(" ", "") if word else ""
    if written == "using":  # Where libclang places an alias template.
        return spelling
    if written == "operator":
        if kind_of(cursor) == "CONVERSION_FUNCTION" or re.match(r"operator \w", cursor.spelling):
            return " ".join(text[at : text.index(b"(", at)].decode().split())
        return re.sub(r"(?<=\W)<[\w :,]*>$", "", cursor.spelling).replace(" ", "")
    if written == spelling or (written and not re.compile(rb"\s*\(").match(text, word.end())):
        return written if written == spelling or cursor.extent.start.offset < at else None
    is_renamed = kind_of(cursor) in FUNCTIONS and cursor.extent.start.offset < at
    return written if is_renamed and written else None


def _skipped(unit, name: str, seen: set[ReferenceSymbol]) -> Iterator[ReferenceSymbol]:
    """The ranges that conditionals leave out, but for a guarded header's second inclusion."""
    clang = cindex()

    class Ranges(Structure):
        _fields_ = (("count", c_uint), ("ranges", POINTER(clang.SourceRange)))

    ask = clang.conf.lib.clang_getSkippedRanges
    ask.argtypes, ask.restype = (clang.TranslationUnit, clang.File), POINTER(Ranges)
    found = ask(unit, unit.get_file(name)).contents
    for index in range(found.count):
        first, last = found.ranges[index].start.line, found.ranges[index].end.line
        if not any(first <= symbol.start_line <= last for symbol in seen):
            yield ReferenceSymbol(UNSEEN, "", first, last)
