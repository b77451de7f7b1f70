"""How import, export and doctor scale: `python -m benchmarks.importing [ROWS ...]`.

Rows are about 25 words long. A tenth compete for keys, three to a key, and a tenth supersede
the row after them. Times are CPU seconds. The baseline only parses the same file and inserts
its texts into a bare FTS5 table.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import sqlite3
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

from benchmarks.speed import prose
from core.api import Memory
from core.health import doctor
from core.transfer import archive, sources


def write_rows(path: Path, count: int) -> None:
    words = prose.passage(random.Random(0), 5_000).split()
    chance = random.Random(0)
    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            row = {
                "text": " ".join(chance.choices(words, k=25)),
                "ref": number,
                "at": f"20{chance.randint(10, 25)}-{chance.randint(1, 12):02}-01",
                "key": f"key-{number // 30}" if number % 10 == 0 else None,
                "supersedes": [number + 1] if number % 10 == 5 else [],
            }
            file.write(json.dumps(row) + "\n")


def baseline(rows: Path) -> None:
    with closing(sqlite3.connect(rows.with_suffix(".db"))) as db, db:
        db.execute("CREATE VIRTUAL TABLE texts USING fts5(text, tokenize = porter)")
        lines = rows.read_text("utf-8").splitlines()
        db.executemany("INSERT INTO texts VALUES (?)", ([json.loads(n)["text"]] for n in lines))


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def measure(folder: Path, count: int) -> list[float]:
    rows, export, home = folder / "rows.jsonl", folder / "export.jsonl", str(folder / "home")
    write_rows(rows, count)
    for name in ("first", "second"):
        (folder / name).mkdir()
    with (
        Memory(str(folder / "first"), home) as first,
        Memory(str(folder / "second"), home) as other,
    ):
        return [
            seconds(lambda: baseline(rows)),
            seconds(lambda: sources.import_path(first.ws, rows)),
            seconds(lambda: sources.import_path(first.ws, rows)),
            seconds(lambda: export.write_text("\n".join(archive.lines(first.ws)), "utf-8")),
            seconds(lambda: sources.import_path(other.ws, export)),
            seconds(lambda: doctor.examine(other.ws)),
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", type=int, default=[10_000, 100_000])
    os.environ["BACKSTORY_EMBEDDER"] = "none"
    print(
        "| Rows | Baseline | Import | Import again | Export | Restore | Doctor | Import, µs a row |"
    )
    print("|--:|--:|--:|--:|--:|--:|--:|--:|")
    for count in parser.parse_args().rows:
        with tempfile.TemporaryDirectory() as folder:
            times = measure(Path(folder), count)
        cells = " | ".join(f"{each:.1f}" for each in times)
        print(f"| {count:,} | {cells} | {times[1] / count * 1e6:.0f} |", flush=True)


if __name__ == "__main__":
    main()
