"""Node types of the Python grammar, and small questions about statements."""

from tree_sitter import Node

EXTRAS = frozenset({"comment", "line_continuation"})
DEFINITIONS = frozenset({"function_definition", "class_definition"})
IMPORTS = frozenset({"import_statement", "import_from_statement", "future_import_statement"})
CLAUSES = frozenset(
    {"elif_clause", "else_clause", "except_clause", "finally_clause", "case_clause"}
)
CONTROL = frozenset(
    {
        "if_statement",
        "for_statement",
        "while_statement",
        "try_statement",
        "with_statement",
        "match_statement",
    }
)
SAME_SCOPE = CONTROL | CLAUSES | {"block", "ERROR"}
"""What holds statements without opening a scope."""

UNPACKING = frozenset({"pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern"})

_ENDS_IN_BLOCK = SAME_SCOPE | DEFINITIONS | {"decorated_definition"}


def code_end(node: Node, data: bytes) -> int:
    """Where a compound statement's last statement ends. The grammar adds comments after it."""
    end = node.end_byte
    last_line = data.rfind(b"\n", 0, end) + 1
    if last_line < end and data.find(b"#", last_line, end) < 0:
        return min(end, len(data))
    while node.type in _ENDS_IN_BLOCK:
        for child in reversed(node.children):
            if child.type not in EXTRAS and child.end_byte > child.start_byte:
                node = child
                break
        else:
            break
    return min(node.end_byte, len(data))


def parts(node: Node) -> list[Node]:
    """The named children, without comments."""
    return [child for child in node.named_children if child.type not in EXTRAS]


def alias_name(statement: Node) -> Node | None:
    """The name that `type X = ...` binds. The grammar reads `type(a).x = 2` as an alias too."""
    left = statement.child_by_field_name("left")
    name = left.named_child(0) if left and left.named_child_count else None
    if name and name.type == "generic_type":
        name = name.named_child(0)
    return name if name and name.type == "identifier" else None
