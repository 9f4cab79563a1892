"""The call edges of CodeGraph, a peer, read from the database that it builds."""

import re
import sqlite3
import tempfile
from contextlib import closing
from functools import cache
from pathlib import Path

from benchmarks.conformance.model import Edge
from benchmarks.conformance.subject import Subject
from benchmarks.corpus import git_copy
from benchmarks.peers.codegraph import VERSION, CodeGraph

_EDGES = """
    SELECT caller.file_path, edges.line, callee.file_path, callee.name,
           callee.start_line, callee.end_line
    FROM edges
    JOIN nodes AS caller ON caller.id = edges.source
    JOIN nodes AS callee ON callee.id = edges.target
    WHERE edges.kind IN ('calls', 'instantiates') AND edges.line IS NOT NULL
"""
_CHAIN_LINES = 30


def edges(subject: Subject) -> list[Edge]:
    """CodeGraph dates a call from the start of its expression; these are moved to the name."""

    @cache
    def lines_of(path: str) -> list[str]:
        return subject.parse(path).source.text().split("\n")

    paths = set(subject.paths)
    rows = subject.cached(f"codegraph-{VERSION}", lambda: _index(subject.root))
    found = []
    for path, line, target_path, name, first, last in rows:
        if path in paths:
            word = re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")
            chain = lines_of(path)[line - 1 : line - 1 + _CHAIN_LINES]
            line += next((index for index, text in enumerate(chain) if word.search(text)), 0)
            found.append(Edge(path, line, name, target_path, name, first, last))
    return found


def _index(root: Path) -> list[tuple[str, int, str, str, int, int]]:
    with tempfile.TemporaryDirectory() as scratch:
        peer = CodeGraph(git_copy(root, Path(scratch) / "tree"), Path(scratch) / "home")
        peer.index().run()
        with closing(sqlite3.connect(peer.stored() / "codegraph.db")) as database:
            return database.execute(_EDGES).fetchall()
