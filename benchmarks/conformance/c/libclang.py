"""Compiling a tree's files with libclang, which comes from PyPI with its headers from Debian."""

import sys
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path

from benchmarks.corpus import Tree, run

_BINDINGS = Tree("pypi", "libclang", "18.1.1", "libclang-18.1.1.data/platlib")
_HEADERS = Tree("debian", "libclang-common-19-dev", "1:19.1.7", "usr/lib/llvm-19/lib/clang/19")
_HEADER_ENDINGS = (".h", ".hpp", ".hh", ".hxx", ".ipp")


@cache
def cindex():
    sys.path.append(str(_BINDINGS.fetch()))
    return import_module("clang.cindex")


def compile_tree(root: Path, paths: list[str], language: str) -> Iterator[tuple[object, dict]]:
    """Each unit that compiles without errors, with the tree's files that it is the first to hold.

    Those are given as root-relative paths, by libclang's names for them. A header that no source
    file includes is compiled alone.
    """
    flags = _flags(root, language)
    index = cindex().Index.create()
    unread = set(paths)
    for path in sorted(paths, key=lambda path: path.endswith(_HEADER_ENDINGS)):
        if path not in unread:
            continue
        unit = index.parse(str(root / path), flags, options=1)
        if any(message.severity >= message.Error for message in unit.diagnostics):
            continue
        names = {unit.spelling, *(entry.include.name for entry in unit.get_includes())}
        files = {name: relative(root, name) for name in names}
        files = {name: found for name, found in files.items() if found in unread}
        unread.difference_update(files.values())
        yield unit, files


@cache
def relative(root: Path, name: str) -> str | None:
    path = Path(name).resolve()
    return (
        path.relative_to(root.resolve()).as_posix() if path.is_relative_to(root.resolve()) else None
    )


def _flags(root: Path, language: str) -> list[str]:
    folders = [root, *sorted(root.glob("**/include")), root / "src", root / "lib", root / "library"]
    flags = ["-x", language, "-std=gnu17" if language == "c" else "-std=gnu++17", "-w"]
    flags += [f"-I{folder}" for folder in folders]
    flags += ["-resource-dir", str(_HEADERS.fetch())]
    compiler = Path(run("g++", "-print-libgcc-file-name").strip()).parent
    return [*flags, f"--gcc-install-dir={compiler}", "-D_GNU_SOURCE"]
