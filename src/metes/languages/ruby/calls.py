"""Ruby's calls: on `self`, written or not, and on constants."""

from collections.abc import Iterable, Sequence

from tree_sitter import Node

from metes.languages.lazy import lazy
from metes.languages.nodes import text_of
from metes.languages.parsing import SourceFile
from metes.languages.resolver import Definition
from metes.languages.ruby.symbols import constant_path
from metes.languages.scoped import Call, Path, ScopedResolver
from metes.languages.scoped.model import Place, ancestors, name_node
from metes.languages.scoped.names import Found

_BODIES = ("method", "singleton_method", "class", "module", "singleton_class", "program")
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
_REBINDERS = frozenset(
    [
        "instance_eval",
        "instance_exec",
        "class_eval",
        "class_exec",
        "module_eval",
        "module_exec",
        "define_method",
        "define_singleton_method",
        "new",
        "define",
        "refine",
    ]
)
"""Methods that run their block with another `self`."""


class RubyResolver(ScopedResolver):
    labels = frozenset({"ruby"})
    call_nodes = frozenset({"call", "identifier"})
    type_kinds = frozenset({"class", "module"})
    callable_kinds = frozenset({"function", "method", "attribute"})
    open_types = True
    outer_members = False

    def read_call(self, node: Node, file: SourceFile) -> Call | None:
        if node.type == "identifier":
            return Call(node, node) if node.start_byte in self._bare_calls(file) else None
        name, receiver = node.child_by_field_name("method"), node.child_by_field_name("receiver")
        if name is None or name.type == "super":
            return None
        if receiver is None:
            return Call(node, name)
        if _is_assigned(node):
            return Call(node, name, "value")
        if receiver.type == "self":
            return Call(node, name, "self")
        path = constant_path(receiver, file.data)
        if path and text_of(name, file.data) == "new":
            made = receiver.child_by_field_name("name") or receiver
            return Call(node, made, qualifier=path[:-1], constructs=True)
        return Call(node, name, "scope" if path else "value", path)

    def is_opaque(self, node: Node, file: SourceFile) -> bool:
        if node.type == "singleton_class":
            return not _is_self(node.child_by_field_name("value"))
        if node.type == "singleton_method":
            receiver = node.child_by_field_name("object")
            return not (_is_self(receiver) or constant_path(receiver, file.data))
        return False

    def candidates(self, place: Place, call: Call, name: str) -> Found:
        if call.constructs or call.qualifier or self._keeps_self(place.file, call.node):
            return super().candidates(place, call, name)
        return None

    def accepts(self, file: SourceFile, call: Call, target: Definition) -> bool:
        if target.symbol.kind == "function":
            return True
        on_class = bool(call.qualifier) or _self_is_class(file, call.node)
        if _self_is_class(target.file, name_node(target)) == on_class:
            return not on_class or not self._is_mixed_in(file, call, target)
        return (
            on_class and self._extends_itself(target) and not self._is_mixed_in(file, call, target)
        )

    def bases(self, part: Definition) -> Iterable[Path | None]:
        data = part.file.data
        node = _declaration_of(part)
        if node is None or node.type not in ("class", "module"):
            yield None
            return
        if superclass := node.child_by_field_name("superclass"):
            yield constant_path(superclass.named_child(0), data) or None
        for callee, arguments in _statements(node, data):
            if callee in ("include", "prepend", "extend"):
                others = (argument for argument in arguments if not _is_self(argument))
                yield from (constant_path(argument, data) or None for argument in others)

    def _is_mixed_in(self, file: SourceFile, call: Call, target: Definition) -> bool:
        """Whether it is another module's: a module's own singleton methods are not inherited."""
        owner = self.scope_named(target.file, self.path_of(target)[:-1])
        if owner is None or not any(part.symbol.kind == "module" for part in owner.parts):
            return False
        place = Place(file, call.name.start_byte)
        asked = (
            self.scope_written(place, call.qualifier)
            if call.qualifier
            else self.scopes_at(place)[0]
        )
        return asked is None or asked.path != owner.path

    def _extends_itself(self, method: Definition) -> bool:
        """Whether `extend self` or `module_function` makes the method the module's own too."""
        parent = method.symbol.parent
        module = method.file.outline.symbols[parent] if parent >= 0 else None
        node = _declaration_of(Definition(method.file, module)) if module else None
        data = method.file.data
        for callee, arguments in _statements(node, data) if node else ():
            names = [text_of(argument, data).lstrip(":") for argument in arguments]
            if callee == "extend" and "self" in names:
                return True
            if callee == "module_function" and (not names or method.symbol.bare_name in names):
                return True
        return False

    def _keeps_self(self, file: SourceFile, node: Node) -> bool:
        """False in the blocks of a class body or of `instance_eval`, which run as anything."""
        in_block = False
        for outer in reversed(ancestors(file.root, node) or ()):
            if outer.type in _BODIES:
                return not in_block or outer.type in ("method", "singleton_method")
            if outer.type in ("block", "do_block"):
                in_block = True
                method = outer.parent and outer.parent.child_by_field_name("method")
                if method and text_of(method, file.data) in _REBINDERS:
                    return False
        return False

    @lazy(frozenset())
    def _bare_calls(self, file: SourceFile) -> frozenset[int]:
        """Where an identifier that stands alone is a call, because no variable has its name."""
        bodies: list[tuple[set[str], list[Node]]] = [(set(), [])]
        pending = [(file.root, bodies[0])]
        while pending:
            parent, body = pending.pop()
            if parent.type in _BODIES:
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


def _is_self(node: Node | None) -> bool:
    return node is not None and node.type == "self"


def _is_assigned(call: Node) -> bool:
    """Whether it is `a.b` in `a.b = 1`, which calls `b=`."""
    parent = call.parent
    if parent is None or parent.type == "left_assignment_list":
        return parent is not None
    return parent.type == "assignment" and parent.child_by_field_name("left") == call


def _self_is_class(file: SourceFile, node: Node) -> bool:
    """For a call, whether `self` is the class; for a method's name, whether it is the class's."""
    around = [outer.type for outer in ancestors(file.root, node) or () if outer.type in _BODIES]
    if around[-1:] == ["method"] or node.start_byte in file.symbols_by_name_offset:
        return "singleton_class" in around[-2:] or around[-1:] == ["singleton_method"]
    return around[-1:] != ["program"]


def _declaration_of(part: Definition) -> Node | None:
    return part.file.root.descendant_for_byte_range(part.symbol.start, part.symbol.end)


def _statements(module: Node, data: bytes) -> Iterable[tuple[str, Sequence[Node]]]:
    """The name and arguments of each bare call in a class's or module's own body."""
    body = module.child_by_field_name("body")
    for node in body.named_children if body else ():
        method = node if node.type == "identifier" else node.child_by_field_name("method")
        if method and method.start_byte == node.start_byte:
            arguments = node.child_by_field_name("arguments")
            yield text_of(method, data), arguments.named_children if arguments else ()
