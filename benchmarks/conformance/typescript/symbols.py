"""The symbols that the TypeScript compiler sees, in TypeScript and in JavaScript."""

import json
import subprocess
from pathlib import Path

from benchmarks.conformance.model import ReferenceSymbol, ReferenceSymbols
from benchmarks.corpus import npm_tool


def reference_symbols(root: Path, paths: list[str]) -> ReferenceSymbols:
    compiler = npm_tool("typescript", "typescript@5.9.3") / "typescript"
    command = ["node", Path(__file__).with_name("symbols.cjs"), compiler]
    output = subprocess.check_output(command, cwd=root, input=json.dumps(paths).encode())
    found = json.loads(output)
    return {path: [ReferenceSymbol(*row) for row in rows] for path, rows in found.items()}
