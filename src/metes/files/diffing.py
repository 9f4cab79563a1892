"""Where two sequences differ."""

from collections.abc import Hashable, Iterator, Sequence
from typing import NamedTuple


class Run(NamedTuple):
    """Items of the old sequence that gave way to items of the new. Either range may be empty."""

    old: range
    new: range


def differing_runs(old: Sequence[Hashable], new: Sequence[Hashable]) -> list[Run]:
    """The runs that differ, in order. Everything between them is equal."""
    shorter = min(len(old), len(new))
    head = next((n for n in range(shorter) if old[n] != new[n]), shorter)
    tail = next((n for n in range(shorter - head) if old[-1 - n] != new[-1 - n]), shorter - head)
    gone, come = range(head, len(old) - tail), range(head, len(new) - tail)
    if not gone or not come or len(gone) == len(come) == 1:
        return [Run(gone, come)] if gone or come else []
    from difflib import SequenceMatcher

    matcher = SequenceMatcher(None, old[head : gone.stop], new[head : come.stop])
    return [
        Run(gone[old_start:old_end], come[new_start:new_end])
        for tag, old_start, old_end, new_start, new_end in matcher.get_opcodes()
        if tag != "equal"
    ]


def equal_pairs(old: Sequence[Hashable], new: Sequence[Hashable]) -> Iterator[tuple[int, int]]:
    """The old and the new index of each item that stayed."""
    old_at = new_at = 0
    for run in differing_runs(old, new):
        yield from zip(range(old_at, run.old.start), range(new_at, run.new.start), strict=True)
        old_at, new_at = run.old.stop, run.new.stop
    yield from zip(range(old_at, len(old)), range(new_at, len(new)), strict=True)
