"""The ways that a file gets broken."""

import re
from random import Random
from typing import NamedTuple


class Edit(NamedTuple):
    """`text` in place of the bytes from `start` to `end`."""

    start: int
    end: int
    text: bytes = b""

    def apply(self, data: bytes) -> bytes:
        return data[: self.start] + self.text + data[self.end :]

    def moved(self, offset: int) -> int:
        """Where an offset is after the edit. One that was replaced goes to the edit's start."""
        if offset < self.end:
            return min(offset, self.start)
        return offset + len(self.text) - (self.end - self.start)


def _any(pattern: bytes, data: bytes, random: Random) -> re.Match[bytes] | None:
    found = list(re.finditer(pattern, data))
    return random.choice(found) if found else None


def drop_bracket(data: bytes, random: Random) -> Edit | None:
    bracket = _any(rb"[()\[\]{}]", data, random)
    return bracket and Edit(*bracket.span())


def cut_line(data: bytes, random: Random) -> Edit | None:
    """A line stops part-way, as one still being typed does."""
    line = _any(rb"\S.+", data, random)
    if line is None:
        return None
    text = line[0].decode()
    kept = text[: random.randint(1, max(1, len(text) - 1))]
    return Edit(line.start() + len(kept.encode()), line.end())


def open_string(data: bytes, random: Random) -> Edit | None:
    """A quote of any kind goes missing, one that spans lines too."""
    quote = _any(rb"\"\"\"|'''|[\"'`]", data, random)
    return quote and Edit(*quote.span())


def conflict(data: bytes, random: Random) -> Edit | None:
    """Up to five lines become both sides of a merge conflict, one side lacking a line."""
    first = _any(rb"(?m)^.*\S", data, random)
    if first is None:
        return None
    ours = data[first.start() :].splitlines(keepends=True)[: random.randint(1, 5)]
    theirs = [line for line in ours if random.random() < 0.8]
    text = b"".join([b"<<<<<<< HEAD\n", *ours, b"=======\n", *theirs, b">>>>>>> topic\n"])
    return Edit(first.start(), first.start() + sum(map(len, ours)), text)


DAMAGES = (drop_bracket, cut_line, open_string, conflict)
