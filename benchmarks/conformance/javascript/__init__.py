"""JavaScript: symbols by the TypeScript compiler's parser, and calls by its checker."""

from benchmarks.conformance.javascript.trees import SYMBOL_TREES
from benchmarks.conformance.typescript.symbols import reference_symbols

__all__ = ["SYMBOL_TREES", "reference_symbols"]
