"""C#: symbols by Roslyn, the compiler's own parser."""

import hashlib
import json
import shutil
from pathlib import Path

from benchmarks.conformance.csharp.trees import SYMBOL_TREES
from benchmarks.conformance.listings import listings
from benchmarks.conformance.model import ReferenceSymbols
from benchmarks.corpus import HOME, conda_tool, once, run

__all__ = ["SYMBOL_TREES", "reference_symbols"]

_SDK = "10.0.401"
_SOURCE = Path(__file__).with_name("Symbols.cs")


def reference_symbols(root: Path, paths: list[str]) -> ReferenceSymbols:
    home = conda_tool("dotnet", f"dotnet-sdk={_SDK}") / "lib" / "dotnet"
    digest = hashlib.sha256(_SOURCE.read_bytes()).hexdigest()[:12]
    built = once(HOME / "tools" / f"csharp-symbols-{digest}", lambda to: _build(home, to))
    return listings([home / "dotnet", built / "Symbols.dll"], root, paths)


def _build(home: Path, target: Path) -> None:
    """Call the compiler directly, since a project would want packages from NuGet."""
    target.mkdir()
    roslyn = home / "sdk" / _SDK / "Roslyn" / "bincore"
    libraries = [shutil.copy(path, target) for path in roslyn.glob("Microsoft.CodeAnalysis*.dll")]
    libraries += home.glob("packs/Microsoft.NETCore.App.Ref/*/ref/*/*.dll")
    references = (f"-r:{path}" for path in libraries)
    run(home / "dotnet", roslyn / "csc.dll", f"-out:{target / 'Symbols.dll'}", *references, _SOURCE)
    options = {"framework": {"name": "Microsoft.NETCore.App", "version": "10.0.0"}}
    (target / "Symbols.runtimeconfig.json").write_text(json.dumps({"runtimeOptions": options}))
