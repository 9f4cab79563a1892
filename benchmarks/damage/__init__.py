"""Half-written files: seeded damaging edits to real source, and what is still served."""
