"""Checking edits against claims."""

from metes.api.base import RepositoryBase


class Edits(RepositoryBase):
    """Checking edits against claims."""
