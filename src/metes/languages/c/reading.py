"""One pass over a file, which finds its declarations and makes a copy that a grammar can parse.

No grammar can see through macros, and one that guesses wrong moves the bounds of code far away.
So bounds come from brackets. The grammar then checks the copy, in which the macros around
declarations are blanked. A declaration whose brackets don't pair is replaced by a stray `@`,
so it alone is reported as a syntax error, and is not verified.
"""

import re
from bisect import bisect_left
from functools import lru_cache
from typing import NamedTuple

from metes.languages.base import Declaration
from metes.languages.c.comments import Comments
from metes.languages.c.heads import (
    Declarator,
    TypeHead,
    has_type,
    macros_after,
    macros_among_specifiers,
    read_declarator,
)
from metes.languages.c.masking import mask, spaces
from metes.languages.c.statements import Cutter, Statement
from metes.languages.c.tokens import Code, Token, index_of, split_at_commas
from metes.languages.c.words import ASSERTIONS, CONTROL
from metes.languages.walking import head, head_with_value

_DEFINE = re.compile(rb"#\s*define\s+([\w$\x80-\xff]+)(\([^)]*\))?")
_MODULE = re.compile(r"(?:export\s+)?(?:import|module)\b(?!\s*[(*&]|::)")
_STRAY = ord("@")


class Reading(NamedTuple):
    declarations: list[Declaration]
    parsable: bytes
    parameters: dict[int, Token]
    """Each function's parentheses, by the offset of its name."""
    code: Code


@lru_cache(maxsize=1)
def read(data: bytes, is_cpp: bool) -> Reading:
    """Cached, because the copy is asked for before the parse and the declarations after it."""
    return _Reader(data, is_cpp).run()


