"""Fixtures that run a test against both stores."""

import os
import uuid

import pytest


@pytest.fixture
def postgres_url():
    """The URL of an empty schema on the server that `METES_TEST_POSTGRES` names."""
    server = os.environ.get("METES_TEST_POSTGRES")
    if not server:
        pytest.skip("needs PostgreSQL: set METES_TEST_POSTGRES to a URL (.ci/postgres starts one)")
    import psycopg

    schema = f"test_{uuid.uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE SCHEMA {schema}")
        yield f"{server}{'&' if '?' in server else '?'}options=-csearch_path%3D{schema}"
        connection.execute(f"DROP SCHEMA {schema} CASCADE")


@pytest.fixture(params=["sqlite", "postgres"])
def store(request, monkeypatch):
    """The store's name. With PostgreSQL, a repository needs a commit or a `project`."""
    if request.param == "postgres":
        monkeypatch.setenv("METES_STORE", request.getfixturevalue("postgres_url"))
    return request.param
