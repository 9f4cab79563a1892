"""Searching against its floors: a bare parse when cold, and a bare start when warm."""

import argparse
import os
import shutil
import tempfile
import time
from functools import partial
from pathlib import Path

from benchmarks.corpus import DJANGO, git_copy, run
from benchmarks.peers.targets import sample_targets
from benchmarks.timing import (
    METES,
    START,
    Command,
    bare_parse,
    duration,
    folder_bytes,
    interleaved,
    megabytes,
    print_table,
)

_QUERIES = {
    "an exact name": ("QuerySet", "query.py::QuerySet "),
    "a rare name": ("get_object_or_404", "shortcuts.py::get_object_or_404 "),
    "a common prefix": ("test", "test"),
    "words": ("user get", "::get_user "),
    "a misspelling": ("qeuryset", "query.py::QuerySet "),
}
_COPIES = (1, 3, 6)
"""Six copies of Django are three million lines."""


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.search_speed", description=__doc__)
    parser.add_argument("--large", action="store_true", help="grow a tree to 3 million lines")
    with tempfile.TemporaryDirectory() as scratch:
        (_growth if parser.parse_args().large else _targets)(Path(scratch) / "tree")


def _search(tree: Path, query: str, expect: str) -> Command:
    return Command([METES, "search", query], tree, expect=expect)


def _cold(tree: Path) -> Command:
    forget = partial(shutil.rmtree, tree / ".git" / "metes", ignore_errors=True)
    return _search(tree, *_QUERIES["an exact name"])._replace(before=forget)


def _targets(tree: Path) -> None:
    git_copy(DJANGO.fetch(), tree)
    cold = interleaved({"parse": bare_parse(tree), "First search, empty cache": _cold(tree)}, 5)

    names = [target.name for target in sample_targets(tree, 16)]
    searches = {f"Warm search: {what}": _search(tree, *asked) for what, asked in _QUERIES.items()}
    drawn = (_search(tree, name, name) for name in names)
    searches["Warm search: a function drawn at random"] = lambda: next(drawn)()
    warm = interleaved({"start": START, **searches}, len(names) - 1)

    def edit() -> None:
        with (tree / "django" / "shortcuts.py").open("a") as file:
            file.write(f"\ndef just_added_{time.time_ns()}(): ...\n")

    after = _search(tree, "just_added", "::just_added")._replace(before=edit)
    edited = interleaved({"start": START, "Search after an edit": after}, 9)
    rows = [
        *_ratios(cold, "parse", "≤ 1.5×"),
        *_ratios(warm, "start", "≤ 3×"),
        *_ratios(edited, "start", "none"),
    ]
    print(f"{DJANGO}, {os.cpu_count()} cores, medians of interleaved runs.\n")
    print_table(["What", "Time", "Floor", "Ratio", "Target"], rows)


def _ratios(times: dict[str, float], floor: str, target: str) -> list[tuple[str, ...]]:
    base = times.pop(floor)
    return [
        (what, duration(seconds), f"{floor}: {duration(base)}", f"{seconds / base:.2f}×", target)
        for what, seconds in times.items()
    ]


def _growth(tree: Path) -> None:
    rows, lines = [], 0
    for number in range(1, max(_COPIES) + 1):
        lines += _add_copy(tree / f"copy_{number}")
        if number in _COPIES:
            run("git", "init", "-q", cwd=tree)
            run("git", "add", "-A", cwd=tree)
            seconds, peak = _cold(tree).sampled()
            warm = interleaved({"warm": _cold(tree)._replace(before=None)}, 5)["warm"]
            times = map(duration, (seconds, seconds / lines * 1e6, warm))
            sizes = map(megabytes, (peak, folder_bytes(tree / ".git" / "metes")))
            rows.append([f"{lines:,}", *times, *sizes])
    print(f"Copies of the Python files of {DJANGO}, no two files alike, {os.cpu_count()} cores.\n")
    header = ["Lines", "First search", "Per million lines", "Warm search", "Peak memory", "Cache"]
    print_table(header, rows)


def _add_copy(folder: Path) -> int:
    """Each file gets a comment of its own, since equal files are parsed only once."""
    source, lines = DJANGO.fetch(), 0
    for path in source.rglob("*.py"):
        copy = folder / path.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        text = path.read_bytes() + b"# %a\n" % str(copy)
        copy.write_bytes(text)
        lines += text.count(b"\n")
    return lines


if __name__ == "__main__":
    main()
