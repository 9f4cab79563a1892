"""A forgiving tokenizer. Repairs use it because a tree with errors says little about the text."""

import re
from typing import NamedTuple

_TOKEN = re.compile(
    rb"""(?P<quote>(?i:[bft]r?|r[bft]?|u)?(?:'''|\"\"\"|'|"))
      | (?P<word>[\w\x80-\xff]+)
      | (?P<space>(?:[ \t\f]|\\\n)+)
      | (?P<comment>\#[^\n]*)
      | (?P<mark>->|:=|(?:\*\*|//|<<|>>|[-+*/%&|^@<>=!])=|\*\*|[\s\S])""",
    re.VERBOSE,
)
_STRING_STOP = re.compile(rb"""\\N\{[\w -]*\}|\\[^{}]|[{}\n'"]""")
_CLOSERS = {b")": b"(", b"]": b"[", b"}": b"{"}
_HEADERS = frozenset(b"if elif else for while try except finally with def class async".split())


class Token:
    __slots__ = ("bracket", "closer", "start", "text")

    def __init__(self, text: bytes, start: int, bracket: "Token | None") -> None:
        self.text = text
        """For a string, its prefix and opening quote."""
        self.start = start
        self.bracket = bracket
        """The innermost open bracket; a pair of brackets lies outside itself."""
        self.closer: int | None = None
        """For an opening bracket, the index of its partner in the statement."""


class Gap(NamedTuple):
    """Space and comments that hold a line break inside brackets."""

    start: int
    end: int
    bracket: Token
    indent: bytes
    """Of the statement around it."""


class _Literal(NamedTuple):
    """The text of a string, or the format specification of one of its fields."""

    prefix: bytes
    quote: bytes
    is_specification: bool = False


class Tokens:
    """The tokens of a text, by statement. The header of a compound statement counts as one."""

    def __init__(self, data: bytes) -> None:
        self.statements: list[list[Token]] = []
        self.gaps: list[Gap] = []
        self.specifications: list[int] = []
        """Where each format specification starts, after its colon."""
        self.byte_escapes: list[int] = []
        """Where each backslash in a bytes literal is."""
        self._data = data
        self._current: list[Token] = []
        self._indent = b""
        self._open: list[Token | _Literal] = []
        """The brackets and strings that are open."""
        self._code_end = 0
        position = 0
        while position < len(data):
            inside = self._open[-1] if self._open else None
            if isinstance(inside, _Literal):
                position = self._code_end = self._read_literal(position, inside)
            else:
                position = self._read_code(position, inside)
        self._end_statement()

    def _read_code(self, start: int, bracket: Token | None) -> int:
        found = _TOKEN.match(self._data, start)
        assert found, "the pattern matches any byte"
        text, end = found[0], found.end()
        if found.lastgroup in ("space", "comment"):
            return end
        if text == b"\n":
            if bracket is None:
                self._end_statement()
            return end
        self._note_line_break(start, bracket)
        self._code_end = end
        if text in (b":", b":=") and (literal := self._literal_around_field()):
            self.specifications.append(start + 1)
            self._open.append(literal._replace(is_specification=True))
            return start + 1
        if text == b";" and bracket is None:
            self._end_statement()
        elif bracket and _CLOSERS.get(text) == bracket.text:
            self._open.pop()
            bracket.closer = len(self._current)
            self._current.append(Token(text, start, bracket.bracket))
        else:
            self._add(Token(text, start, bracket), found.lastgroup == "quote")
        return end

    def _add(self, token: Token, is_string: bool) -> None:
        text, current = token.text, self._current
        current.append(token)
        if is_string:
            prefix = text.rstrip(b"'\"")
            self._open.append(_Literal(prefix.lower(), text[len(prefix) :]))
        elif text in (b"(", b"[", b"{"):
            self._open.append(token)
        elif text == b":" and token.bracket is None and current[0].text in _HEADERS:
            self._end_statement()

    def _read_literal(self, start: int, literal: _Literal) -> int:
        data = self._data
        found = _STRING_STOP.search(data, start)
        if found is None:
            return len(data)
        text, at = found[0], found.start()
        has_fields = b"f" in literal.prefix or b"t" in literal.prefix
        if text.startswith(b"\\"):
            if b"b" in literal.prefix:
                self.byte_escapes.append(at)
            return at + 2 if b"r" in literal.prefix else found.end()
        if data.startswith(literal.quote, at):
            self._open.pop()
            return at + len(literal.quote)
        if text == b"\n" and len(literal.quote) == 1 and not literal.is_specification:
            self._open.pop()
            return at
        if text == b"{" and has_fields:
            if data.startswith(b"{{", at) and not literal.is_specification:
                return at + 2
            around = self._open[-2] if len(self._open) > 1 else None
            self._add(Token(text, at, around if isinstance(around, Token) else None), False)
        elif text == b"}" and literal.is_specification:
            self._open.pop()
            return at
        return at + 1

    def _literal_around_field(self) -> _Literal | None:
        around = self._open[-2] if len(self._open) > 1 else None
        return around if isinstance(around, _Literal) else None

    def _note_line_break(self, start: int, bracket: Token | None) -> None:
        line_break = self._data.rfind(b"\n", self._code_end, start)
        if line_break >= 0 and bracket:
            self.gaps.append(Gap(self._code_end, start, bracket, self._indent))
        elif line_break >= 0 and not self._current:
            self._indent = self._data[line_break + 1 : start]

    def _end_statement(self) -> None:
        if self._current:
            self.statements.append(self._current)
            self._current = []
