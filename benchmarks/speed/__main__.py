"""Print the table in docs/benchmarks.md. Needs uv, git, a POSIX shell and a quiet machine."""

from __future__ import annotations

import argparse
import itertools
import os
import sys
import tempfile
from pathlib import Path

from benchmarks.speed import hooks, serving, stores
from benchmarks.speed.installed import Installed


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[1_000, 10_000, 100_000])
    parser.add_argument("--rounds", type=int, default=40)
    parser.add_argument("--work", type=Path, help="keep the environments and stores here")
    parser.add_argument("--model", action="store_true", help="also embed the stores, and time that")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        installed = Installed((options.work or Path(scratch)).resolve())
        installed.install()
        os.environ.update(installed.environment)
        built = [stores.build(installed, size) for size in sorted(options.sizes)]
        table: dict[str, list[str]] = {}
        for store in built:
            for name, result in itertools.chain(
                hooks.measure(installed, store, options.rounds),
                serving.measure(installed, store, built[0], options.rounds),
                hooks.with_model(installed, store, options.rounds) if options.model else (),
            ):
                print(f"{store.size:,}: {name}: {result}", file=sys.stderr)
                table.setdefault(name, []).append(str(result))
        table["Import, µs a row"] = [f"{s.import_seconds / s.size * 1e6:.0f}" for s in built]

    print("| Median ratio |", " | ".join(f"{store.size:,}" for store in built), "|")
    print("|---|" + "--:|" * len(built))
    for name, cells in table.items():
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
