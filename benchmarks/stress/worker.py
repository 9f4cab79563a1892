"""One client. It journals each request before making it, and each answer before acting on it."""

import json
import multiprocessing
import random
import time
from collections.abc import MutableSequence
from pathlib import Path
from typing import Any, NamedTuple

from metes import MetesError, Repository

FILES = [f"{folder}/{name}.py" for folder in ("a", "ab", "b", "c") for name in "wxyz"]
SOURCE = "".join(
    f"class {name}:\n" + "".join(f"    def m{n}(self): ...\n" for n in range(4)) for name in "ABC"
)
LEASE_SECONDS = 3.0
_TYPES = ["write"] * 6 + ["read", "read", "review", "exclusive"]
_OUTAGE_PAUSE_SECONDS = 0.2


class Job(NamedTuple):
    name: str
    """Unique to one life of one client. It seeds the client's choices."""
    root: Path
    journal: Path
    clock_error: float
    transactions: bool


def work(job: Job, counts: MutableSequence[int], slot: int, stop: Any) -> None:
    """Make requests until `stop.value` is set, counting the answers in `counts[slot]`."""
    if job.clock_error:
        true_time = time.time
        time.time = lambda: true_time() + job.clock_error
    if not job.transactions:
        _take_out_transactions()
    with Repository(job.root) as repository, job.journal.open("ab", buffering=0) as journal:
        client = _Client(job.name, repository, journal)
        while not stop.value and multiprocessing.parent_process().is_alive():
            if client.step() == "store_unavailable":
                time.sleep(_OUTAGE_PAUSE_SECONDS)
            else:
                counts[slot] += 1


def _take_out_transactions() -> None:
    from metes.store.ledger.sqlite import _Connection

    run = _Connection.run
    _Connection.run = lambda self, sql, values=(): (
        [] if sql.startswith(("BEGIN", "COMMIT", "ROLLBACK")) else run(self, sql, values)
    )


class _Client:
    """Each request for claims has an owner of its own, so that no grant is a renewal."""

    def __init__(self, name: str, repository: Repository, journal: Any) -> None:
        self._name, self._repository, self._journal = name, repository, journal
        self._random = random.Random(name)
        self._requests = 0
        self._held: dict[str, list[str]] = {}
        self._rival = ""

    def step(self) -> str:
        """Make one request, and give its error's code."""
        roll, repository = self._random.random(), self._repository
        owner = next(iter(self._held), "")
        if roll < 0.02 and self._rival:
            rival, self._rival = self._rival, ""
            return self._ask({"revoke": [rival]}, lambda: repository.revoke(rival, "stress"))
        if roll < 0.05:
            file = self._random.choice(FILES)
            return self._ask({"list": file}, lambda: repository.list_claims(file))
        if owner and roll < 0.15:
            ids = self._held[owner]
            return self._ask({"renew": ids}, lambda: repository.renew(ids, owner))
        if owner and (roll < 0.6 or len(self._held) > 1):
            ids = self._held.pop(owner)
            return self._ask({"release": ids}, lambda: repository.release(ids, owner))
        return self._claim()

    def _claim(self) -> str:
        self._requests += 1
        owner, kind = f"{self._name}-{self._requests}", self._random.choice(_TYPES)
        resources = sorted({self._resource() for _ in range(self._random.choice((1, 1, 2, 3)))})

        def claim() -> Any:
            granted = self._repository.claim(resources, owner, type=kind, ttl=LEASE_SECONDS)
            # Some are left to expire.
            if self._random.random() > 0.02:
                self._held[owner] = [one.id for one in granted.claims]
            return granted

        return self._ask({"claim": resources, "owner": owner}, claim)

    def _resource(self) -> str:
        choose = self._random.choice
        file, outer, member = choose(FILES), choose("ABC"), f"m{choose(range(4))}"
        forms = [file.partition("/")[0], file, f"{file}::{outer}", f"{file}::{outer}.{member}"]
        return self._random.choices(forms, (1, 5, 14, 80))[0]

    def _ask(self, request: dict[str, Any], call: Any) -> str:
        self._write(request)
        try:
            self._write({"code": "", **call().to_dict()})
        except MetesError as error:
            self._write({"code": error.code, "error": error.message})
            if error.code == "claim_conflict":
                self._rival = error.details["conflicts"][0].id
            return error.code
        return ""

    def _write(self, entry: dict[str, Any]) -> None:
        # The monotonic clock is one for all processes of a machine.
        self._journal.write(json.dumps({"at": time.monotonic(), **entry}).encode() + b"\n")
