"""Swift: symbols by SwiftSyntax, the compiler's own parser."""

import hashlib
from pathlib import Path

from benchmarks.conformance.listings import listings
from benchmarks.conformance.model import ReferenceSymbols
from benchmarks.conformance.swift.toolchain import build, launcher
from benchmarks.conformance.swift.trees import SYMBOL_TREES
from benchmarks.corpus import HOME, once

__all__ = ["SYMBOL_TREES", "reference_symbols"]

_SOURCE = Path(__file__).with_name("symbols.swift")


def reference_symbols(root: Path, paths: list[str]) -> ReferenceSymbols:
    digest = hashlib.sha256(_SOURCE.read_bytes()).hexdigest()[:12]
    built = once(HOME / "tools" / f"swift-symbols-{digest}", lambda to: build(_SOURCE, to))
    request = []
    for path in paths:
        lines = (root / path).read_text("utf-8-sig", "replace").split("\n")
        request += [path, str(len(lines)), *lines]
    return listings([*launcher(), built / "main"], root, [*request, ""])
