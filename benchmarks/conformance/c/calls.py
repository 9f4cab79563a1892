"""The calls in C and C++ files, as libclang resolves them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks.conformance.c.libclang import compile_tree, relative
from benchmarks.conformance.c.symbols import FUNCTIONS, kind_of
from benchmarks.conformance.model import ReferenceCall, Target


def resolved_calls(root: Path, paths: list[str], language: str) -> Iterator[ReferenceCall]:
    """A call may lead to any declaration of its function, in any unit."""
    places: dict[str, set[Target]] = defaultdict(set)
    sites: set[tuple[str, int, str, str]] = set()

    def note(declaration) -> str:
        where = declaration.location
        path = where.file and relative(root, where.file.name)
        key = declaration.get_usr() or repr(where)
        if kind_of(declaration) == "MACRO_DEFINITION":
            key = repr(where)
        if path:
            places[key].add(Target(path, where.line, ""))
        return key

    for unit, files in compile_tree(root, paths, language):
        texts = {name: (root / path).read_bytes() for name, path in files.items()}
        for cursor in _cursors(unit, files):
            kind, where = kind_of(cursor), cursor.location
            if kind in FUNCTIONS:
                note(cursor)
            if kind not in ("DECL_REF_EXPR", "MEMBER_REF_EXPR", "MACRO_INSTANTIATION", "TYPE_REF"):
                continue
            target = cursor.referenced
            if target is None or where.file is None or where.file.name not in files:
                continue
            if kind_of(target) in ("OVERLOADED_DECL_REF", "USING_DECLARATION"):
                continue  # In a template, the choice waits for the template's arguments.
            name = target.spelling
            called = re.compile(rb"%b\s*(?:<[^();]*>)?\s*\(" % re.escape(name.encode()))
            if called.match(texts[where.file.name], where.offset):
                if kind_of(target) not in ("VAR_DECL", "PARM_DECL", "FIELD_DECL"):
                    sites.add((files[where.file.name], where.line, name, note(target)))
                else:
                    sites.add((files[where.file.name], where.line, name, ""))
    _join_by_place(places)
    for path, line, name, key in sorted(sites):
        yield ReferenceCall(path, line, name, sorted(places[key]))


def _cursors(unit, files: dict) -> Iterator:
    for top in unit.cursor.get_children():
        if top.location.file and top.location.file.name in files:
            pending = [top]
            while pending:
                yield (cursor := pending.pop())
                pending += cursor.get_children()


def _join_by_place(places: dict[str, set[Target]]) -> None:
    """A template's instance has a key of its own, but is declared where the template is."""
    together: dict[Target, set[Target]] = defaultdict(set)
    for targets in places.values():
        for target in targets:
            together[target] |= targets
    for targets in places.values():
        targets.update(*(together[target] for target in list(targets)))
