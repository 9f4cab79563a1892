"""Which files count."""

import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from metes.files.listing import list_files
from metes.files.patterns import Patterns
from metes.files.root import Root, find_root
from tests.support import commit_all, git, write_files


def listed(root, under=""):
    return [p for p in list_files(find_root(str(root)), under) if "/.git" not in f"/{p}"]


def empty(*paths):
    return dict.fromkeys(paths, "")


@pytest.fixture(params=["git", "no repository", "no git on the PATH"])
def root(request, tmp_path, monkeypatch):
    if request.param != "no repository":
        git(tmp_path, "init", "-q")
    if request.param == "no git on the PATH":
        monkeypatch.setenv("PATH", "")
    return tmp_path


def test_nested_ignore_files_negations_and_other_encodings(root):
    rules = {
        ".gitignore": b"# caf\xe9\r\n*.gen.py\r\n/top.py\r\nout/\r\n!out/kept.py\r\n",
        "a/.gitignore": b"\xef\xbb\xbf!own.gen.py\n",
    }
    ignored = empty("x.gen.py", "top.py", "out/kept.py", "a/x.gen.py", "a/out/y.py")
    write_files(root, rules | ignored | empty("a/own.gen.py", "a/top.py"))
    assert listed(root) == listed(root, "a") == ["a/own.gen.py", "a/top.py"]
    assert listed(root, "out") == listed(root, "top.py") == []


def test_odd_names_and_folders_with_common_names(root):
    paths = ["[id]/@x #1.ts", "a.py/MAIN.PY", "build/a.py", "env/a.py", "vendor/a.go", "日本/語.py"]
    assert listed(write_files(root, empty(*paths))) == paths
    assert listed(root, "[id]") == paths[:1]


def test_secrets_are_left_out_but_source_with_such_a_name_is_not(root):
    write_files(root, empty(".env", "id.pem", "credentials", "secrets.py"))
    assert listed(root) == ["secrets.py"]


@pytest.mark.skipif(os.name == "nt", reason="POSIX links and FIFOs")
def test_links_loops_and_devices_are_left_out(root, tmp_path_factory):
    outside = write_files(tmp_path_factory.mktemp("outside"), empty("o.py"))
    write_files(root, empty("a/real.py"))
    links = {"a/up": "..", "self.py": "self.py", "alias.py": "a/real.py", "out": outside}
    for name, target in links.items():
        (root / name).symlink_to(target)
    os.mkfifo(root / "pipe.py")
    assert listed(root) == ["a/real.py"]


@pytest.mark.skipif(os.name == "nt", reason="POSIX links")
def test_a_tracked_folder_replaced_by_a_link_is_not_followed(tmp_path):
    root = commit_all(write_files(tmp_path / "project", empty("a.py", "lib/b.py")))
    (root / "lib").rename(tmp_path / "outside")
    (root / "lib").symlink_to(tmp_path / "outside")
    assert listed(root) == ["a.py"]


def test_tracked_files_count_even_if_ignored_and_deleted_ones_do_not(tmp_path):
    commit_all(write_files(tmp_path, empty("build/a.py", "node_modules/b.js", "gone.py")))
    write_files(tmp_path, {".gitignore": "build/\n", "build/new.py": ""})
    (tmp_path / "gone.py").unlink()
    assert listed(tmp_path) == ["build/a.py", "node_modules/b.js"]


def test_without_git_dependencies_are_left_out(tmp_path):
    write_files(tmp_path, empty("a.py", "node_modules/b.js", "any/pyvenv.cfg", "any/lib/c.py"))
    assert listed(tmp_path) == ["a.py"]


@pytest.mark.parametrize("path", [None, ""])
def test_a_submodule_is_included_and_a_nested_work_tree_is_not(tmp_path, monkeypatch, path):
    library = commit_all(write_files(tmp_path / "library", {"l.py": "", ".gitignore": "*.o\n"}))
    root = commit_all(write_files(tmp_path / "project", empty("a.py")))
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", "-q", library, "deps/lib")
    git(commit_all(root), "worktree", "add", "-q", "trees/second")
    commit_all(write_files(root / "cloned", empty("c.py")))
    write_files(root, empty("deps/lib/new.py", "deps/lib/x.o"))
    if path is not None:
        monkeypatch.setenv("PATH", path)
    assert listed(root) == ["a.py", "cloned/c.py", "deps/lib/l.py", "deps/lib/new.py"]
    assert listed(root, "deps/lib/l.py") == ["deps/lib/l.py"]
    assert listed(root, "trees") == []
    assert listed(root / "trees/second") == ["a.py"]


def test_a_root_inside_a_repository_obeys_it_unless_wholly_ignored(root):
    paths = empty("service/a.py", "service/a.gen.py", "scratch/b.py", "other.py")
    write_files(root, paths | {".gitignore": "scratch/\n", "service/.gitignore": "*.gen.py\n"})
    assert listed(root / "service") == ["a.py"]
    assert listed(root / "scratch") == ["b.py"]


TREE = empty("a.py", "ab", "b/a.py", "b/ab", "b/b/a/b", "a/b/a.py", "a/a", "a/[a]", "a/b/ b ")
PIECES = ["a", "b", ".py", "/", "/", "*", "**", "?", "[a-b]", "[!a]", "\\[", "[", " ", "\\ "]
RULES = st.lists(
    st.tuples(st.sampled_from(["", "", "!"]), st.lists(st.sampled_from(PIECES), max_size=4)).map(
        lambda rule: rule[0] + "".join(rule[1])
    ),
    max_size=4,
).map("\n".join)


def test_the_rules_without_git_agree_with_git(tmp_path):
    git(write_files(tmp_path, TREE), "init", "-q")

    @settings(max_examples=200)
    @given(RULES, RULES)
    def check(outer, inner):
        write_files(tmp_path, {".gitignore": outer, "a/.gitignore": inner})
        by_git = git(tmp_path, "ls-files", "-z", "--others", "--exclude-standard").split("\0")[:-1]
        assert list_files(Root(str(tmp_path), None)) == sorted(by_git)

    check()


def test_a_pattern_with_many_wildcards_ends():
    assert not Patterns(["*a" * 40 + "b", "**/a/" * 40 + "b"]).covers("a/" * 100 + "a" * 200)
