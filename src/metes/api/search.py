"""Finding symbols anywhere in the tree."""

from metes.api.base import RepositoryBase


class Searching(RepositoryBase):
    """Finding symbols anywhere in the tree."""
