"""Choosing what to ask for with CPython's parser, so that no tool under test has a say."""

import ast
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from benchmarks.peers.base import Target

_SEED = 5


def sample_targets(tree: Path, count: int) -> list[Target]:
    """Functions and methods at random, each from another file, and none from a test."""
    chance = random.Random(_SEED)
    paths = sorted(path.relative_to(tree).as_posix() for path in tree.rglob("*.py"))
    chance.shuffle(paths)
    targets = []
    for path in paths:
        if "test" not in path and len(targets) < count:
            found = [target for target, _ in _functions(tree, path)]
            uses = Counter(target.name for target in found)
            if plain := [t for t in found if uses[t.name] == 1 and not t.name.startswith("__")]:
                targets.append(chance.choice(plain))
    if len(targets) < count:
        raise SystemExit(f"This benchmark needs {count} Python files with functions in {tree}.")
    return targets


def lengthen(tree: Path, target: Target, last_word: str) -> None:
    """Add four lines to the end of a function, and a function named `last_word` to its file."""
    node = dict(_functions(tree, target.path))[target]
    lines = (tree / target.path).read_text("utf-8").split("\n")
    indent = " " * node.body[0].col_offset
    added = [f"{indent}{word} = 0" for word in ("one", "two", "three", f"{last_word}_line")]
    lines[node.end_lineno : node.end_lineno] = added
    (tree / target.path).write_text("\n".join([*lines, f"def {last_word}(): ...\n"]), "utf-8")


def _functions(tree: Path, path: str) -> Iterator[tuple[Target, ast.FunctionDef]]:
    try:
        module = ast.parse((tree / path).read_bytes())
    except (SyntaxError, ValueError, OSError):
        return
    for node in module.body:
        if isinstance(node, ast.FunctionDef):
            yield Target(path, node.name, "function"), node
        elif isinstance(node, ast.ClassDef):
            for member in node.body:
                if isinstance(member, ast.FunctionDef):
                    yield Target(path, f"{node.name}.{member.name}", "method"), member
