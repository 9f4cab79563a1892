"""TypeScript: symbols by the compiler's parser, and calls by its checker."""

from benchmarks.conformance.typescript.calls import reference_calls
from benchmarks.conformance.typescript.symbols import reference_symbols
from benchmarks.conformance.typescript.trees import CALL_TREES, SYMBOL_TREES

__all__ = ["CALL_TREES", "SYMBOL_TREES", "reference_calls", "reference_symbols"]
