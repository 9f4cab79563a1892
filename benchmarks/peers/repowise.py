"""repowise, from PyPI."""

from pathlib import Path

from benchmarks.peers.base import Call, Peer, Target, pip_tool
from benchmarks.timing import Command, McpClient

VERSION = "0.59.0"


class Repowise(Peer):
    """In its fast mode, which builds the index and no documentation."""

    name = f"repowise {VERSION}"
    settings = {"REPOWISE_TELEMETRY_DISABLED": "1", "REPOWISE_SKIP_EDITOR_SETUP": "1"}

    @classmethod
    def install(cls) -> Path:
        return pip_tool(f"repowise-{VERSION}", f"repowise=={VERSION}") / "repowise"

    def index(self) -> Command:
        return self.command("init", "--yes", "--no-prose", "--mode", "fast", "--no-editor-setup")

    def stored(self) -> Path:
        return self.tree / ".repowise"

    def cli_search(self, target: Target) -> Command:
        return self.command("search", "--mode", "symbol", target.name)

    def cli_get(self, target: Target) -> Command:
        return self.command("symbol", f"{target.path}::{target.qualified_name}")

    def serve(self) -> McpClient:
        return McpClient(self.command("mcp", self.tree))

    def mcp_search(self, target: Target) -> Call:
        return Call("search_codebase", {"query": target.name, "mode": "symbol"})

    def mcp_get(self, target: Target) -> Call:
        return Call("get_symbol", {"symbol_id": f"{target.path}::{target.qualified_name}"})
