"""A monorepo, put back together from the packages that it publishes with their source."""

import json
import shutil
from pathlib import Path
from typing import NamedTuple

from benchmarks.corpus import HOME, Tree, once


class Monorepo(NamedTuple):
    scope: str
    version: str
    packages: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.scope}/* {self.version}"

    def fetch(self) -> Path:
        """A workspace as it is after a clone: nothing installed, and nothing built."""
        return once(HOME / "trees" / f"monorepo-{self.scope}-{self.version}", self._assemble)

    def _assemble(self, root: Path) -> None:
        for name in self.packages:
            published = Tree("npm", f"{self.scope}/{name}", self.version).fetch()
            shutil.copytree(published / "src", root / "packages" / name / "src")
            shutil.copy(published / "package.json", root / "packages" / name)
        (root / "package.json").write_text(json.dumps({"workspaces": ["packages/*"]}))
