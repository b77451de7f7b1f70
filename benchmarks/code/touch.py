"""What the file-touch hook costs in a store of 10,000 memories, some of them anchored.

    python -m benchmarks.code.touch SOURCE_FOLDER [--anchored 1000]

Whole hook commands take turns with a Python that imports only `sqlite3` and `json`.
"""

from __future__ import annotations

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.code.index import Tool
from core.api import Memory
from core.code.anchors.working_tree import WorkingTree
from core.model.ids import new_id
from core.model.records import Anchor, Kind, Record
from core.recall.anchored import stale
from core.store.commit import commit

MEMORIES = 10_000
_BASELINE = [sys.executable, "-I", "-c", "import sqlite3, json"]


def fill(tool: Tool, anchored: int) -> tuple[str, str]:
    """Store the memories, two to each cited file. Returns a cited and an uncited file."""
    dice, checkout = random.Random(1), WorkingTree(str(tool.root))
    read = filter(None, map(checkout.file, checkout.paths))
    files = [file for file in read if len(file.symbols) > 1]
    uncited, *cited = dice.sample(files, min(len(files), anchored // 2 + 1))
    anchors = [
        Anchor(file.path, symbol, str(file.fingerprint(symbol)))
        for file in cited
        for symbol in dice.sample(list(file.symbols), 2)
    ]
    with Memory(str(tool.root), str(tool.data)) as memory:
        now, who = memory.ws.now(), memory.ws.provenance()
        records = [
            Record(
                new_id(),
                Kind.GOTCHA,
                f"Note {new_id()}",
                now,
                now,
                who,
                anchors=tuple(anchors[n : n + 1]),
            )
            for n in range(MEMORIES)
        ]
        commit(memory.ws, records)
        stale(memory.ws)
    print(f"{MEMORIES:,} memories, {len(anchors):,} of them anchored, in {len(cited):,} files.\n")
    return cited[0].path, uncited.path


def timed(tool: Tool, command: list[str], stdin: str = "") -> tuple[float, str]:
    started = time.perf_counter()
    done = subprocess.run(
        command, input=stdin, env=tool.environment, capture_output=True, encoding="utf-8"
    )
    return time.perf_counter() - started, done.stdout


def touch(tool: Tool, path: str, *, speaks: bool) -> float:
    tool_input = {"file_path": str(tool.root / path)}
    payload = {
        "session_id": new_id() if speaks else "s",
        "cwd": str(tool.root),
        "tool_input": tool_input,
    }
    seconds, said = timed(tool, [*tool.command, "hook", "file-touch"], json.dumps(payload))
    if speaks != bool(said):
        raise SystemExit(f"Touching {path} printed {said!r}.")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("source", type=Path)
    parser.add_argument("--anchored", type=int, default=1000)
    parser.add_argument("--rounds", type=int, default=40)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        tool = Tool(
            [sys.executable, "-I", "-m", "backstory"], options.source, Path(scratch).resolve()
        )
        cited, uncited = fill(tool, options.anchored)
        for _ in range(10):  # each of a checkout's first touches takes in a batch of citations
            touch(tool, uncited, speaks=False)
        cases: dict[str, Callable[[], float]] = {
            "Baseline": lambda: timed(tool, _BASELINE)[0],
            "A file with no memories": lambda: touch(tool, uncited, speaks=False),
            "A file with two memories": lambda: touch(tool, cited, speaks=True),
        }
        rounds = [[case() for case in cases.values()] for _ in range(options.rounds)]
    columns = list(zip(*rounds, strict=True))
    print("| Touch | Median ms | Times the baseline | Of fastest runs |\n|---|--:|--:|--:|")
    for name, column in zip(cases, columns, strict=True):
        median = statistics.median(column)
        ratios = median / statistics.median(columns[0]), min(column) / min(columns[0])
        print(f"| {name} | {median * 1000:.0f} | {ratios[0]:.2f} | {ratios[1]:.2f} |")


if __name__ == "__main__":
    main()
