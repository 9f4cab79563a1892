"""C, and all that C++ shares with it."""

from metes.languages.c.language import C

LANGUAGE = C()
