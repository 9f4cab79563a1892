"""Scoring call edges against a reference.

An edge is a call's file and line with one target in the tree. Only Metes' `exact` edges count.

- An edge is *right* if the reference gives that target to a call on that line.
- It is *wrong* if the reference resolves a call of that name on that line to something else,
  inside the tree or outside it.
- It is *unjudged* if the reference doesn't resolve the call. These are counted, and printed.

Precision is right / (right + wrong). Recall is the share of the reference's required calls into
the tree that have a right edge. Equal calls on one line count once.
"""

import os
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache

from benchmarks.conformance import codegraph
from benchmarks.conformance.model import Edge, ReferenceCall
from benchmarks.conformance.subject import Subject, share
from metes import Repository

COLUMNS = ("Tool", "Reference edges", "Right", "Wrong", "Unjudged", "Precision", "Recall")


@dataclass
class Score:
    tool: str
    expected: int = 0
    found: int = 0
    right: int = 0
    wrong: int = 0
    unjudged: int = 0
    differences: list[str] = field(default_factory=list)

    def cells(self) -> tuple[str, ...]:
        return (
            self.tool,
            *(f"{count:,}" for count in (self.expected, self.right, self.wrong, self.unjudged)),
            share(self.right, self.right + self.wrong),
            share(self.found, self.expected),
        )


def compare(subject: Subject) -> Score:
    return score_edges("Metes", _exact_edges(subject), _reference(subject))


def compare_peer(subject: Subject) -> Score:
    return score_edges("CodeGraph", codegraph.edges(subject), _reference(subject))


def score_edges(tool: str, edges: Iterable[Edge], reference: Iterable[ReferenceCall]) -> Score:
    by_line: dict[tuple[str, int], set[ReferenceCall]] = defaultdict(set)
    for call in reference:
        by_line[call.path, call.line].add(call._replace(targets=tuple(call.targets)))
    required = {
        call for calls in by_line.values() for call in calls if call.required and call.targets
    }
    score = Score(tool, expected=len(required))
    missed = set(required)
    unjudged = []
    for edge in sorted(set(edges)):
        calls = by_line.get((edge.path, edge.line), set())
        ours = f"{edge.path}:{edge.line} {edge.name} -> {edge.target_path}:{edge.first_line}"
        if agreeing := {call for call in calls if any(map(edge.reaches, call.targets))}:
            score.right += 1
            missed -= agreeing
        elif rivals := sorted(call for call in calls if call.name == edge.name):
            score.wrong += 1
            score.differences.append(f"wrong {ours}, not {_destination(rivals[0])}")
        else:
            unjudged.append(f"unjudged {ours}")
    for call in sorted(missed):
        theirs = f"{call.path}:{call.line} {call.name} -> {_destination(call)}"
        score.differences.append(f"missing {theirs}")
    score.found = len(required) - len(missed)
    score.unjudged = len(unjudged)
    score.differences += unjudged
    return score


def _destination(call: ReferenceCall) -> str:
    return " or ".join(f"{it.path}:{it.line}" for it in call.targets[:3]) or "outside the tree"


def _reference(subject: Subject) -> list[ReferenceCall]:
    ask = subject.suite.reference_calls
    return subject.cached("calls", lambda: list(ask(subject.root, subject.paths)))


def _exact_edges(subject: Subject) -> Iterator[Edge]:
    @cache
    def names_in(path: str) -> dict[tuple[str, int], tuple[str, int]]:
        """A reference places a declaration at its name, which may be below its first line."""
        symbols = subject.parse(path).outline.symbols
        return {(s.name, s.start_line): (s.bare_name, s.name_line) for s in symbols}

    paths = set(subject.paths)
    with tempfile.TemporaryDirectory() as cache_folder, Repository(subject.root) as repository:
        os.environ["METES_CACHE_DIR"] = cache_folder  # Keeps the fetched tree unchanged.
        for call in repository.export_calls():
            if call.resolution == "exact" and call.path in paths:
                name, line = names_in(call.callee_path)[call.callee_name, call.callee_line]
                target = (call.callee_path, name, call.callee_line, line)
                yield Edge(call.path, call.line, call.callee, *target)
