"""Benchmarks on real source trees. Run one with `python -m benchmarks.NAME`."""
