"""One symbol out of Django with an empty cache, against the least that Python and MCP take."""

import shutil
import tempfile
from pathlib import Path

from benchmarks.corpus import DJANGO, git_copy
from benchmarks.timing import METES, START, Command, McpClient, duration, interleaved, print_table

FILE = "django/utils/text.py"
SYMBOL = f"{FILE}::slugify"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        whole = git_copy(DJANGO.fetch(), Path(scratch, "whole"))
        Path(scratch, "one", FILE).parent.mkdir(parents=True)
        shutil.copy(whole / FILE, Path(scratch, "one", FILE))
        trees = {
            "Django": whole,
            "that file alone": git_copy(Path(scratch, "one"), whole.with_name("1")),
        }
        rows = []
        for name, tree in trees.items():
            get = Command([METES, "get", SYMBOL], tree, expect="def slugify")
            cli = interleaved({"get": get, "start": START}, 40)
            with McpClient(Command([METES, "mcp"], tree)) as client:
                call = client.timer("get_symbol", "def slugify", symbol_id=SYMBOL)
                mcp = interleaved({"get": call, "ping": client.ping}, 1000)
            for what, times, peer in (("`metes get`", cli, "start"), ("`get_symbol`", mcp, "ping")):
                ratio = f"{times['get'] / times[peer]:.2f}× {peer}"
                rows.append((what, name, duration(times["get"]), duration(times[peer]), ratio))
    print_table(["What", "Repository", "Metes", "Baseline", "Ratio"], rows)


if __name__ == "__main__":
    main()
