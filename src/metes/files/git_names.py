"""The names that git tracks or would offer to. A nested repository is given as `name/`."""

import os
from bisect import bisect_left
from functools import lru_cache

from metes.files.git import run_git
from metes.files.root import Root

_UNTRACKED = ("--others", "--exclude-standard")
_CHECKSUM_BYTES = 32


def git_names(root: Root, git_dir: str, under: str) -> list[str] | None:
    """Those at or below `under`; None if git fails. A name may be given twice.

    Git reads its whole index to list one folder. So a folder is listed as if nothing were tracked,
    and the tracked names are added from a copy that lasts until the index changes.
    """
    if not under:
        return _ls_files(root.path, "--stage", *_UNTRACKED)
    try:
        tracked = _tracked(root.path, _identity(os.path.join(git_dir, "index")))
    except LookupError:
        return None
    no_index = os.path.join(git_dir, "metes-no-index")
    found = _ls_files(root.path, *_UNTRACKED, "--", under, index=no_index)
    # "0" is the character after "/".
    near = tracked[bisect_left(tracked, under) : bisect_left(tracked, f"{under}0")]
    inside = [name for name in near if f"{name}/".startswith(f"{under}/")]
    return None if found is None else found + inside


@lru_cache(maxsize=8)
def _tracked(folder: str, _index_identity: object) -> list[str]:
    names = _ls_files(folder, "--stage")
    if names is None:
        raise LookupError  # A failure must not be remembered.
    return sorted(names)


def _identity(index: str) -> object:
    """Git replaces its index whole, and ends it with a checksum."""
    try:
        with open(index, "rb") as file:
            status = os.fstat(file.fileno())
            file.seek(max(0, status.st_size - _CHECKSUM_BYTES))
            return status.st_ino, status.st_mtime_ns, status.st_size, file.read()
    except OSError:
        return None


def _ls_files(folder: str, *options: str, index: str | None = None) -> list[str] | None:
    done = run_git(folder, "--literal-pathspecs", "ls-files", "-z", "-t", *options, index=index)
    if done is None or done.returncode:
        return None
    # An entry is `? name` when untracked, else `H mode object stage<tab>name`.
    return [
        entry[2:]
        if entry[0] == "?"
        else entry.partition("\t")[2] + "/" * entry.startswith("160000", 2)
        for entry in os.fsdecode(done.stdout).split("\0")[:-1]
    ]
