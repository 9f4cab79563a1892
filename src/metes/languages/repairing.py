"""Getting valid code past a grammar that rejects it.

After a failed parse, troublesome tokens in a copy of the text are replaced by others of the same
length, and the copy is parsed. Offsets stay true, and the text served is always the original.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from tree_sitter import Tree

from metes.languages.nodes import error_spans

Rewrite = tuple[int, bytes]
"""Bytes to write over those at an offset."""

_ROUNDS = 8
"""One repair can uncover the need for another, but each round costs parses of the whole file."""


class Attempt:
    """A copy of the text, and what the parser made of it."""

    def __init__(self, data: bytes, tree: Tree) -> None:
        self.data = data
        self.tree = tree
        self.root = tree.root_node

    @cached_property
    def errors(self) -> list[tuple[int, int]]:
        return error_spans(self.root)

    @cached_property
    def damage(self) -> int:
        """How bad the parse is: 0 for a clean one."""
        return sum(end - start + 1 for start, end in self.errors)


Repair = Callable[[Attempt], Iterable[Rewrite]]
"""Finds every instance of one valid construct. It must never turn broken code into valid code."""


def repair(attempt: Attempt, repairs: Sequence[Repair], parse: Callable[[bytes], Tree]) -> Attempt:
    """The best attempt that the repairs lead to. A repair is kept only if it does no harm."""
    for _ in range(_ROUNDS):
        before = attempt
        for one in repairs:
            data = _rewritten(attempt.data, one(attempt))
            if data != attempt.data:
                candidate = Attempt(data, parse(data))
                if not candidate.root.has_error:
                    return candidate
                if candidate.damage <= attempt.damage:
                    attempt = candidate
        if attempt is before:
            break
    return attempt


def _rewritten(data: bytes, rewrites: Iterable[Rewrite]) -> bytes:
    copy = bytearray(data)
    for offset, replacement in rewrites:
        copy[offset : offset + len(replacement)] = replacement
    return bytes(copy)
