"""The edits to land, and the check that each landed once. Only Python's own parser is used."""

import ast
import difflib
import random
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

_MARK = "swarm_edit"


class Function(NamedTuple):
    path: str
    name: str
    def_line: str
    """Occurs once in the file, so it finds the function wherever that has moved."""
    body_offset: int
    indent: int


class Task(NamedTuple):
    """Add a numbered statement to a function, after thinking for so many seconds."""

    number: int
    function: Function
    think: float

    def applied(self, text: str) -> str:
        lines = text.splitlines(keepends=True)
        at = lines.index(self.function.def_line) + self.function.body_offset
        lines.insert(at, f"{' ' * self.function.indent}{_MARK} = {self.number}\n")
        return "".join(lines)

    def patch(self, text: str) -> str:
        """With context up to the `def`, as from `git diff -W`: three lines may occur twice."""
        sides = (side.splitlines(keepends=True) for side in (text, self.applied(text)))
        path, context = self.function.path, max(3, self.function.body_offset)
        return "".join(difflib.unified_diff(*sides, f"a/{path}", f"b/{path}", n=context))


def plan(root: Path, files: int, edits: int, think: float, seed: int) -> list[Task]:
    """Edits to random functions of the files that have the most."""
    by_file = (list(_functions(root, path)) for path in sorted(root.rglob("*.py")))
    hot = sorted(by_file, key=len, reverse=True)[:files]
    chance = random.Random(seed)
    return [
        Task(number, chance.choice(chance.choice(hot)), think * chance.uniform(0.5, 1.5))
        for number in range(edits)
    ]


def faults(root: Path, landed: list[Task]) -> int:
    """Edits that are lost, doubled or in the wrong function. Raises if a file doesn't parse."""
    found: Counter[tuple[str, str, int]] = Counter()
    for path in {task.function.path for task in landed}:
        text = (root / path).read_text("utf-8")
        marks = Counter(map(int, re.findall(rf"{_MARK} = (\d+)", text)))
        for name, node in _definitions(ast.parse(text)):
            for number in map(int, re.findall(rf"{_MARK} = (\d+)", ast.unparse(node))):
                found[path, name, number] += 1
                marks[number] -= 1
        found.update((path, "", number) for number in marks.elements())
    wanted = Counter((task.function.path, task.function.name, task.number) for task in landed)
    return (wanted - found).total() + (found - wanted).total()


def _functions(root: Path, path: Path) -> Iterator[Function]:
    text = path.read_text("utf-8")
    lines = text.splitlines(keepends=True)
    found = list(_definitions(ast.parse(text)))
    names = Counter(name for name, _ in found)
    for name, node in found:
        first = node.body[bool(ast.get_docstring(node)) :][:1]
        def_line = lines[node.lineno - 1]
        if first and names[name] == 1 and lines.count(def_line) == 1:
            start = min(n.lineno for n in (*first, *getattr(first[0], "decorator_list", ())))
            if not lines[start - 1][: first[0].col_offset].strip():
                shown = path.relative_to(root).as_posix()
                yield Function(shown, name, def_line, start - node.lineno, first[0].col_offset)


def _definitions(module: ast.Module) -> Iterator[tuple[str, ast.FunctionDef]]:
    for node in module.body:
        prefix, members = (
            (f"{node.name}.", node.body) if type(node) is ast.ClassDef else ("", [node])
        )
        yield from ((prefix + m.name, m) for m in members if isinstance(m, ast.FunctionDef))
