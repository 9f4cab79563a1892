"""TypeScript, and TSX as its dialect."""

from metes.languages.typescript.language import TypeScript

LANGUAGE = TypeScript()
