"""The Python trees. Each was written by other people, in another style."""

from pathlib import Path

from benchmarks.conformance.model import Folder
from benchmarks.corpus import DJANGO, Tree, conda_tool


def newest_python() -> Path:
    """The prefix of the interpreter whose `ast` is the reference."""
    return conda_tool("python", "python=3.14")


FLASK = Tree("pypi-sdist", "flask", "3.1.0")
HTTPX = Tree("pypi", "httpx", "0.28.1")
RICH = Tree("pypi", "rich", "14.0.0")

SYMBOL_TREES = (
    DJANGO,
    Folder("Python 3.14 standard library", lambda: newest_python() / "lib" / "python3.14"),
    FLASK,
    RICH,
)
CALL_TREES = (FLASK, HTTPX, RICH)
