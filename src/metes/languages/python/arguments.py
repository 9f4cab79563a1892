"""Arguments in an order that the grammar accepts and Python doesn't."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from metes.languages.python.syntax import parts

_NAMED = re.compile(rb"[(,]\s*+(?:\w++ ?=(?!=)|\*\*)")


def misplaced_arguments(root: Node, data: bytes) -> Iterator[int]:
    """A positional argument after a named one, or a `*` after a `**`."""
    around = {root.descendant_for_byte_range(*found.span()) for found in _NAMED.finditer(data)}
    for node in around:
        if node and node.type == "argument_list":
            yield from _misplaced(parts(node), data)


def _misplaced(arguments: list[Node], data: bytes) -> Iterator[int]:
    named = unpacked = False
    for argument in arguments:
        start = argument.start_byte
        if data.startswith(b"**", start):
            named = unpacked = True
        elif argument.type == "keyword_argument":
            named = True
        elif unpacked or (named and not data.startswith(b"*", start)):
            yield start
