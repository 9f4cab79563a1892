"""Everything that knows a language. No code outside this package asks which one it has."""
