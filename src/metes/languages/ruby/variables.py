"""Telling a bare call from a local variable, which Ruby spells alike."""

from tree_sitter import Node

from metes.languages.nodes import text_of
from metes.languages.parsing import SourceFile

BODIES = ("method", "singleton_method", "class", "module", "singleton_class", "program")
"""Each starts with no local variables."""
_BINDING_PARENTS = frozenset(
    [
        "method_parameters",
        "block_parameters",
        "lambda_parameters",
        "destructured_parameter",
        "splat_parameter",
        "hash_splat_parameter",
        "block_parameter",
        "left_assignment_list",
        "destructured_left_assignment",
        "rest_assignment",
        "exception_variable",
        "array_pattern",
        "find_pattern",
        "keyword_pattern",
        "as_pattern",
        "alternative_pattern",
        "parenthesized_pattern",
    ]
)
_NOT_CALLS = ("alias", "undef", "setter")


def bare_calls(file: SourceFile) -> frozenset[int]:
    """Where an identifier that stands alone is a call, because no variable has its name."""
    bodies: list[tuple[set[str], list[Node]]] = [(set(), [])]
    pending = [(file.root, bodies[0])]
    while pending:
        parent, body = pending.pop()
        if parent.type in BODIES:
            bodies.append(body := (set(), []))
        body[0].update(_names_bound_in_text(parent, file.data))
        for index, node in enumerate(parent.children):
            field = parent.field_name_for_child(index) if node.type == "identifier" else ""
            if field == "":
                pending.append((node, body))
            elif _binds(parent, field):
                body[0].add(text_of(node, file.data))
            elif field not in ("method", "name") and parent.type not in _NOT_CALLS:
                body[1].append(node)
    return frozenset(
        node.start_byte
        for bound, uses in bodies
        for node in uses
        if text_of(node, file.data) not in bound
    )


def _binds(parent: Node, field: str | None) -> bool:
    if parent.type in ("optional_parameter", "keyword_parameter"):
        return field == "name"
    if parent.type in ("assignment", "operator_assignment"):
        return field == "left"
    return parent.type in _BINDING_PARENTS or field == "pattern"


def _names_bound_in_text(node: Node, data: bytes) -> list[str]:
    """The variables that `in {name:}` and `/(?<name>…)/` make without an identifier."""
    if node.type == "keyword_pattern":
        return [text_of(node, data).partition(":")[0]]
    if node.type == "regex":
        return [group.partition(">")[0] for group in text_of(node, data).split("(?<")[1:]]
    return []
