"""The `metes` command."""

from metes.cli.entry import main

__all__ = ["main"]
