"""A tool on its own copy of a tree, indexed once and kept."""

import shutil
from typing import TypeVar

from benchmarks.corpus import HOME, Tree, git_copy
from benchmarks.peers.base import Peer

Tool = TypeVar("Tool", bound=Peer)


def indexed(tool: type[Tool], tree: Tree) -> Tool:
    folder = HOME.resolve() / "indexes" / f"{tool.name} {tree}".replace(" ", "-")
    # An index holds absolute paths, so it is made in place and marked when whole.
    mark = folder / "indexed"
    if not mark.exists():
        shutil.rmtree(folder, ignore_errors=True)
        git_copy(tree.fetch(), folder / "tree")
    peer = tool(folder / "tree", folder / "home")
    if not mark.exists() and (index := peer.index()):
        index.run()
    mark.touch()
    return peer
