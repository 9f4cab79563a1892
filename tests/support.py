"""Helpers that tests share."""

import json
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from metes import MetesError

PROJECT = Path(__file__).parent.parent
METES = [sys.executable, "-m", "metes"]


def split_files(text):
    """The files of a project written as one string, each after a `# file:` or `// file:` line."""
    parts = re.split(r"(?m)^(?:#|//) file: (.+)\n", textwrap.dedent(text).lstrip("\n"))
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def write_files(root, files):
    """Write a project, given as one string or as a mapping from paths to text or bytes."""
    for name, content in (split_files(files) if isinstance(files, str) else files).items():
        path = Path(root, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return Path(root)


def git(root, *arguments):
    done = subprocess.run(["git", *map(str, arguments)], cwd=root, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def commit_all(root):
    """Make `root` a git repository if it isn't one, and commit everything in it."""
    git(root, "init", "-q", "-b", "main")
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Snapshot", "--allow-empty", "--no-verify")
    return root


def metes(root, *arguments, **options):
    """Run the real CLI in `root`."""
    command = [*METES, *map(str, arguments)]
    return subprocess.run(command, cwd=root, capture_output=True, encoding="utf-8", **options)


def metes_json(root, *arguments, status=0, **options):
    """Run the real CLI with `--json`, check its exit status, and return the document."""
    done = metes(root, *arguments, "--json", **options)
    assert done.returncode == status, done.stdout + done.stderr
    return json.loads(done.stdout)


def program(*names):
    """The path of the first of these programs that is installed. Without one, the test skips."""
    return next(filter(None, map(shutil.which, names)), None) or pytest.skip(f"needs {names[0]}")


def refusal(code, call, *arguments, **options):
    """The error that the call must raise, with this code."""
    with pytest.raises(MetesError) as raised:
        call(*arguments, **options)
    assert raised.value.code == code, raised.value.message
    return raised.value


def unnumbered(source):
    """The text of numbered lines, by their numbers."""
    rows = (row.partition("\t") for row in source.split("\n"))
    return {int(number): text for number, _, text in rows}
