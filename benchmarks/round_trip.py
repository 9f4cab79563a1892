"""Check that every ID that `metes export symbols` prints resolves to exactly its lines."""

import json
import re
import tempfile
from pathlib import Path

from benchmarks.corpus import COBRA, DJANGO, ZOD, git_copy, run
from benchmarks.timing import METES, print_table
from metes import Repository

_MARKER = re.compile(r"\[metes#[0-9a-f]{12}: [^\]]*\]$")


def _restored(repository: Repository, text: str) -> str:
    """A text with what the response budget cut from it, as it does from minified lines."""
    while marker := _MARKER.search(text):
        text = text[: marker.start()] + repository.get_symbol(marker[0]).content
    return text


def _served(repository: Repository, symbol_id: str) -> list[str]:
    result = repository.get_symbol(symbol_id)
    rows = _restored(repository, result.source).split("\n")
    while result.continuation:
        result = repository.get_symbol(result.continuation)
        rows += _restored(repository, result.source).split("\n")
    return rows


def _is_exact(repository: Repository, row: dict) -> bool:
    lines = re.split(r"\r\n?|\n", Path(repository.root, row["path"]).read_bytes().decode())
    served = _served(repository, row["symbol_id"])
    first, last = row["start_line"], row["end_line"]
    if (row["language"], row["kind"]) == ("go", "const"):
        last = max(last, first + len(served) - 1)
    return served == [f"{number:6}\t{lines[number - 1]}" for number in range(first, last + 1)]


def main() -> int:
    table = []
    for tree in (DJANGO, ZOD, COBRA):
        with tempfile.TemporaryDirectory() as scratch:
            root = git_copy(tree.fetch(), Path(scratch, "tree"))
            rows = [*map(json.loads, run(METES, "export", "symbols", cwd=root).splitlines())]
            with Repository(root) as repository:
                wrong = [row["symbol_id"] for row in rows if not _is_exact(repository, row)]
        table.append((tree, f"{len(rows):,}", len(wrong), " ".join(wrong[:3])))
    print_table(["Tree", "IDs", "Wrong", "Such as"], table)
    return int(any(row[2] for row in table))


if __name__ == "__main__":
    raise SystemExit(main())
