"""JavaScript, with JSX. It builds on TypeScript's rules."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from metes.languages.base import Declaration
from metes.languages.typescript.declarations import Extractor
from metes.languages.typescript.language import EcmaScript

if TYPE_CHECKING:
    from tree_sitter import Node


class JavaScript(EcmaScript):
    label = "javascript"
    grammar = ("tree_sitter_javascript", "language")

    def declarations(self, root: Node, data: bytes) -> Iterable[Declaration]:
        return Extractor(data).extract(root)


LANGUAGE = JavaScript()
