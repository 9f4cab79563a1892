"""The tree as a list of folders, files and symbols."""

from metes.api.base import RepositoryBase


class Entities(RepositoryBase):
    """The tree as a list of folders, files and symbols."""
