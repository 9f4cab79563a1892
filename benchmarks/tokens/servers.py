"""Seeing a function through an MCP server: Metes or a peer."""

import json
from collections.abc import Iterator
from typing import Any

from benchmarks.peers.base import Call, Peer, Target
from benchmarks.timing import McpClient
from benchmarks.tokens.lookups import Function, Lookup
from benchmarks.tokens.way import Exchange, compact, request, unseen


class Server:
    """Searches and gets with each tool's defaults. An ID that a reply gave needs no search."""

    def __init__(self, peer: Peer, client: McpClient) -> None:
        self.name = peer.name
        self.peer = peer
        self.client = client

    def definitions(self) -> list[str]:
        """What a model is shown of each tool that the server lists."""
        shown = ("name", "description", "inputSchema")
        return [compact({key: tool[key] for key in shown}) for tool in self.tools()]

    def tools(self) -> list[dict[str, Any]]:
        return self.client.tools()

    def in_file(self, function: Function) -> list[Exchange]:
        return [self.call(self.peer.mcp_get(_target(function)))]

    def by_name(self, function: Function) -> list[Exchange]:
        search = self.peer.mcp_search(_target(function))
        found = [self.call(Call(search.tool, search.arguments | {"query": function.name}))]
        return found + self.in_file(function) if _names(found, function) else found

    def with_callees(self, lookup: Lookup) -> list[Exchange]:
        exchanges = self.begin(lookup)
        for callee in lookup.callees:
            if unseen([callee], exchanges):
                exchanges += (self.in_file if _names(exchanges, callee) else self.by_name)(callee)
        return exchanges

    def begin(self, lookup: Lookup) -> list[Exchange]:
        """The function, and as much about its callees as the tool gives."""
        return self.in_file(lookup.function)

    def call(self, call: Call) -> Exchange:
        reply = self.client.call(call.tool, **call.arguments).text
        sources = list(_sources(json.loads(reply))) if reply.startswith("{") else [reply]
        return Exchange(request(*call), reply, sources)


class MetesServer(Server):
    def begin(self, lookup: Lookup) -> list[Exchange]:
        tool, arguments = self.peer.mcp_get(_target(lookup.function))
        return [self.call(Call(tool, arguments | {"depth": 2}))]


class CodeGraphNode(Server):
    """`codegraph_node`, which is off by default. It takes a name with or without a file."""

    def __init__(self, peer: Peer, client: McpClient) -> None:
        super().__init__(peer, client)
        self.name += ", node"

    def tools(self) -> list[dict[str, Any]]:
        return [tool for tool in super().tools() if tool["name"] == "codegraph_node"]

    def in_file(self, function: Function) -> list[Exchange]:
        return [self._node(function, file=function.path)]

    def by_name(self, function: Function) -> list[Exchange]:
        found = [self._node(function)]
        narrow = unseen([function], found) and _names(found, function)
        return found + self.in_file(function) if narrow else found

    def _node(self, function: Function, **place: str) -> Exchange:
        arguments = {"symbol": function.name, "includeCode": True, **place}
        return self.call(Call("codegraph_node", arguments))


class CodeGraphExplore(Server):
    """`codegraph_explore`, the one tool that it lists by default."""

    def __init__(self, peer: Peer, client: McpClient) -> None:
        super().__init__(peer, client)
        self.name += ", explore"

    def tools(self) -> list[dict[str, Any]]:
        return [tool for tool in super().tools() if tool["name"] == "codegraph_explore"]

    def in_file(self, function: Function) -> list[Exchange]:
        return self._explore(function.name, function.path)

    def by_name(self, function: Function) -> list[Exchange]:
        return self._explore(function.name)

    def with_callees(self, lookup: Lookup) -> list[Exchange]:
        exchanges = self.in_file(lookup.function)
        rest = [callee.name for callee in unseen(lookup.callees, exchanges)]
        return exchanges + self._explore(*rest) if rest else exchanges

    def _explore(self, *words: str) -> list[Exchange]:
        return [self.call(Call("codegraph_explore", {"query": " ".join(words)}))]


class JCodeMunchServer(Server):
    def begin(self, lookup: Lookup) -> list[Exchange]:
        tool, root = self.peer.mcp_get(_target(lookup.function))
        hierarchy = Call("get_call_hierarchy", root | {"direction": "callees", "depth": 1})
        exchanges = [self.call(hierarchy)]
        named = [lookup.function, *(one for one in lookup.callees if _names(exchanges, one))]
        ids = [self.peer.mcp_get(_target(one)).arguments["symbol_id"] for one in named]
        return [*exchanges, self.call(Call(tool, {"repo": root["repo"], "symbol_ids": ids}))]


def _target(function: Function) -> Target:
    return Target(function.path, function.name, "method" if function.container else "function")


def _names(exchanges: list[Exchange], function: Function) -> bool:
    """Whether a reply says where the function is. Some replies abbreviate its folder."""
    file_name = function.path.rpartition("/")[2]
    return any(file_name in one.reply and function.bare_name in one.reply for one in exchanges)


def _sources(reply: Any) -> Iterator[str]:
    pending = [reply]
    while pending:
        value = pending.pop()
        if isinstance(value, dict):
            if isinstance(value.get("source"), str):
                yield value["source"]
            pending += value.values()
        elif isinstance(value, list):
            pending += value
