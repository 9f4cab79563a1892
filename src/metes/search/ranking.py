"""Choosing the best symbols for a query from the files' name tables."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from metes.search.catalog import Entry
from metes.search.names import fold
from metes.search.query import Fit, Query, Tier, slips


class Hit(NamedTuple):
    """A matching symbol. Hits sort best first."""

    tier: Tier
    origin: int
    place: int
    obscurity: int
    length: int
    nesting: int
    folders: int
    path: str
    position: int
    """Its index in the file's outline."""


class _Table(NamedTuple):
    path: str
    entry: Entry
    folded: bytes


def best_hits(
    query: Query,
    entries: Mapping[str, Entry],
    count: int,
    kind: str | None = None,
    loosely: bool = True,
) -> list[Hit]:
    """Up to `count` hits, best first. Looser matches are sought only while there is room."""
    tables = [_Table(path, e, fold(e.names)) for path, e in entries.items() if e.names]
    hits: dict[tuple[str, int], Hit] = {}
    for stage in (_by_start, _by_words, _near_misses) if loosely else (_by_start,):
        for hit in stage(query, tables, kind):
            hits.setdefault((hit.path, hit.position), hit)
        if len(hits) >= count:
            break
    return sorted(hits.values())[:count]


def _by_start(query: Query, tables: list[_Table], kind: str | None) -> Iterator[Hit]:
    for start in {query.folded, fold(query.text.encode())}:
        yield from _hits(tables, [b"\n" + start], kind, query.fit_by_start)


def _by_words(query: Query, tables: list[_Table], kind: str | None) -> Iterator[Hit]:
    needles = sorted((word.encode() for word in query.words), key=len, reverse=True)
    return _hits(tables, needles, kind, query.fit_by_words) if needles else iter(())


def _near_misses(query: Query, tables: list[_Table], kind: str | None) -> Iterator[Hit]:
    typed, allowed = query.folded, query.allowed_slips
    if not allowed:
        return
    of_like_length = rb"\n([^\t]{%d,%d}+)\t" % (len(typed) - allowed, len(typed) + allowed)
    names = set(re.findall(of_like_length, b"".join(table.folded for table in tables)))
    # A slip brings in at most one new letter, which rules out nearly all names at once.
    alike = (name for name in names if len(name.translate(None, typed)) <= allowed)
    distances = {
        name: distance
        for name in alike
        if len(typed.translate(None, name)) <= allowed
        and (distance := slips(typed, name, allowed)) <= allowed
    }

    def fit(name: str, scope: str) -> Fit:
        elsewhere = 0 if query.is_within(scope) else allowed + 1
        return Tier.NEAR_MISS, distances[fold(name.encode())] + elsewhere

    for name in distances:
        yield from _hits(tables, [b"\n%b\t" % name], kind, fit)


def _hits(
    tables: Iterable[_Table],
    needles: list[bytes],
    kind: str | None,
    fit: Callable[[str, str], Fit | None],
) -> Iterator[Hit]:
    """The symbols that fit, among those whose folded line holds all the needles."""
    for needle in needles:
        tables = [table for table in tables if needle in table.folded]
    for path, entry, folded in tables:
        lines = entry.names.split(b"\n")
        folders = path.count("/")
        for number in _lines_holding(folded, needles):
            name, scope, own_kind, obscurity = lines[number].decode().split("\t")
            if (not kind or kind == own_kind) and (found := fit(name, scope)):
                tier, place = found
                nesting = bool(scope) + scope.count(".")
                rest = (int(obscurity), len(name), nesting, folders, path, number - 1)
                yield Hit(tier, entry.origin, place, *rest)


def _lines_holding(text: bytes, needles: list[bytes]) -> Iterator[int]:
    """The numbers of the lines that hold every needle. A line starts with its line end."""
    first, *others = needles
    number = end = 0
    while (found := text.find(first, end)) >= 0:
        start = text.rfind(b"\n", end, found + 1)
        number += text.count(b"\n", end, start + 1)
        end = text.find(b"\n", found + 1)
        end = len(text) if end < 0 else end
        if not others or all(needle in text[start:end] for needle in others):
            yield number
