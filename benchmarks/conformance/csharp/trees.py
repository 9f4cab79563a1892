"""The C# trees: a runtime bridge in current C#, and a desktop program full of `#if`."""

from benchmarks.corpus import Tree

SYMBOL_TREES = (
    Tree("pypi-sdist", "pythonnet", "3.0.5"),
    Tree("debian-source", "keepass2", "2.47"),
)
