"""A tiny project for the manual and the examples."""
