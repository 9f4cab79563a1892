"""The command line of the swarm benchmark."""

import argparse
import multiprocessing
import sys
import tempfile
import time
from pathlib import Path
from statistics import mean
from typing import NamedTuple

from benchmarks.corpus import Tree, git_copy
from benchmarks.swarm.agents import Branching, Claiming
from benchmarks.swarm.work import Task, faults, plan

TREE = Tree("pypi", "httpx", "0.28.1")
MODES = {"symbol": "Symbol claims", "file": "File claims", "git": "Git branches"}


class Outcome(NamedTuple):
    edits: int
    rate: float
    waited: float
    conflicts: int
    faults: int


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.swarm", description=__doc__)
    parser.add_argument("--mode", action="append", choices=MODES, help="default: all three")
    parser.add_argument("--agents", type=int, default=16)
    parser.add_argument("--edits", type=int, default=1000)
    parser.add_argument("--files", type=int, default=3, help="how many files are hot")
    parser.add_argument("--think", type=float, default=3, help="mean seconds from read to write")
    parser.add_argument("--seconds", type=float, help="start no edit after this long, in each mode")
    parser.add_argument("--folder", type=Path, help="a Python tree of your own")
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args()


def agent(mode, root, owner, tasks, taken, turn, ready, seconds, results) -> None:
    """Land the next free task until none is left. Always reports, so that nobody waits for it."""
    done = []
    try:
        way = (
            Branching(root, owner, turn) if mode == "git" else Claiming(root, owner, mode != "file")
        )
        ready.wait(120)
        start = time.monotonic()
        while seconds is None or time.monotonic() - start < seconds:
            with taken.get_lock():
                number, taken.value = taken.value, taken.value + 1
            if number >= len(tasks):
                break
            cost = way.land(tasks[number])
            done.append((number, time.monotonic() - start, cost))
    finally:
        results.put(done)


def swarm(mode: str, root: Path, tasks: list[Task], options: argparse.Namespace) -> Outcome:
    results = multiprocessing.Queue()
    shared = (
        multiprocessing.Value("i"),
        multiprocessing.Lock(),
        multiprocessing.Barrier(options.agents),
    )
    agents = [
        multiprocessing.Process(
            target=agent, args=(mode, root, f"agent{n}", tasks, *shared, options.seconds, results)
        )
        for n in range(options.agents)
    ]
    for process in agents:
        process.start()
    reports = [results.get() for _ in agents]
    for process in agents:
        process.join()
    if any(process.exitcode for process in agents):
        sys.exit("An agent failed.")
    done = [entry for report in reports for entry in report]
    # The rate counts only the time in which every agent had work.
    busy = min(report[-1][1] for report in reports if report)
    return Outcome(
        edits=len(done),
        rate=sum(at <= busy for _, at, _ in done) / busy,
        waited=mean(cost.waited for *_, cost in done),
        conflicts=sum(cost.conflicts for *_, cost in done),
        faults=faults(root, [tasks[number] for number, *_ in done]),
    )


def main() -> None:
    options = parse_arguments()
    tree = options.folder or TREE.fetch()
    tasks = plan(tree, options.files, options.edits, options.think, options.seed)
    outcomes = {}
    for mode in options.mode or MODES:
        with tempfile.TemporaryDirectory() as scratch:
            outcomes[mode] = swarm(mode, git_copy(tree, Path(scratch, "main")), tasks, options)
    hot = ", ".join(sorted({task.function.path for task in tasks}))
    print(f"{options.agents} agents, {options.think:g} s to think, on {hot}\n")
    print(
        "| Mode | Edits | Edits/s | Against file claims | Mean wait | Conflicts | Lost or doubled |"
    )
    print("| --- | --- | --- | --- | --- | --- | --- |")
    for mode, found in outcomes.items():
        ratio = f"{found.rate / outcomes['file'].rate:.1f}×" if "file" in outcomes else "n/a"
        print(
            f"| {MODES[mode]} | {found.edits:,} | {found.rate:.2f} | {ratio} "
            f"| {found.waited:.2f} s | {found.conflicts} | {found.faults} |"
        )
    if any(found.faults for found in outcomes.values()):
        sys.exit("Edits were lost, doubled or misplaced.")


if __name__ == "__main__":
    main()