class _Reader:
    def __init__(self, data: bytes, is_cpp: bool) -> None:
        self.data = data
        self.masked = mask(data)
        self.code = Code(self.masked.code, is_cpp)
        self.comments = Comments(data, self.masked.comments)
        self.copy = bytearray(self.masked.code)
        self.strays = list(self.masked.faults)
        self.found: list[Declaration] = []
        self.parameters: dict[int, Token] = {}
        self.namespaces: set[str] = set()
        self.pending: list[tuple[int, int, str | None]] = [(0, len(data), None)]
        """Stretches of declarations, each with the name of its class."""

    def run(self) -> Reading:
        while self.pending:
            self._read_stretch(*self.pending.pop())
        self._read_macros()
        self._mark_conflicts()
        for offset in self.strays:
            self.copy[offset] = _STRAY
        return Reading(self.found, bytes(self.copy), self.parameters, self.code)

    def _read_stretch(self, start: int, end: int, container: str | None) -> None:
        cutter = Cutter(self.code, start, end, container)
        scopes: list[Statement] = []
        recent: list[Statement] = []
        while statement := cutter.next_statement():
            if statement.form == "scope":
                scopes.append(statement)
            elif (
                statement.form == "close" and scopes and self._closes(scopes[-1], recent, statement)
            ):
                self._add_namespace(scopes.pop(), statement.end)
                self._blank(statement)
            elif statement.form == "close":
                self._reject(statement)
                self._doubt_orphans(recent, statement)
            elif statement.form in ("macro", "label"):
                self._blank(statement)
            else:
                self._read_statement(statement, container)
                if recent and self._may_continue(recent[-1], statement):
                    self.strays.append(statement.start)
                recent.append(statement)
                if not statement.is_sound:
                    self._reject(statement)
        for unclosed in scopes:
            self._add_namespace(unclosed, len(self.code.text[:end].rstrip()))
            self._reject(unclosed)

    def _may_continue(self, before: Statement, statement: Statement) -> bool:
        """Whether it may be the rest of a broken head on the line above."""
        text = self.code.text
        is_open = before.form == "declaration" and text[before.end - 1] not in ";}"
        return is_open and text.count("\n", before.end, statement.start) < 2

    def _closes(self, scope: Statement, recent: list[Statement], closer: Statement) -> bool:
        """Whether a `}` is the namespace's, rather than that of a block which lost its `{`."""
        if self.code.braces_balance or not recent or recent[-1].start < scope.start:
            return True
        first = recent[bisect_left(recent, scope.start, key=lambda statement: statement.start)]
        indent = self.code.indent
        is_deeper = indent(recent[-1].start) > indent(first.start)
        return indent(closer.start) <= indent(scope.start) and not is_deeper

    def _doubt_orphans(self, recent: list[Statement], closer: Statement) -> None:
        """What is indented before a stray `}` belongs to a block that lost its `{`, as does the
        statement that heads it."""
        indent = self.code.indent(closer.start)
        while recent:
            statement = recent.pop()
            self.strays.append(statement.start)
            if self.code.indent(statement.start) <= indent:
                break

    def _add_namespace(self, opening: Statement, end: int) -> None:
        # Without it, an error in one of its declarations can't spread to the others.
        self._blank(opening)
        names = [token for token in opening.tokens if token.is_name]
        if names:
            name = next((name for name in names if not name.may_be_macro), names[0])
            self.namespaces.update((*name.scope, name.text))
            self._add(opening._replace(end=end), name, "namespace", opening.end - 1, minor=True)

    def _read_statement(self, statement: Statement, container: str | None) -> None:
        tokens = statement.tokens
        texts = [token.text for token in tokens[:4]]
        if not tokens or (texts[0] in ASSERTIONS and statement.form != "function"):
            self._blank(statement)
        elif texts[0] in CONTROL or texts[0] == "{":
            self._reject(statement)
        elif statement.defines:
            self._read_type(statement, statement.defines, container)
        elif self._declares_nothing(statement):
            self._blank(statement)
        elif self.code.is_cpp and ("using" in texts or "concept" in texts):
            self._read_alias(statement)
        else:
            self._read_declarators(statement, tokens, container)

    def _declares_nothing(self, statement: Statement) -> bool:
        """A forward or friend declaration, an explicit instantiation or a module's import."""
        tokens = statement.tokens
        if statement.form == "function" or not self.code.is_cpp:
            return False
        words = {token.text for token in tokens[: index_of(tokens, "(", "=")]}
        if "friend" in words or _MODULE.match(self.code.text, statement.start):
            return True
        if any(t.text == "template" and t.end - t.start == len("template") for t in tokens[:2]):
            return True
        is_plain = not words & {"typedef", "*", "&"} and len(words) == len(tokens)
        return is_plain and bool(words & {"class"})

    def _read_alias(self, statement: Statement) -> None:
        tokens = statement.tokens
        at = index_of(tokens, "using", "concept")
        self._blank(*(token for token in tokens[:at] if token.is_name))
        value = index_of(tokens, "=")
        if at + 1 < value < len(tokens) and tokens[at + 1].is_name:
            self._blank(*tokens[at + 2 : value])
            kind = "type" if tokens[at].text == "using" else "concept"
            self._add(statement, tokens[at + 1], kind, statement.end)

    def _read_type(self, statement: Statement, defined: TypeHead, container: str | None) -> None:
        tokens = statement.tokens
        body, rest = tokens[defined.index_of_body], tokens[defined.index_of_body + 1 :]
        before = tokens[: tokens.index(defined.tag)]
        self._blank(*defined.macros, *macros_among_specifiers(before, False)[0])
        is_typedef = any(token.text == "typedef" for token in before)
        parts = split_at_commas(rest)
        declarators = list(filter(None, (read_declarator(p, self.code, True) for p in parts)))
        if not is_typedef and len(rest) == 2 and rest[0].may_be_macro and rest[1].text == "(":
            self._blank(*rest)
            declarators = []
        plain = [one.name for one in declarators if is_typedef and not _is_pointer(one)]
        name = defined.name or (plain[0] if plain else None)
        if name:
            self._add(statement, name, defined.tag.text, body.start)
        for declarator in declarators:
            self._blank(*macros_after(declarator))
            self._blank(*macros_among_specifiers(declarator.before, False)[0])
            if not is_typedef:
                self._add_variable(statement, declarator.name, container, body.start)
            elif name is None or name.text != declarator.name.text:
                self._add(statement, declarator.name, "type", body.start, encloses=False)
        inner = name.text if name else container or ""
        if defined.tag.text == "enum":
            self._read_enumerators(body, inner)
        else:
            closed = self.code.text[body.end - 1] == "}"
            self.pending.append((body.start + 1, body.end - closed, inner))

    def _read_enumerators(self, body: Token, container: str) -> None:
        for part in split_at_commas(self.code.inside(body)):
            value = index_of(part, "=")
            if not part or not part[0].is_name:
                continue
            whole = Statement("declaration", part, part[0].start, part[-1].end)
            if value > 1 and part[1].text == "(":
                self.copy[whole.start : whole.end] = b"x".ljust(whole.end - whole.start)
            else:
                self._blank(*(token for token in part[1:value] if token.may_be_macro))
                self._blank(*(token for token in part[1:value] if token.text in ("(", "[")))
                self._add(whole, part[0], "const", whole.end, container, minor=True)

    def _read_declarators(
        self, statement: Statement, tokens: list[Token], container: str | None
    ) -> None:
        first = read_declarator(tokens, self.code)
        if first is None:
            is_padding = container is not None and index_of(tokens, ":") < len(tokens)
            if statement.form == "function" or is_padding or all(t.may_be_macro for t in tokens):
                self._read_macro_use(statement, None)
            return
        name = first.name
        bare = name.text.lstrip("~")
        is_special = self.code.is_cpp and (
            bare == (name.scope[-1] if name.scope else container) or _converts(name.text)
        )
        is_old_style = statement.form == "function" and not (self.code.is_cpp or name.may_be_macro)
        if not (is_special or has_type(first.before) or is_old_style):
            self._read_macro_use(statement, first)
            return
        macros, unlikely = macros_among_specifiers(first.before, not is_special)
        self._blank(*macros)
        if not (is_special or has_type(first.before)):
            self._blank(*tokens[:-1])  # The grammar knows no implicit `int`.
        if unlikely > 1:
            self.strays.append(statement.start)
        others = split_at_commas(tokens)[1:] if statement.form == "declaration" else []
        words = {token.text for token in first.before}
        for one in (first, *filter(None, (read_declarator(p, self.code, True) for p in others))):
            self._blank(*macros_after(one))
            if "typedef" in words:
                self._add(statement, one.name, "type", statement.end)
            elif one.parameters:
                self._add_function(statement, one, None if "friend" in words else container)
            elif statement.form == "function":
                self._read_macro_use(statement, None)
            else:
                value = index_of(tokens, "=", "{")
                head_end = tokens[value].start if value < len(tokens) else statement.end
                self._add_variable(statement, one.name, container, head_end)

    def _add_function(self, statement: Statement, found: Declarator, container: str | None) -> None:
        name, tokens = found.name, statement.tokens
        if name.scope:
            container = None if name.scope[-1] in self.namespaces else name.scope[-1]
        if group := found.parameters:
            self.parameters[name.name_at] = group
            if self.code.text.startswith("((", group.start):
                self.copy[name.end : group.start + 1] = b" " * (group.start + 1 - name.end)
                self.copy[group.end - 1] = 32
        stop = index_of(tokens, ":", "{")
        head_end = tokens[stop - 1].end if stop < len(tokens) else statement.end
        kind = "method" if container is not None else "function"
        self._add(statement, name, kind, head_end, container or "")

    def _add_variable(
        self, statement: Statement, name: Token, container: str | None, head_end: int
    ) -> None:
        kind = "var" if container is None else "field"
        container = name.scope[-1] if name.scope else container
        self._add(statement, name, kind, head_end, container or "", minor=True, encloses=False)

    def _read_macro_use(self, statement: Statement, call: Declarator | None) -> None:
        """`REGISTER(name);` declares what only the macro knows. `TEST(Suite, Name) {` is a body."""
        if statement.form != "function":
            self._blank(statement)
            return
        body = statement.tokens[-1]
        stand_in = b"f()" if self.code.is_cpp and body.start - statement.start > 2 else b""
        self.copy[statement.start : body.start] = stand_in.ljust(body.start - statement.start)
        if call and call.parameters:
            parts = split_at_commas(self.code.inside(call.parameters))[:2]
            names = [part[0] for part in parts if len(part) == 1 and part[0].is_name]
            name = names[0] if names else call.name
            if len(names) == 2 and "TEST" in call.name.text:
                name = names[1]._replace(scope=(name.text,))
            self._add(statement, name, "function", body.start, "".join(name.scope), minor=True)

    def _read_macros(self) -> None:
        data = self.data
        for word, start, end in self.masked.directives:
            if word == "define" and (found := _DEFINE.match(data, start, end)):
                end = start + len(data[start:end].rstrip(b" \t\n\\"))
                leading, doc = self.comments.above(start)
                signature = head_with_value(data, start, found.end(), end)
                name = found[1].decode(errors="replace")
                macro = Declaration(name, "macro", start, end, found.start(1), signature, leading)
                self.found.append(macro._replace(doc=doc, minor=not found[2]))

    def _mark_conflicts(self) -> None:
        """Either side of a merge conflict may be the one that stays."""
        conflicts = self.masked.conflicts
        self.strays += (start for start, _ in conflicts)
        for found in self.found if conflicts else ():
            at = bisect_left(conflicts, (found.start,))
            if at and found.start < conflicts[at - 1][1]:
                self.strays.append(found.start)

    def _add(
        self,
        statement: Statement,
        name: Token,
        kind: str,
        head_end: int,
        container: str = "",
        minor: bool = False,
        encloses: bool = True,
    ) -> None:
        start, end = statement.start, statement.end
        leading, doc = self.comments.above(start)
        if kind in ("var", "field"):
            signature = head_with_value(self.data, start, head_end, end)
        else:
            signature = head(self.data, start, head_end)
        self.found.append(
            Declaration(
                _decoded(name.text),
                kind,
                start,
                end,
                name.name_at,
                signature,
                leading,
                doc,
                _decoded(container),
                _decoded(".".join(name.scope)),
                minor,
                encloses=encloses,
            )
        )

    def _blank(self, *pieces: Token | Statement) -> None:
        for piece in pieces:
            self.copy[piece.start : piece.end] = spaces(self.copy[piece.start : piece.end])

    def _reject(self, statement: Statement) -> None:
        self._blank(statement)
        self.strays.append(statement.start)


def _is_pointer(declarator: Declarator) -> bool:
    return any(token.text == "*" for token in declarator.before)


def _converts(name: str) -> bool:
    """Whether it is `operator T`, which has no return type."""
    return name.startswith("operator ") and not name.startswith(("operator new", "operator delete"))


def _decoded(word: str) -> str:
    return word if word.isascii() else word.encode("latin-1").decode(errors="replace")
