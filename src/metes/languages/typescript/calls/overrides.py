"""The implementers and overrides of a member."""

import re
from collections import defaultdict

from metes.languages.lazy import lazy
from metes.languages.resolver import Definition
from metes.languages.typescript.calls.bodies import is_static
from metes.languages.typescript.calls.part import Part
from metes.languages.typescript.calls.tree import ABSENT, ASSIGNMENTS, NOMINAL, Syntax
from metes.languages.typescript.calls.types import Evaluated, Instance, Type

_BODILESS = ("method_signature", "abstract_method_signature", "property_signature")


class Overrides(Part):
    def of(self, target: Definition) -> list[Definition]:
        member = self._member(target)
        holder = self._holder(member)
        own = self.checker.heritage.ancestry(holder)[:1] if holder else ()
        if not own or target.symbol.bare_name.startswith("#"):
            return []
        below = self._below(target.symbol.bare_name, is_static(member))
        return below.get(own[0].declarations[0], [])

    @lazy({})
    def _below(self, name: str, static: bool) -> dict[Syntax, list[Definition]]:
        """For each type, the members with this name in the types that derive from it."""
        found = defaultdict(list)
        project = self.checker.modules.project
        word = re.escape(name)
        declares = re.compile(rf"{word}(?<![\w$.]{word})\s*[(<=:?!]|prototype\.{word}\s*=")
        for path in project.paths_mentioning(name):
            unit = (
                self.checker.modules.load(path)
                if declares.search(project.text(path) or "")
                else None
            )
            file = unit.file if unit else None
            for symbol in file.outline.symbols if file else ():
                if file and symbol.bare_name == name and symbol.kind in ("method", "property"):
                    other = Definition(file, symbol)
                    member = self._member(other)
                    if member.type not in _BODILESS and is_static(member) == static:
                        for base in self._bases(member):
                            found[base.declarations[0]].append(other)
        return found

    def _member(self, definition: Definition) -> Syntax:
        symbol = definition.symbol
        if symbol.kind not in ("method", "property"):
            return ABSENT
        unit = self.checker.modules.unit(definition.file)
        member = unit.at(symbol.name_at, symbol.name_at + 1).parent
        return member.parent if member.type == "member_expression" else member

    def _holder(self, member: Syntax) -> Type | None:
        """The type of the objects that have a member."""
        self.checker.start_afresh()
        holder = member.parent
        if member.type in ASSIGNMENTS:
            return Evaluated(member["left"]["object"])
        if holder.parent.type in NOMINAL:
            return self.checker.heritage.own_instance(holder.parent)
        if holder.type != "object":
            return None
        if owner := self.checker.prototypes.owner_of_literal(holder):
            return self.checker.signatures.instance(Evaluated(owner), ())
        return Evaluated(holder)

    def _bases(self, member: Syntax) -> list[Instance]:
        """The types whose member this one overrides or implements."""
        heritage, holder = self.checker.heritage, self._holder(member)
        found = list(heritage.ancestry(holder)[1:]) if holder else []
        if member.parent.type == "object" and (
            given := self.checker.contexts.expected(member.parent)
        ):
            found += (
                one for option in self.checker.options(given) for one in heritage.ancestry(option)
            )
        return found
