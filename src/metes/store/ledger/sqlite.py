"""The ledger in a SQLite file."""

import os
import sqlite3
import time
from collections.abc import Sequence
from typing import Any

from metes.errors import MetesError, SetupError
from metes.store.ledger.database import Access, Database, StaleConnection
from metes.store.ledger.schema import migrations, too_new
from metes.store.sqlite import open_versioned

_MIGRATIONS = migrations(path_type="TEXT", bytes_type="BLOB")


class Sqlite(Database):
    failures = (sqlite3.Error,)

    def __init__(self, path: str) -> None:
        super().__init__()
        self._path = path

    def connect(self, wait: float) -> "_Connection":
        return _Connection(self._path, wait)

    def explain(self, failure: Exception) -> MetesError:
        code = getattr(failure, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return SetupError(
                "store_corrupt",
                f"The store {self._path} is corrupt ({failure}), and was left as it is. "
                "Restore it, or move it away to start again with no claims.",
            )
        cause = "another process has kept it locked" if code == sqlite3.SQLITE_BUSY else failure
        return SetupError(
            "store_unavailable",
            f"Can't use the store {self._path}: {cause}. Check the disk and the permissions, "
            "or set METES_STORE to a folder that can be written.",
        )


class _Connection:
    def __init__(self, path: str, wait: float) -> None:
        self._path = path
        self._sqlite = open_versioned(path, _MIGRATIONS, wait)
        self._inode = _inode(path)

    def begin(self, access: Access) -> float:
        if _inode(self._path) != self._inode:
            raise StaleConnection("it was replaced")
        self.run(f"PRAGMA busy_timeout={access.wait * 1000:.0f}")
        self.run("BEGIN IMMEDIATE" if access.write else "BEGIN")
        [(found,)] = self.run("PRAGMA user_version")
        if found > len(_MIGRATIONS):
            raise too_new(self._path, found, len(_MIGRATIONS))
        return time.time()

    def run(self, sql: str, values: Sequence[object] = ()) -> list[tuple[Any, ...]]:
        return self._sqlite.execute(sql, values).fetchall()

    def close(self) -> None:
        self._sqlite.close()


def _inode(path: str) -> int | None:
    try:
        return os.stat(path).st_ino
    except FileNotFoundError:
        return None
