"""Runs the clients, kills some, and prints what the checker finds."""

import argparse
import multiprocessing
import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from benchmarks import stress
from benchmarks.stress import checker, worker
from benchmarks.timing import print_table
from metes import Repository

_SERVER = Path(__file__).parents[2] / ".ci" / "postgres"
_CLONES = 4
_OPERATIONS_PER_KILL = 300
_CONTEXT = multiprocessing.get_context("spawn")


class Plan(NamedTuple):
    name: str
    operations: int
    processes: int
    transactions: bool = True
    restart: Callable[[], object] | None = None
    """Given for a database server, which also gets several clones and one wrong clock."""


class Run:
    def __init__(self, plan: Plan, folder: Path) -> None:
        self._plan = plan
        self._roots = _repositories(folder, _CLONES if plan.restart else 1)
        self._journals = folder / "journals"
        self._journals.mkdir()
        # A lock could die with the process that held it.
        self._counts = _CONTEXT.RawArray("q", plan.processes)
        self._stop = _CONTEXT.RawValue("b")
        self._kills = 0
        self._outage = (0.0, 0.0)

    def drive(self) -> None:
        plan, chance = self._plan, random.Random(0)
        clients = [self._start(slot) for slot in range(plan.processes)]
        try:
            while (done := sum(self._counts)) < plan.operations:
                time.sleep(0.02)
                if not all(client.is_alive() for client in clients):
                    raise SystemExit("A client died of its own accord.")
                if done // _OPERATIONS_PER_KILL > self._kills:
                    slot = chance.randrange(plan.processes)
                    clients[slot].kill()
                    clients[slot].join()
                    self._kills += 1
                    clients[slot] = self._start(slot)
                if plan.restart and done > plan.operations / 2 and not self._outage[1]:
                    began = time.monotonic()
                    plan.restart()
                    self._outage = began, time.monotonic()
        finally:
            self._stop.value = 1
            for client in clients:
                client.join()

    def judge(self) -> tuple[dict[str, int], dict[str, list[str]]]:
        """What was done, and what went wrong."""
        exchanges = checker.read_journals(self._journals)
        with Repository(self._roots[0]) as repository:
            stored = repository.list_claims(all=True).to_dict()["claims"]
            events = []
            while page := repository.history(events[-1].sequence if events else 0, 10_000).events:
                events += page
        codes = [answer["code"] if answer else None for _, answer in exchanges]
        done = {
            "Operations": sum(self._counts),
            "Killed": self._kills,
            "Killed mid-request": codes.count(None),
            "Grants": len(checker.grants_in(exchanges)),
            "Refusals": codes.count("claim_conflict"),
        }
        return done, checker.faults(exchanges, stored, events, self._outage)

    def _start(self, slot: int) -> multiprocessing.Process:
        name = f"{slot}.{self._kills}"
        job = worker.Job(
            name,
            self._roots[slot % len(self._roots)],
            self._journals / name,
            clock_error=3600 if self._plan.restart and slot == 0 else 0,
            transactions=self._plan.transactions,
        )
        client = _CONTEXT.Process(target=worker.work, args=(job, self._counts, slot, self._stop))
        client.start()
        return client


def _repositories(folder: Path, count: int) -> list[Path]:
    origin = folder / "clone0"
    for file in worker.FILES:
        (origin / file).parent.mkdir(parents=True, exist_ok=True)
        (origin / file).write_text(worker.SOURCE)
    commands = [["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]]
    commands += (["clone", "-q", ".", f"../clone{number}"] for number in range(1, count))
    identity = ["-c", "user.name=Stress", "-c", "user.email=stress@example.invalid"]
    for command in commands:
        subprocess.run(["git", *identity, *command], cwd=origin, check=True)
    return [folder / f"clone{number}" for number in range(count)]


@contextmanager
def _server() -> Iterator[Callable[[], object]]:
    """A server of this run's own, as `METES_STORE`. Gives the way to crash and restart it."""
    with tempfile.TemporaryDirectory() as home:
        os.environ["METES_STORE"] = (
            subprocess.check_output([_SERVER, "start", home]).decode().strip()
        )
        try:
            yield lambda: subprocess.run([_SERVER, "restart", home], check=True)
        finally:
            subprocess.run([_SERVER, "stop", home], check=True)


def _report(plans: list[Plan]) -> bool:
    """Whether each run came out as it should: clean, or with conflicts if it had no transaction."""
    rows, as_it_should = [], True
    for plan in plans:
        with tempfile.TemporaryDirectory() as folder:
            run, began = Run(plan, Path(folder)), time.monotonic()
            run.drive()
            seconds = time.monotonic() - began
            done, faults = run.judge()
        rows.append([plan.name, *done.values(), *map(len, faults.values()), f"{seconds:.0f} s"])
        if not plan.transactions:
            as_it_should &= bool(faults["Conflicting claims"])
            continue
        for kind, found in faults.items():
            if found:
                as_it_should = False
                print(f"{plan.name}: {kind}: {found[0]}", file=sys.stderr)
    print_table(["Store", *done, *faults, "Time"], rows)
    return as_it_should


def main() -> int:
    parser = argparse.ArgumentParser(
        description=stress.__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--postgres", action="store_true", help="start a server, and use it")
    parser.add_argument("--operations", type=int, default=20_000)
    parser.add_argument("--processes", type=int, default=32)
    options = parser.parse_args()
    os.environ.pop("METES_STORE", None)
    plan = Plan("SQLite", options.operations, options.processes)
    if options.postgres:
        with _server() as restart:
            return int(not _report([plan._replace(name="PostgreSQL", restart=restart)]))
    broken = Plan("SQLite, no transaction", plan.operations // 5, plan.processes, False)
    return int(not _report([plan, broken]))


if __name__ == "__main__":
    raise SystemExit(main())
