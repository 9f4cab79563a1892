"""Fuzz one parser with atheris. Inputs that crash or hang are saved in the benchmarks' folder."""

import argparse
import sys
from contextlib import suppress

import atheris

from benchmarks.corpus import HOME


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fuzz", description=__doc__)
    parser.add_argument("target", choices=("ids", "refs", "decoding", "repairs", "patches"))
    parser.add_argument("--seconds", type=int, default=600)
    options = parser.parse_args()
    with atheris.instrument_imports(include=["metes"]):
        from benchmarks.fuzz.targets import targets
        from metes import MetesError

        target = targets()[options.target]

        def run(data: bytes) -> None:
            with suppress(MetesError):
                target.check(data)

        # Metes imports lazily, and only what is imported in here is instrumented.
        for seed in target.seeds:
            run(seed)
            run(seed[: len(seed) // 2])

    corpus = HOME / "fuzz" / options.target
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(target.seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    flags = [f"-max_total_time={options.seconds}", "-timeout=30", f"-artifact_prefix={corpus}-"]
    atheris.Setup([sys.argv[0], str(corpus), *flags], run)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
