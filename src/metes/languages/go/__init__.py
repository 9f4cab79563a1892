"""Go."""

from collections.abc import Iterable

from tree_sitter import Node

from metes.languages.base import Declaration, Language
from metes.languages.go.symbols import declarations


class Go(Language):
    label = "go"
    grammar = ("tree_sitter_go", "language")

    def declarations(self, root: Node, data: bytes) -> Iterable[Declaration]:
        return declarations(root, data)

    def is_test(self, path: str) -> bool:
        return path.lower().endswith("_test.go") or "/testdata/" in f"/{path}"

    def imports(self, root: Node, data: bytes) -> Iterable[tuple[int, int]]:
        return [node.byte_range for node in root.children if node.type == "import_declaration"]


LANGUAGE = Go()
