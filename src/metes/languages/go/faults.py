"""Broken Go that the grammar accepts."""

import re
from collections.abc import Iterator

from tree_sitter import Node

_TOP_LEVEL = ("_declaration", "package_clause", "comment")
_MAY_FOLLOW = {
    "package_clause": {"comment"},
    "import_declaration": {"comment", "package_clause", "import_declaration"},
}
_HOLD_SPECS = ("var_declaration", "var_spec_list", "type_declaration")
_COMMA_LISTS = ("argument_list", "parameter_list", "literal_value")


def faults(root: Node, data: bytes) -> Iterator[int]:
    yield from _statements_outside_functions(root)
    yield from _missing_commas(root, data)
    yield from _missing_types(root, data)


def _statements_outside_functions(root: Node) -> Iterator[int]:
    """And a `package` or an `import` below other code, as pasting a snippet leaves it."""
    above: set[str] = set()
    for node in root.named_children:
        kind = node.type
        is_late = kind in _MAY_FOLLOW and not above <= _MAY_FOLLOW[kind]
        if is_late or not kind.endswith(_TOP_LEVEL) or kind == "short_var_declaration":
            yield node.start_byte
        above.add(kind)


def _missing_commas(root: Node, data: bytes) -> Iterator[int]:
    """A list that closes on a line of its own needs a comma after its last item."""
    for closer in re.finditer(rb"\n(?<!,\n)[ \t]*[)}]", data):
        node = root.named_descendant_for_byte_range(closer.end() - 1, closer.end())
        if node and node.type in _COMMA_LISTS and node.end_byte == closer.end():
            last = next(child for child in reversed(node.children[:-1]) if not child.is_extra)
            if last.is_named:
                yield last.end_byte


def _missing_types(root: Node, data: bytes) -> Iterator[int]:
    """A line that ends after a declared name, for whose type the grammar takes the next line's."""
    pending = [node for node in root.named_children if node.type in _HOLD_SPECS]
    while pending:
        node = pending.pop()
        if node.type in _HOLD_SPECS:
            pending += node.named_children
        elif node.type in ("var_spec", "type_spec"):
            kind = node.child_by_field_name("type")
            if kind and kind.prev_sibling:
                gap = kind.prev_sibling.end_byte
                if b"\n" in data[gap : kind.start_byte]:
                    yield gap
