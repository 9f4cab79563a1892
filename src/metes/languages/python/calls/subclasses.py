"""Finding the classes that may derive from one, from their text alone.

Only those that also seem to define the member in question are parsed and checked.
"""

import re
from collections.abc import Iterator
from functools import cached_property

from metes.languages.resolver import Project

_HEADER = re.compile(r"class[ \t]+(\w+)[ \t]*(\[(?:[^\[\]]|\[[^\[\]]*\])*\])?[ \t]*([(:])")
_HEADER_END = re.compile(r"\)[ \t]*:")
_HEADER_LENGTH = 2000
_RENAMED_IMPORT = re.compile(r" as (\w+)")
_ASSIGNED_NAME = re.compile(r"\n[ \t]*(\w+) = (?:\w+\.)*(_*[A-Z]\w*)[\[\n]")
_MEMBER = re.compile(r"def[ \t]+(\w+)|\n[ \t]+(?:self\.)?(\w+)(?: =|:) ")
_NEXT_AT_MARGIN = re.compile(r"\n(?:class|def) ")


class Header:
    """What looks like a `class` statement."""

    def __init__(self, path: str, text: str, found: re.Match[str]) -> None:
        self.path = path
        self.name = found[1]
        self._text = text
        self._start = found.end()
        limit = self._start + _HEADER_LENGTH
        end = _HEADER_END.search(text, self._start, limit) if found[3] == "(" else None
        self.bases: list[str] = (
            re.findall(r"\w+\b(?!\.)", text[self._start : end.start()]) if end else []
        )

    @cached_property
    def members(self) -> set[str]:
        """Holds every name that the class defines, and maybe more."""
        end = _NEXT_AT_MARGIN.search(self._text, self._start)
        found = _MEMBER.findall(self._text, self._start, end.start() if end else len(self._text))
        return {defined or assigned for defined, assigned in found}


class Subclasses:
    def __init__(self, project: Project) -> None:
        self._named: dict[str, list[Header]] = {}
        self._deriving: dict[str, list[Header]] = {}
        self._aliases: dict[str, set[str]] = {}
        self._families: dict[str, dict[str, list[Header]]] = {}
        for path in project.paths_mentioning("class"):
            if path.lower().endswith((".py", ".pyi")):
                self._read(path, project.text(path) or "")

    def overriding(self, cls: str, member: str) -> list[Header]:
        """The classes that may derive from one called `cls`, and may have their own `member`."""
        if cls not in self._families:
            self._families[cls] = self._by_member(cls)
        return self._families[cls].get(member, [])

    def having(self, members: set[str]) -> list[Header]:
        """The classes that may define all of these."""
        return [it for found in self._named.values() for it in found if members <= it.members]

    def _read(self, path: str, text: str) -> None:
        for found in _HEADER.finditer(text):
            header = Header(path, text, found)
            self._named.setdefault(header.name, []).append(header)
            for base in header.bases:
                self._deriving.setdefault(base, []).append(header)
        for found in _RENAMED_IMPORT.finditer(text):
            before = text[max(found.start() - 100, 0) : found.start()].rpartition(" ")[2]
            self._aliases.setdefault(before.lstrip("(\t"), set()).add(found[1])
        for alias, original in _ASSIGNED_NAME.findall(text):
            self._aliases.setdefault(original, set()).add(alias)

    def _by_member(self, cls: str) -> dict[str, list[Header]]:
        names, family = {cls}, {}
        pending = [cls]
        while pending:
            name = pending.pop()
            headers = self._deriving.get(name, [])
            family.update(dict.fromkeys(headers))
            further = {*self._aliases.get(name, ()), *(header.name for header in headers)} - names
            names |= further
            pending += further
        found: dict[str, list[Header]] = {}
        for header in family:
            mixins = self._ancestors([base for base in header.bases if base not in names], names)
            for member in header.members.union(*(mixin.members for mixin in mixins)):
                found.setdefault(member, []).append(header)
        return found

    def _ancestors(self, pending: list[str], excluded: set[str]) -> Iterator[Header]:
        seen = set(pending)
        while pending:
            for header in self._named.get(pending.pop(), ()):
                yield header
                further = set(header.bases) - seen - excluded
                seen |= further
                pending += further
