"""Finding the classes that may derive from one, from their text alone.

Only those that also seem to define the member in question are parsed and checked.
"""

import re
from functools import cache, cached_property
from itertools import takewhile

from metes.languages.resolver import Project

_HEADER = re.compile(r"class[ \t]+(\w+)[ \t]*(\[(?:[^\[\]]|\[[^\[\]]*\])*\])?[ \t]*([(:])")
_HEADER_END = re.compile(r"\)[ \t]*:")
_HEADER_LENGTH = 2000
_RENAMED_IMPORT = re.compile(r" as (\w+)")
_ASSIGNED_NAME = re.compile(r"\n[ \t]*(\w+) = (?:\w+\.)*(_*[A-Z]\w*)[\[\n]")
_DEF = re.compile(r"def[ \t]+(\w+)")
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
    def methods(self) -> set[str]:
        """Holds the name of every function in the class, and maybe more."""
        return set(_DEF.findall(self._text, self._start, self._end))

    def may_assign(self, name: str) -> bool:
        endings = (" =", "=", ":")
        return any(self._text.find(name + it, self._start, self._end) >= 0 for it in endings)

    @cached_property
    def _end(self) -> int:
        following = _NEXT_AT_MARGIN.search(self._text, self._start)
        return following.start() if following else len(self._text)


class Subclasses:
    def __init__(self, project: Project) -> None:
        self._named: dict[str, list[Header]] = {}
        self._deriving: dict[str, list[Header]] = {}
        self._aliases: dict[str, set[str]] = {}
        self._families: dict[str, list[tuple[Header, list[str]]]] = {}
        self._lineages: dict[str, list[Header]] = {}
        for path in project.paths_mentioning("class"):
            if path.lower().endswith((".py", ".pyi")):
                self._read(path, project.text(path) or "")

    def overriding(self, cls: str, member: str, is_variable: bool) -> list[Header]:
        """The classes that may derive from one called `cls`, and may have their own `member`."""

        def has(header: Header) -> bool:
            return member in header.methods or (is_variable and header.may_assign(member))

        @cache
        def brings(mixin: str) -> bool:
            return any(map(has, self._lineage(mixin)))

        family = self._family(cls)
        return [header for header, mixins in family if has(header) or any(map(brings, mixins))]

    def having(self, members: set[str]) -> list[Header]:
        """The classes that may define all of these."""
        return [it for found in self._named.values() for it in found if members <= it.methods]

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

    def _family(self, cls: str) -> list[tuple[Header, list[str]]]:
        """Each descendant, with its bases that come before the one that makes it so."""
        if cls not in self._families:
            names, pending = {cls}, [cls]
            found: dict[Header, None] = {}
            while pending:
                name = pending.pop()
                headers = self._deriving.get(name, [])
                found.update(dict.fromkeys(headers))
                further = {*self._aliases.get(name, ()), *(it.name for it in headers)} - names
                names |= further
                pending += further
            self._families[cls] = [
                (header, list(takewhile(lambda base: base not in names, header.bases)))
                for header in found
            ]
        return self._families[cls]

    def _lineage(self, name: str) -> list[Header]:
        """The classes of this name, and their ancestors."""
        if name not in self._lineages:
            found = self._lineages[name] = []
            seen, pending = {name}, [name]
            while pending:
                for header in self._named.get(pending.pop(), ()):
                    found.append(header)
                    pending += set(header.bases) - seen
                    seen.update(header.bases)
        return self._lineages[name]
