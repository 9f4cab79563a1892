"""Highlighting numbered source on a terminal."""

from collections.abc import Iterator

from pygments import highlight
from pygments.formatters import TerminalFormatter
from pygments.lexers import get_lexer_for_filename
from pygments.util import ClassNotFound

from metes.cli.output import styled


def highlighted(numbered: str, path: str) -> Iterator[str]:
    """The lines in the terminal's own palette, so they suit a light or a dark background."""
    rows = [row.partition("\t") for row in numbered.split("\n")]
    code = "\n".join(text for _, _, text in rows) + "\n"
    try:
        lexer = get_lexer_for_filename(path.lower(), stripnl=False, startinline=True)
        code = highlight(code, lexer, TerminalFormatter())
    except ClassNotFound:
        pass
    for (number, tab, _), line in zip(rows, code.split("\n"), strict=False):
        yield f"{styled(number, 'dim')}{tab}{line}"
