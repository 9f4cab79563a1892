"""Every call in the tree."""

from collections.abc import Callable, Iterator

from metes.calls.linker import Linker, calling_symbol
from metes.errors import MetesError
from metes.languages.parsing import SourceFile
from metes.languages.resolver import Definition
from metes.results.calls import CallEdge
from metes.workspace import Workspace

OnFailure = Callable[[str, MetesError], None]


def export_calls(workspace: Workspace, on_failure: OnFailure | None) -> Iterator[CallEdge]:
    """One edge for each call site and target, in the order of paths and then of the source."""
    linker = Linker(workspace)
    for path in linker.project.mentions.source_paths:
        linker.bound_memory()
        file = linker.project.file(path)
        if file and file.path == path:
            yield from _edges(linker, file)
        elif on_failure and path in linker.project.failures:
            on_failure(path, linker.project.failures[path])


def _edges(linker: Linker, file: SourceFile) -> Iterator[CallEdge]:
    path = file.path
    for site in linker.sites(file, 0, len(file.data)):
        link = linker.resolve(file, site)
        line = file.source.line_of(site.name_at)
        symbol = calling_symbol(file, site.name_at)
        caller = symbol.symbol_id(path) if symbol else path
        if not link.targets:
            yield CallEdge(
                path=path, line=line, caller=caller, callee=site.name, resolution=link.resolution
            )
        reached: dict[str, tuple[str, Definition]] = {
            target.symbol_id: (link.resolution, target) for target in link.targets
        }
        if link.resolution == "exact" and link.dispatched:
            for target in link.targets:
                for other in linker.overrides(target):
                    reached.setdefault(other.symbol_id, ("possible", other))
        for callee, (resolution, target) in reached.items():
            yield CallEdge(
                path=path,
                line=line,
                caller=caller,
                callee=callee,
                resolution=resolution,
                callee_path=target.file.path,
                callee_name=target.symbol.name,
                callee_line=target.symbol.start_line,
            )
