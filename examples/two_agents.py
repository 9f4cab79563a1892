"""Two scripted agents share one file through MCP: claim, collide, propose, accept.

Run it with `python examples/two_agents.py`. It works on a temporary copy of `examples/shop`.
"""

import asyncio
import difflib
import json
import os
import shutil
import sys
import tempfile
from pathlib import Path

from mcp import Client, StdioServerParameters

CART = "shop/cart.py"
ADD = f"{CART}::Cart.add"
TOTAL = f"{CART}::Cart.total"


def server(root, *flags):
    """A connection to a `metes mcp` of its own, as each agent's client would start."""
    arguments = ["-m", "metes", "mcp", "--root", str(root), *flags]
    # Only these variables: the example must not reach a store that METES_STORE names.
    kept = {name: value for name, value in os.environ.items() if name.startswith("PYTHON")}
    return Client(StdioServerParameters(command=sys.executable, args=arguments, env=kept))


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    return json.loads(result.content[0].text)


class Agent:
    def __init__(self, name, client, root):
        self.name = name
        self.client = client
        self.root = root

    async def claim(self, symbol, reason):
        answer = await self._call("claim", action="claim", resources=[symbol], reason=reason)
        if "conflicts" in answer:
            holder = answer["conflicts"][0]
            print(f"{self.name} can't claim {symbol}: {holder['owner']} holds it")
        else:
            print(f"{self.name} claims {answer['claims'][0]['resource']} ({reason})")

    async def propose(self, old, new, summary):
        """Offer a change as a diff, and write nothing. Gives the proposal's ID."""
        before = (self.root / CART).read_text(encoding="utf-8")
        sides = (text.splitlines(keepends=True) for text in (before, before.replace(old, new)))
        patch = "".join(difflib.unified_diff(*sides, f"a/{CART}", f"b/{CART}"))
        answer = await self._call("proposal", action="propose", patch=patch, summary=summary)
        if "error" in answer:
            print(f"{self.name}'s proposal is refused: {answer['code']}")
            return None
        print(f"{self.name} proposes: {summary}")
        return answer["proposal"]["id"]

    async def finish(self):
        answer = await self._call("claim", action="release")
        print(f"{self.name} releases {len(answer['claims'])} claim")

    async def _call(self, tool, **arguments):
        return await call(self.client, tool, owner=self.name, **arguments)


async def share_a_file(root):
    # Only a server started with --reviewer offers `accept`.
    async with server(root) as one, server(root) as two, server(root, "--reviewer") as reviewer:
        alice, bob = Agent("alice", one, root), Agent("bob", two, root)

        await alice.claim(TOTAL, "never below zero")
        await bob.claim(TOTAL, "rename a parameter")
        await bob.claim(ADD, "no negative prices")

        await bob.propose("percent: int = 0", "off: int = 0", "Rename percent")
        discounted = "discount(sum(self.prices), percent)"
        proposals = [
            await alice.propose(discounted, f"max({discounted}, 0)", "Never charge below zero"),
            await bob.propose("append(price)", "append(abs(price))", "Ignore a price's sign"),
        ]

        # Both diffs were made from the same text, and apply in either order.
        for proposal_id in reversed(proposals):
            answer = await call(reviewer, "proposal", action="accept", id=proposal_id)
            print(f"{answer['proposal']['status']}: {answer['proposal']['summary']}")
        await alice.finish()
        await bob.finish()

        for symbol in (ADD, TOTAL):
            print((await call(reviewer, "get_symbol", symbol_id=symbol))["source"])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(Path(__file__).parent / "shop", Path(folder, "shop"))
        asyncio.run(share_a_file(copy))
