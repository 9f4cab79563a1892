"""Proposing, reviewing and landing patches."""

from metes.api.base import RepositoryBase


class Proposals(RepositoryBase):
    """Proposing, reviewing and landing patches."""
