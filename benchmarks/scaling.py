"""Time and memory for a file ten times as long: plain, needing repairs, and half-written."""

import tempfile
from functools import partial
from pathlib import Path
from sys import executable

from benchmarks.corpus import run
from benchmarks.timing import duration, megabytes, print_table

# For each language: its first line, a function of nine lines, and a tenth line that is plain and
# one that the grammar rejects.
_FILES = {
    "py": (
        "",
        "def f{0}(a):\n" + "    a = g(a, {0})\n" * 8,
        "def t{0}[T](): ...",
        "def t{0}[T = int](): ...",
    ),
    "go": (
        "package a",
        "func f{0}() {{\n" + "\tg(a, {0})\n" * 7 + "}}\n",
        "var v{0} = new(T)",
        "var v{0} = new(1 + 2)",
    ),
    "ts": (
        "",
        "function f{0}() {{\n" + "  g(a, {0});\n" * 7 + "}}\n",
        "interface I{0}<T> {{}}",
        "interface I{0}<in out T> {{}}",
    ),
}
_MEASURE = """
import sys, time, psutil, metes
repository = metes.Repository(sys.argv[1])
repository.repo_symbols("warm." + sys.argv[2], partial=True)
before, started = psutil.Process().memory_info().rss, time.process_time()
listing = repository.repo_symbols("a." + sys.argv[2], partial=True)
seconds = time.process_time() - started
peak = next(line for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(seconds, int(peak.split()[1]) * 1024 - before, bool(listing.partial))
"""


def _text(extension: str, variant: str, lines: int) -> str:
    first, function, plain, rejected = _FILES[extension]
    unit = function + (rejected if variant == "repairs" else plain) + "\n"
    text = first + "\n" + "".join(map(unit.format, range(lines // 10)))
    return text.replace(f"g(a, {lines // 20})", "g(a,", 1) if variant == "broken" else text


def _measure(extension: str, variant: str, lines: int) -> tuple[float, int]:
    """The least processor time of three runs, and the growth of the peak resident memory."""
    with tempfile.TemporaryDirectory() as root:
        for name, length in (("warm", 20), ("a", lines)):
            Path(root, f"{name}.{extension}").write_text(_text(extension, variant, length))
        runs = [run(executable, "-c", _MEASURE, root, extension).split() for _ in range(3)]
    if runs[0][2] != str(variant == "broken"):
        raise SystemExit(f"The {variant} .{extension} file was misjudged.")
    return min((float(seconds), int(size)) for seconds, size, _ in runs)


def main() -> None:
    rows = []
    for extension in _FILES:
        for variant in ("plain", "repairs", "broken"):
            small, large = map(partial(_measure, extension, variant), (5_000, 50_000))
            time = f"{duration(large[0])}, {large[0] / small[0]:.1f}×"
            rows.append(
                (
                    f".{extension}",
                    variant,
                    time,
                    f"{megabytes(large[1])}, {large[1] / small[1]:.1f}×",
                )
            )
    print_table(["File", "Variant", "Time at 50,000 lines", "Memory at 50,000 lines"], rows)


if __name__ == "__main__":
    main()
