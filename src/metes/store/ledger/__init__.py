"""The ledger: claims, proposals and their history, in SQLite or PostgreSQL."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from metes.files.root import Root
from metes.store.location import store_folder, store_url

if TYPE_CHECKING:
    from metes.store.ledger.database import Database, Transaction

FILE_NAME = "claims.sqlite3"


class Ledger:
    """One repository's part of the store. Safe to share between threads."""

    def __init__(self, root: Root) -> None:
        self._root = root
        self._databases: dict[str, Database] = {}

    def exists(self) -> bool:
        """False when nothing can have been stored yet. Creates nothing."""
        return self.is_remote or _may_exist(self._place())

    @property
    def is_remote(self) -> bool:
        return store_url() is not None

    @contextmanager
    def transaction(self, *, write: bool, wait: float | None = None) -> Iterator[Transaction]:
        """Commits at the end of the block, unless it raises. One repository's writers take turns.

        `wait` shortens the wait for a lock. Failures of the store come out as `store_unavailable`,
        `store_corrupt` or `store_too_new`.
        """
        from metes.store.ledger.database import Access
        from metes.store.sqlite import WAIT_SECONDS

        database, project = self.prepare()
        access = Access(project, write, wait or WAIT_SECONDS)
        with database.transaction(access, self._root.prefix) as transaction:
            yield transaction

    def prepare(self) -> tuple[Database, str]:
        """Load the driver and find the repository's name in the store, without connecting."""
        from metes.store.ledger.project import project_key

        return self._database(), project_key(self._root)

    def close(self) -> None:
        while self._databases:
            self._databases.popitem()[1].close()

    def _place(self) -> str:
        return store_url() or os.path.join(store_folder(self._root), FILE_NAME)

    def _database(self) -> Database:
        place = self._place()
        if place not in self._databases:
            self._databases.setdefault(place, self._open(place))
        return self._databases[place]

    def _open(self, place: str) -> Database:
        if self.is_remote:
            from metes.store.ledger.postgres import Postgres

            return Postgres(place)
        from metes.store.ledger.sqlite import Sqlite

        return Sqlite(place)


def _may_exist(path: str) -> bool:
    try:
        os.stat(path)
    except OSError as error:
        return not isinstance(error, FileNotFoundError)
    return True
