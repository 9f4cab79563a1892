"""From one file's bytes to its tree and outline."""

import time
from functools import cached_property

from tree_sitter import Node, Tree

from metes import limits
from metes.errors import MetesError
from metes.files.source import Source
from metes.languages.base import Language
from metes.languages.grammars import OutOfTime, run_parser
from metes.languages.nodes import error_spans
from metes.languages.outline import Outline, Symbol, TooDeep, build_symbols


class SourceFile:
    """One read of a file in a supported language, parsed when first asked.

    The tree, the outline and every line served come from the same bytes. Asking for the tree or
    the outline can raise `parse_timeout` or `nesting_too_deep`.
    """

    def __init__(self, path: str, language: Language, raw: bytes) -> None:
        self.path = path
        self.language = language.dialect(path, raw)
        self.source = Source(raw, self.language.declared_encoding(raw))
        self.data = self.source.data
        self._parsed: tuple[Tree, Outline] | MetesError | None = None

    @property
    def root(self) -> Node:
        return self._parse()[0].root_node

    @property
    def outline(self) -> Outline:
        return self._parse()[1]

    @cached_property
    def symbols_by_name_offset(self) -> dict[int, Symbol]:
        """Leads from a name's node in the tree to its symbol."""
        return {symbol.name_at: symbol for symbol in self.outline.symbols}

    def _parse(self) -> tuple[Tree, Outline]:
        if self._parsed is None:
            by_lines = f"Read it by lines instead: {self.path}:1-{limits.RANGE_LINES}"
            try:
                self._parsed = parse_source(self.language, self.source)
            except OutOfTime:
                cause = f"Parsing {self.path} took over {limits.PARSE_SECONDS:g} s."
                raise MetesError("parse_timeout", f"{cause} {by_lines}") from None
            except TooDeep:
                cause = f"{self.path} nests declarations over {limits.SYMBOL_NESTING} deep."
                self._parsed = MetesError("nesting_too_deep", f"{cause} {by_lines}")
        if isinstance(self._parsed, MetesError):
            raise self._parsed
        return self._parsed


def parse_source(language: Language, source: Source) -> tuple[Tree, Outline]:
    """Parse, repair what the grammar wrongly rejects, and recover from what is really broken."""
    deadline = time.monotonic() + limits.PARSE_SECONDS

    def parse(data: bytes) -> Tree:
        return run_parser(language.grammar, data, deadline)

    # Several grammars need the last line ended.
    data = language.prepare(source.data if source.data.endswith(b"\n") else source.data + b"\n")
    tree = parse(data)
    if tree.root_node.has_error:
        from metes.languages.repairing import Attempt, repair

        best = repair(Attempt(data, tree), language.repairs(), parse)
        data, tree = best.data, best.tree
    root = tree.root_node
    errors = [start for start, _ in error_spans(root)] or list(language.faults(root, data))
    declarations = language.declarations(root, source.data)
    symbols = build_symbols(declarations, source, (lambda _: False) if errors else None)
    return tree, Outline(symbols, [source.position(offset) for offset in errors[:20]])
