"""Java: symbols by javac's parser, and calls by its type checker."""

import subprocess
from collections.abc import Iterator
from pathlib import Path

from benchmarks.conformance.java.trees import CALL_TREES, SYMBOL_TREES, jdk
from benchmarks.conformance.listings import listings
from benchmarks.conformance.model import ReferenceCall, ReferenceSymbols, Target

__all__ = ["CALL_TREES", "SYMBOL_TREES", "reference_calls", "reference_symbols"]


def reference_symbols(root: Path, paths: list[str]) -> ReferenceSymbols:
    return listings(_command("Symbols.java"), root, paths)


def reference_calls(root: Path, paths: list[str]) -> Iterator[ReferenceCall]:
    command = _command("Calls.java")
    output = subprocess.check_output(command, cwd=root, input="\n".join(paths), encoding="utf-8")
    for row in output.splitlines():
        path, line, name, *target = row.split("\t")
        targets = [Target(target[0], int(target[1]), target[2])] if target else []
        yield ReferenceCall(path, int(line), name, targets)


def _command(program: str) -> list[str | Path]:
    options = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Dstdout.encoding=UTF-8"]
    return [jdk() / "bin" / "java", *options, Path(__file__).with_name(program)]
