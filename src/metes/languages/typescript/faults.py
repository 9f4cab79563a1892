"""Broken TypeScript and JavaScript that the grammars accept."""

import re
from collections.abc import Iterator

from tree_sitter import Node

_TRY = rb"try\s*\{"
_KEYWORD_BELOW = rb"\n[ \t]*+(return|else|catch|finally|if|while|switch|throw)(?![\w$])"
"""The grammars reserve no word, so an unfinished line takes one of these for its operand."""
_VALUES = frozenset(
    {
        "arrow_function",
        "assignment_expression",
        "await_expression",
        "binary_expression",
        "call_expression",
        "expression_statement",
        "new_expression",
        "ternary_expression",
        "unary_expression",
        "variable_declarator",
    }
)


def find_faults(root: Node, data: bytes) -> Iterator[int]:
    for found in re.finditer(_TRY, data):
        node = root.named_descendant_for_byte_range(*found.span())
        if node and node.type == "try_statement" and not _is_handled(node):
            yield node.start_byte
    for found in re.finditer(_KEYWORD_BELOW, data):
        node = root.descendant_for_byte_range(*found.span(1))
        is_name = node and node.type == "identifier" and node.byte_range == found.span(1)
        if is_name and node and node.parent and node.parent.type in _VALUES:
            yield node.start_byte


def _is_handled(statement: Node) -> bool:
    return any(map(statement.child_by_field_name, ("handler", "finalizer")))
