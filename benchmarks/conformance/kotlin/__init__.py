"""Kotlin: symbols by the compiler's own parser."""

from pathlib import Path

from benchmarks.conformance.kotlin.trees import SYMBOL_TREES
from benchmarks.conformance.listings import listings
from benchmarks.conformance.model import ReferenceSymbols
from benchmarks.corpus import conda_tool

__all__ = ["SYMBOL_TREES", "reference_symbols"]


def reference_symbols(root: Path, paths: list[str]) -> ReferenceSymbols:
    prefix = conda_tool("kotlin", "kotlin=2.3.20", "openjdk=21")
    compiler = prefix / "libexec" / "kotlin" / "lib" / "kotlin-compiler.jar"
    source = Path(__file__).with_name("Symbols.java")
    java = [prefix / "bin" / "java", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
    return listings([*java, "-cp", compiler, source], root, paths)
