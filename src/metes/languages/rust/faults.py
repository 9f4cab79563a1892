"""Broken Rust that the grammar accepts."""

from collections.abc import Iterator

from tree_sitter import Node

_WITH_ITEMS = ("mod_item", "impl_item", "trait_item", "foreign_mod_item")


def faults(root: Node) -> Iterator[int]:
    """Statements where only items may stand."""
    pending = [root]
    while pending:
        for node in pending.pop().named_children:
            kind = node.type
            if kind in _WITH_ITEMS and (body := node.child_by_field_name("body")):
                pending.append(body)
            elif kind == "let_declaration" or (
                kind == "expression_statement" and node.children[0].type != "macro_invocation"
            ):
                yield node.start_byte
