"""Taking and ending claims."""

from metes.api.base import RepositoryBase


class Claims(RepositoryBase):
    """Taking and ending claims."""
