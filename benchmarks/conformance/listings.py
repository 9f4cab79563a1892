"""Running a reference program that reads paths and prints listings."""

import subprocess
from pathlib import Path

from benchmarks.conformance.model import ReferenceSymbol, ReferenceSymbols


def listings(command: list[str | Path], root: Path, lines: list[str]) -> ReferenceSymbols:
    """The program prints each path that it accepts, then its symbols, each field after a tab."""
    output = subprocess.check_output(command, cwd=root, input="\n".join(lines), encoding="utf-8")
    found: dict[str, list[ReferenceSymbol]] = {}
    for line in output.splitlines():
        path, *fields = line.split("\t")
        if path:
            symbols = found[path] = []
        else:
            kind, name, first, last = fields
            symbols.append(ReferenceSymbol(kind, name, int(first), int(last)))
    return found
