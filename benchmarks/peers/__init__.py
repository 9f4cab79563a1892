"""Metes beside the tools that people use today. Run `python -m benchmarks.peers`."""
