"""The ledger in PostgreSQL, which shares it between machines."""

import re
from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from metes.errors import MetesError, SetupError
from metes.store.ledger.database import Access, Database, StaleConnection
from metes.store.ledger.schema import migrations, too_new
from metes.store.sqlite import WAIT_SECONDS

try:
    import psycopg
    from psycopg.conninfo import conninfo_to_dict
except ImportError:
    raise SetupError(
        "store_unavailable",
        "METES_STORE names a database, but psycopg is not installed. "
        "Install Metes with its extra, `metes[postgres]`.",
    ) from None

SCHEMA = "metes"
_MIGRATIONS = migrations(path_type='TEXT COLLATE "C"', bytes_type="BYTEA")
_DEFAULTS = {
    "application_name": "metes",
    "connect_timeout": "4",
    "keepalives_idle": "5",
    "keepalives_interval": "2",
    "keepalives_count": "3",
    "tcp_user_timeout": "10000",
}
# A client that is frozen or cut off must not keep the lock from everyone else.
_IDLE_LIMIT = f"SET LOCAL idle_in_transaction_session_timeout = '{2 * WAIT_SECONDS:.0f}s';"
# Each statement after the lock must see what the last holder committed, whatever the default is.
_BEGIN_WRITING = "BEGIN ISOLATION LEVEL READ COMMITTED;"
_BEGIN_READING = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;"


class Postgres(Database):
    failures = (psycopg.Error,)

    def __init__(self, url: str) -> None:
        super().__init__()
        try:
            self._settings: dict[str, Any] = _DEFAULTS | conninfo_to_dict(url)
        except (psycopg.Error, ValueError):
            self._settings = {}
        if not self._settings or _has_bare_password(url):
            # The driver's own message would quote the URL.
            raise SetupError(
                "store_unavailable",
                "METES_STORE is not a URL like postgresql://user:password@host:5432/database. "
                "Correct it, and percent-encode any of @ / ? % in the password.",
            )
        host, port, name = (self._settings.get(key, "") for key in ("host", "port", "dbname"))
        self._place = f"postgresql://{host}{f':{port}' if port else ''}/{name}"

    def connect(self, wait: float) -> "_Connection":
        return _Connection(self._settings, self._place)

    def explain(self, failure: Exception) -> MetesError:
        cause = str(failure).strip().partition("\n")[0]
        for secret in (self._settings.get("password"), self._settings.get("sslpassword")):
            cause = cause.replace(secret, "***") if secret else cause
        return SetupError(
            "store_unavailable",
            f"Can't use the store {self._place}: {cause.rstrip('.')}. "
            "Check the server and METES_STORE, then try again.",
        )


class _Connection:
    """Keeps no state between transactions, so a pooler may stand in front of the server."""

    def __init__(self, settings: dict[str, Any], place: str) -> None:
        self._place = place
        self._own_schema = "search_path" not in settings.get("options", "")
        settings = settings | {"client_encoding": "utf8"}
        self._postgres = psycopg.connect(**settings, autocommit=True, prepare_threshold=None)

    def begin(self, access: Access) -> float:
        try:
            found, now = self._begin(access)
            if found < len(_MIGRATIONS):
                self._migrate(access)
                found, now = self._begin(access)
        except psycopg.Error as failure:
            if self._postgres.broken:
                raise StaleConnection(str(failure)) from None
            raise
        if found > len(_MIGRATIONS):
            raise too_new(self._place, found, len(_MIGRATIONS))
        return now

    def run(self, sql: str, values: Sequence[object] = ()) -> list[tuple[Any, ...]]:
        """Several statements may come at once if they have no values. The last gives the rows."""
        if values:
            sql = sql.replace("%", "%%").replace("?", "%s")
        cursor = self._postgres.execute(sql.encode(), values or None)
        while cursor.nextset():
            pass
        return cursor.fetchall() if cursor.rownumber is not None else []

    def close(self) -> None:
        self._postgres.close()

    def _setup(self, access: Access) -> str:
        schema = f"SET LOCAL search_path = {SCHEMA};" if self._own_schema else ""
        return f"SET LOCAL lock_timeout = {access.wait * 1000:.0f}; {_IDLE_LIMIT} {schema}"

    def _begin(self, access: Access) -> tuple[int, float]:
        """The store's format and its time, from one round trip."""
        begin = _BEGIN_WRITING if access.write else _BEGIN_READING
        lock = _lock(access.project) if access.write else ""
        try:
            [(found, now)] = self.run(
                f"{begin} {self._setup(access)} {lock} "
                "SELECT version, extract(epoch FROM clock_timestamp())::float8 FROM metes_format"
            )
        except psycopg.errors.UndefinedTable:
            return 0, 0.0
        return found, now

    def _migrate(self, access: Access) -> None:
        """Racing clients take turns, and each looks again once it is its turn."""
        self.run("ROLLBACK")
        self.run(f"{_BEGIN_WRITING} {self._setup(access)} {_lock('')}")
        has_schema = self.run("SELECT 1 FROM pg_namespace WHERE nspname = ?", [SCHEMA])
        if self._own_schema and not has_schema:
            self.run(f"CREATE SCHEMA {SCHEMA}")
        self.run("CREATE TABLE IF NOT EXISTS metes_format AS SELECT 0 AS version")
        [(found,)] = self.run("SELECT version FROM metes_format")
        for version, step in enumerate(_MIGRATIONS[found:], found + 1):
            self.run(";".join([*step, f"UPDATE metes_format SET version = {version}"]))
        self.run("COMMIT")


def _lock(name: str) -> str:
    key = int.from_bytes(sha256(f"metes {name}".encode()).digest()[:7])
    return f"SELECT pg_advisory_xact_lock({key});"


def _has_bare_password(url: str) -> bool:
    """Whether part of a password would be taken for the host, and so be shown in messages."""
    address = re.sub(r"\?\w+=.*", "", url.partition("://")[2])
    user, at, _ = address.rpartition("@")
    return bool(at) and ":" in user and any(mark in user for mark in "@/")
