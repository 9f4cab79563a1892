"""TypeScript: symbols by the compiler's parser, and calls by its checker."""

from benchmarks.conformance.typescript.symbols import reference_symbols
from benchmarks.conformance.typescript.trees import SYMBOL_TREES

__all__ = ["SYMBOL_TREES", "reference_symbols"]
