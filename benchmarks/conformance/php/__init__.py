"""PHP: symbols by PHP-Parser."""

import json
import subprocess
from pathlib import Path

from benchmarks.conformance.model import ReferenceSymbol, ReferenceSymbols
from benchmarks.conformance.php.trees import SYMBOL_TREES
from benchmarks.corpus import Tree, conda_tool

__all__ = ["SYMBOL_TREES", "reference_symbols"]

_PARSER = Tree("debian", "php-parser", "4.15.4", "usr/share/php/PhpParser/autoload.php")


def reference_symbols(root: Path, paths: list[str]) -> ReferenceSymbols:
    php = conda_tool("php", "php=8") / "bin" / "php"
    command = [
        php,
        "-d",
        "memory_limit=2G",
        Path(__file__).with_name("symbols.php"),
        _PARSER.fetch(),
    ]
    found = json.loads(subprocess.check_output(command, cwd=root, input=json.dumps(paths).encode()))
    return {path: [ReferenceSymbol(*row) for row in rows] for path, rows in found.items()}
