"""Coverage-guided fuzzing of the parsers that Metes has of its own."""
