"""Universal Ctags, from Debian. It finds symbols, and serves no source."""

import shutil
from pathlib import Path

from benchmarks.corpus import HOME, once, run
from benchmarks.peers.base import Peer, Target
from benchmarks.timing import Command


class Ctags(Peer):
    """Limited to the languages of the trees here, so that it reads no more than the others."""

    name = "Universal Ctags"

    @classmethod
    def install(cls) -> Path:
        """The system's if it has one; else Debian's package, unpacked in the scratch folder."""
        if installed := shutil.which("ctags-universal"):
            return Path(installed)
        return once(HOME / "tools" / "ctags", _unpack) / "usr/bin/ctags-universal"

    def index(self) -> Command:
        self.stored().mkdir(exist_ok=True)
        languages = "--languages=Python,JavaScript,TypeScript,Go"
        return self.command("-R", languages, "--fields=+ne", "-f", self.stored() / "tags")

    def stored(self) -> Path:
        return self.home / "ctags"

    def cli_search(self, target: Target) -> Command:
        readtags = self.program.with_name("readtags")
        return Command([readtags, "-t", self.stored() / "tags", target.name], self.tree)


def _unpack(folder: Path) -> None:
    run("apt-get", "download", "universal-ctags", cwd=folder.parent)
    run("dpkg-deb", "-x", next(folder.parent.glob("*.deb")), folder)
