"""Ruby: symbols by Prism, the interpreter's own parser."""

import json
import subprocess
from pathlib import Path

from benchmarks.conformance.model import ReferenceSymbol, ReferenceSymbols
from benchmarks.conformance.ruby.trees import SYMBOL_TREES, ruby_home

__all__ = ["SYMBOL_TREES", "reference_symbols"]


def reference_symbols(root: Path, paths: list[str]) -> ReferenceSymbols:
    command = [ruby_home() / "bin" / "ruby", Path(__file__).with_name("symbols.rb")]
    found = json.loads(subprocess.check_output(command, cwd=root, input=json.dumps(paths).encode()))
    return {path: [ReferenceSymbol(*row) for row in rows] for path, rows in found.items()}
