"""A file's names as one block of bytes, which can be searched without unpacking anything.

Each symbol has a line, in outline order: its bare name, the names around it, its kind and its
obscurity, with tabs between. The block starts with a line end, so every name follows one.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from metes.languages.outline import Symbol

_LOWER_CASE = bytes(range(256)).lower()
_JOINERS = b"_- "
_SEPARATORS = str.maketrans("\0\t\n", "   ")


def name_table(symbols: Iterable[Symbol]) -> bytes:
    lines = []
    for symbol in symbols:
        name, qualified = symbol.bare_name, symbol.qualified_name
        if not qualified.isprintable():
            name, qualified = name.translate(_SEPARATORS), qualified.translate(_SEPARATORS)
        obscurity = 2 if symbol.local else int(symbol.minor)
        lines.append(f"\n{name}\t{qualified[: -len(name) - 1]}\t{symbol.kind}\t{obscurity}")
    return "".join(lines).encode("utf-8", "replace")


def fold(text: bytes) -> bytes:
    """Without case and joiners, so that all spellings of the same words are equal."""
    if not text.isascii():
        text = text.decode().casefold().encode()
    return text.translate(_LOWER_CASE, _JOINERS)
