"""A folder of real sessions: `data/PROJECT.jsonl`, `labels.jsonl` and `repeats.jsonl`."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Row = dict[str, Any]


@dataclass(frozen=True)
class Sessions:
    #: By project, in order: `id`, `session`, `role` and `text`; for a command, `output`, `failed`.
    events: dict[str, list[Row]]
    durable: dict[str, bool]  #: by a prompt's id
    repeats: list[Row]

    @classmethod
    def read(cls, folder: Path) -> Sessions:
        return cls(
            {path.stem: rows(path) for path in sorted(folder.glob("data/*.jsonl"))},
            {row["id"]: row["durable"] for row in rows(folder / "labels.jsonl")},
            rows(folder / "repeats.jsonl"),
        )


def rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as file:
        return [json.loads(line) for line in file if line.strip()]
