"""Finding the declarations in a TypeScript or JavaScript tree."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from tree_sitter import Node

from metes.languages.base import Declaration
from metes.languages.nodes import text_of
from metes.languages.typescript.syntax import FUNCTION_VALUES, bound_names, name_text, unwrapped
from metes.languages.walking import (
    code_end,
    comments_above,
    head,
    head_with_value,
    may_hold_braces,
)


class Scope(NamedTuple):
    """What the place of a node says about the declarations in it."""

    local: bool = False
    """Inside a function or a block."""
    container: str = ""
    """The class or interface whose members are here."""
    listed: bool = False
    """Whether methods here are listed by default."""
    owner: str = ""
    """Qualifies members whose container is not a declaration around them."""
    kind: str = "method"
    """Of the functions among the members."""


class Site(NamedTuple):
    """Where a declaration stands: `siblings[index]` is itself, or the `export` around it."""

    siblings: list[Node]
    index: int  # type: ignore[assignment]
    scope: Scope

    @property
    def outer(self) -> Node:
        return self.siblings[self.index]


MODULE = Scope()
LOCAL = Scope(local=True)

_KINDS = {
    "function_declaration": "function",
    "generator_function_declaration": "function",
    "function_signature": "function",
    "class_declaration": "class",
    "abstract_class_declaration": "class",
    "interface_declaration": "interface",
    "enum_declaration": "enum",
}
_TYPES = frozenset(
    {"type_annotation", "type_arguments", "type_parameters", "object_type", "import_statement"}
)
"""Nodes that may have braces, but never a declaration."""
_BEFORE_HEAD = ("decorator", "comment")
_NAMELESS = (b"function", b"class")
"""After these, a name without width is one that a repair gave to a default export."""


class Extractor:
    """One walk over one tree. It enters only what can hold a declaration."""

    lists_function_variables = False
    """Whether a top-level `var` or `let` that holds a function is listed by default."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self.found: list[Declaration] = []
        self.pending: list[tuple[list[Node], Scope]] = []
        self.visitors: dict[str, Callable[[Node, Site], None]] = {
            **dict.fromkeys(_KINDS, self._declaration),
            "export_statement": self._modified,
            "ambient_declaration": self._modified,
            "expression_statement": self.statement,
            "lexical_declaration": self._variables,
            "variable_declaration": self._variables,
            "type_alias_declaration": self._alias,
            "internal_module": self._namespace,
            "module": self._namespace,
            "method_definition": self._method,
            "method_signature": self._method,
            "abstract_method_signature": self._method,
            "public_field_definition": self._property,
            "field_definition": self._property,
            "property_signature": self._property_signature,
            "pair": self._pair,
            "class": self._expression,
            "function_expression": self._expression,
            "generator_function": self._expression,
            "arrow_function": self._block,
            "statement_block": self._block,
            "switch_case": self._block,
            "switch_default": self._block,
            "labeled_statement": self._labeled,
            "for_statement": self._loop,
            "ERROR": self._error,
        }

    def extract(self, root: Node) -> list[Declaration]:
        data, visitors, pending = self.data, self.visitors, self.pending
        pending.append((root.named_children, MODULE))
        while pending:
            siblings, scope = pending.pop()
            for index, node in enumerate(siblings):
                kind = node.type
                if kind in visitors:
                    visitors[kind](node, Site(siblings, index, scope))
                elif kind not in _TYPES and may_hold_braces(node, data):
                    pending.append((node.named_children, LOCAL if scope.local else MODULE))
        return self.found

    def enter(self, node: Node, scope: Scope) -> None:
        """Walk the node's children later."""
        if may_hold_braces(node, self.data):
            self.pending.append((node.named_children, scope))

    def declare(
        self, site: Site, name: Node | str, kind: str, body: Node | None, **details: Any
    ) -> None:
        """Record a declaration that spans `site`. Its signature ends where `body` starts."""
        data, (siblings, index, scope) = self.data, site
        outer = siblings[index]
        head_start = outer.start_byte
        if data[head_start : head_start + 1] == b"@":
            parts = (part for part in outer.children if part.type not in _BEFORE_HEAD)
            head_start = next(parts, outer).start_byte
        index = _first_decorator(siblings, index)
        end = code_end(outer, data)
        if scope.container and data[end : end + 1] in (b";", b","):
            end += 1
        if not isinstance(name, str):
            details["name_at"] = name.start_byte
            name = name_text(name, data)
        if "signature" not in details:
            details["signature"] = head(data, head_start, body.start_byte if body else end)
        leading, doc = comments_above(siblings, index, data)
        details = {
            "start": siblings[index].start_byte,
            "end": end,
            "name_at": head_start,
            "leading": leading,
            "doc": doc,
            "local": scope.local,
            **details,
        }
        if name:
            self.found.append(Declaration(name, kind, **details))

    def enter_value(
        self, value: Node | None, name: str, scope: Scope, listed: bool = False
    ) -> None:
        """Walk what `name` is bound to. A function or class that has no other name adds none."""
        if value is None:
            return
        inner = unwrapped(value)
        own = inner.child_by_field_name("name")
        if own is None or text_of(own, self.data) == name or (listed and inner.type == "class"):
            if inner.type == "class":
                return self.enter_members(inner, Scope(scope.local, name, listed))
            if inner.type in FUNCTION_VALUES:
                return self.enter(inner, LOCAL)
        return self.pending.append(([inner], LOCAL if scope.local else MODULE))

    def enter_members(self, node: Node, scope: Scope) -> None:
        """Walk a class or an interface."""
        body = node.child_by_field_name("body")
        if body is not None:
            self.pending.append((body.named_children, scope))
        rest = [part for part in node.named_children if part != body]
        self.pending.append((rest, Scope(scope.local)))

    def statement(self, node: Node, site: Site) -> None:
        inner = node.child(0)
        if inner is not None and inner.type == "internal_module":
            self._namespace(inner, site)
        else:
            self.enter(node, site.scope)

    def _variable(self, declarator: Node, site: Site, constant: bool, **bounds: Any) -> None:
        """Record the names that one part of a `const`, `let` or `var` statement declares."""
        name, value = map(declarator.child_by_field_name, ("name", "value"))
        if name is None:
            return
        function = value is not None and unwrapped(value).type in FUNCTION_VALUES
        kind = "const" if constant else "variable"
        plain = name.type == "identifier"
        if (constant and plain) or not site.scope.local:
            bounds["signature"] = self.binding_head(bounds["start"], value, declarator)
            if plain:
                kind = "function" if function else kind
                listed = constant or (function and self.lists_function_variables)
                self.declare(site, name, kind, None, minor=not listed, **bounds)
            else:
                for bound in bound_names(name):
                    self.declare(site, bound, kind, None, minor=True, encloses=False, **bounds)
        elif value is not None:
            self.pending.append(([value], LOCAL))
            value = None
        if not plain:
            self.enter(name, site.scope)
        self.enter_value(value, text_of(name, self.data) if plain else "", site.scope)

    def binding_head(self, start: int, value: Node | None, binding: Node) -> str:
        """The signature of a name with a value: a function's head, or else a short value."""
        end = binding.end_byte
        if value is None:
            return head(self.data, start, code_end(binding, self.data))
        inner = unwrapped(value)
        if inner.type in FUNCTION_VALUES or inner.type == "class":
            body = inner.child_by_field_name("body")
            return head(self.data, start, body.start_byte if body else end)
        return head_with_value(self.data, start, value.start_byte, end)

    def _modified(self, node: Node, site: Site) -> None:
        """A statement under `export`, `declare` or both."""
        inner = node
        while inner.type in ("export_statement", "ambient_declaration"):
            parts = [part for part in inner.named_children if part.type not in _BEFORE_HEAD]
            self.pending.append((inner.children_by_field_name("decorator"), site.scope))
            if not parts:
                return
            *damaged, last = parts
            self.pending.append((damaged, site.scope))
            if last.type == "statement_block" and inner.type == "ambient_declaration":
                self.declare(site, "global", "namespace", last, minor=True)
                self.enter(last, site.scope)
                return
            inner = last
        if inner.type in FUNCTION_VALUES or inner.type == "class":
            self._default_export(inner, site, inner.child_by_field_name("name"))
        elif inner.type in self.visitors:
            self.visitors[inner.type](inner, site)
        else:
            self.enter(inner, site.scope)

    def _default_export(self, value: Node, site: Site, name: Node | None) -> None:
        kind = "class" if "class" in value.type else "function"
        body = value.child_by_field_name("body")
        self.declare(site, name or "default", kind, body, minor=name is None)
        if kind == "class":
            container = text_of(name, self.data) if name else "default"
            self.enter_members(value, Scope(site.scope.local, container, name is not None))
        else:
            self.enter(value, LOCAL)

    def _declaration(self, node: Node, site: Site) -> None:
        kind, name = _KINDS[node.type], node.child_by_field_name("name")
        if name is None:
            return
        if name.start_byte == name.end_byte and self.data.endswith(_NAMELESS, 0, name.end_byte):
            self._default_export(node, site, None)
            return
        self.declare(site, name, kind, node.child_by_field_name("body"))
        if kind in ("class", "interface"):
            self.enter_members(node, Scope(site.scope.local, text_of(name, self.data), True))
        else:
            self.enter(node, LOCAL)

    def _alias(self, node: Node, site: Site) -> None:
        name, value = map(node.child_by_field_name, ("name", "value"))
        if name is not None and value is not None:
            start = site.outer.start_byte
            signature = head_with_value(self.data, start, value.start_byte, value.end_byte)
            self.declare(site, name, "type", None, signature=signature)

    def _namespace(self, node: Node, site: Site) -> None:
        name, body = map(node.child_by_field_name, ("name", "body"))
        if name is not None:
            text = text_of(name, self.data)
            owner, _, own = ("", "", text[1:-1]) if name.type == "string" else text.rpartition(".")
            details = {"minor": True, "owner": owner, "name_at": name.start_byte}
            self.declare(site, own, "namespace", body, **details)
        if body is not None:
            self.enter(body, site.scope)

    def _variables(self, node: Node, site: Site) -> None:
        data = self.data
        constant = data.startswith(b"const", node.start_byte)
        parts = node.named_children
        for index, part in enumerate(parts):
            if part.type != "variable_declarator":
                self.enter(part, site.scope)
                continue
            start, end = part.start_byte, code_end(part, data)
            end += data[end : end + 1] == b";"
            own = Site(parts, index, site.scope)
            if index == 0 and data.find(b"\n", site.outer.start_byte, start) < 0:
                own, start = site, site.outer.start_byte
            self._variable(part, own, constant, start=start, end=end)

    def _member(self, site: Site, name: Node, kind: str, body: Node | None, **details: Any) -> None:
        scope = site.scope
        details.setdefault("minor", not scope.listed)
        self.declare(
            site, name, kind, body, container=scope.container, owner=scope.owner, **details
        )

    def _method(self, node: Node, site: Site) -> None:
        if name := node.child_by_field_name("name"):
            self._member(site, name, site.scope.kind, node.child_by_field_name("body"))
        self.enter(node, LOCAL)

    def _property(self, node: Node, site: Site) -> None:
        name = node.child_by_field_name("name") or node.child_by_field_name("property")
        value = node.child_by_field_name("value")
        if name is not None:
            start = next(part for part in node.children if part.type not in _BEFORE_HEAD).start_byte
            signature = self.binding_head(start, value, node)
            self._member(site, name, "property", None, minor=True, signature=signature)
            self.enter_value(value, name_text(name, self.data), site.scope)
        if decorators := node.children_by_field_name("decorator"):
            self.pending.append((decorators, Scope(site.scope.local)))

    def _property_signature(self, node: Node, site: Site) -> None:
        """An interface's property is a symbol if it is declared as a function."""
        name, annotation = map(node.child_by_field_name, ("name", "type"))
        if name and annotation and annotation.children[-1].type == "function_type":
            self._member(site, name, "property", None, minor=True)

    def _pair(self, node: Node, site: Site) -> None:
        key, value = map(node.child_by_field_name, ("key", "value"))
        if key and value and (inner := unwrapped(value)).type in FUNCTION_VALUES:
            self._member(site, key, site.scope.kind, inner.child_by_field_name("body"))
            self.enter_value(value, name_text(key, self.data), site.scope)
        else:
            self.enter(node, LOCAL if site.scope.local else MODULE)

    def _expression(self, node: Node, site: Site) -> None:
        """A function or class expression."""
        name = node.child_by_field_name("name")
        kind = "class" if node.type == "class" else "function"
        if name is not None:
            self.declare(site, name, kind, node.child_by_field_name("body"), minor=True)
        if kind == "class":
            container = text_of(name, self.data) if name else ""
            self.enter_members(node, Scope(site.scope.local, container))
        else:
            self.enter(node, LOCAL)

    def _block(self, node: Node, site: Site) -> None:
        self.pending.append((node.named_children, LOCAL))

    def _labeled(self, node: Node, site: Site) -> None:
        """A nested `global {…}` has been repaired into a labelled block."""
        label, body = map(node.child_by_field_name, ("label", "body"))
        if label and body and self.data[label.start_byte : label.end_byte + 1] == b"global":
            self.declare(site, "global", "namespace", body, minor=True)
            self.enter(body, site.scope)
        else:
            self._block(node, site)

    def _loop(self, node: Node, site: Site) -> None:
        """The `const` in the head of a `for` is no statement."""
        for part in node.named_children:
            if part.type in ("lexical_declaration", "variable_declaration"):
                self.enter(part, LOCAL)
            else:
                self.pending.append(([part], LOCAL))

    def _error(self, node: Node, site: Site) -> None:
        self.pending.append((node.named_children, site.scope))


def _first_decorator(siblings: list[Node], index: int) -> int:
    """TypeScript's grammar puts a method's decorators beside it, not in it."""
    first = index
    if siblings[index].type == "method_definition":
        while index and siblings[index - 1].type in _BEFORE_HEAD:
            index -= 1
            if siblings[index].type == "decorator":
                first = index
    return first
