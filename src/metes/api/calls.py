"""Following calls."""

from metes.api.base import RepositoryBase


class Calls(RepositoryBase):
    """Following calls."""
