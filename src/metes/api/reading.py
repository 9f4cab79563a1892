"""Reading symbols, ranges and outlines."""

from metes.api.base import RepositoryBase


class Reading(RepositoryBase):
    """Reading symbols, ranges and outlines."""
