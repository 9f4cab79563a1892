"""One agent's way to land an edit in each mode. It reads the code, thinks, and then writes."""

import subprocess
import time
from contextlib import AbstractContextManager
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpus import run
from benchmarks.swarm.work import Task
from metes import MetesError, Repository

_PATIENCE_SECONDS = 3600
_IDENTITY = ("-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0")


class Cost(NamedTuple):
    waited: float
    """Seconds spent waiting for a claim, or for a turn to merge."""
    conflicts: int
    """How often finished work was refused, and had to be done again."""


class Claiming:
    """Claim, propose and accept, all in one work tree."""

    def __init__(self, root: Path, owner: str, by_symbol: bool) -> None:
        self._root, self._owner, self._by_symbol = root, owner, by_symbol
        self._repository = Repository(root)

    def land(self, task: Task) -> Cost:
        repository, (path, name, *_) = self._repository, task.function
        start = time.monotonic()
        resource = f"{path}::{name}" if self._by_symbol else path
        repository.claim(resource, self._owner, wait=_PATIENCE_SECONDS)
        waited, conflicts = time.monotonic() - start, 0
        while True:
            patch = task.patch((self._root / path).read_text("utf-8"))
            time.sleep(task.think)
            try:
                repository.accept(repository.propose(patch, self._owner).proposal.id)
                break
            except MetesError as error:
                if error.code != "patch_does_not_apply":
                    raise
                conflicts += 1
        repository.release(owner=self._owner)
        return Cost(waited, conflicts)


class Branching:
    """Commit on a branch in a work tree of one's own, and merge it into the main one."""

    def __init__(self, root: Path, owner: str, turn: AbstractContextManager) -> None:
        self._root, self._owner, self._turn = root, owner, turn
        self._tree = root.with_name(owner)
        with turn:
            self._main = run("git", "branch", "--show-current", cwd=root).strip()
            run("git", "worktree", "add", "-qb", owner, self._tree, cwd=root)

    def land(self, task: Task) -> Cost:
        waited, conflicts = 0.0, 0
        file = self._tree / task.function.path
        while True:
            run("git", "reset", "-q", "--hard", self._main, cwd=self._tree)
            text = task.applied(file.read_text("utf-8"))
            time.sleep(task.think)
            file.write_text(text, "utf-8")
            run("git", *_IDENTITY, "commit", "-qam", f"Edit {task.number}", cwd=self._tree)
            start = time.monotonic()
            with self._turn:
                waited += time.monotonic() - start
                merge = ["git", *_IDENTITY, "merge", "-q", "--no-edit", self._owner]
                if not subprocess.run(merge, cwd=self._root, capture_output=True).returncode:
                    return Cost(waited, conflicts)
                run("git", "merge", "--abort", cwd=self._root)
            conflicts += 1
