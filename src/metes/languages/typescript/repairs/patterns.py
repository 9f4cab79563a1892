"""Pieces of regular expressions for tokens."""

NAME = rb"[A-Za-z_$\x80-\xff][\w$\x80-\xff]*+"
END = rb"(?![\w$\x80-\xff])"
STRING = rb"""(?:"(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+')"""
ATTRIBUTES = rb"\{(?:\s*+(?:%s|%s)\s*:\s*%s\s*+(?:,|(?=\})))*+\s*\}" % (NAME, STRING, STRING)
"""An import's `{ type: "json" }`."""


def word(text: bytes) -> bytes:
    """A whole word that is no member's name. Leading with its letters keeps the search fast."""
    return rb"%s(?<![\w$.#\x80-\xff]%s)%s" % (text, text, END)
