"""The data folder, and scratch projects loaded from it."""

from __future__ import annotations

import json
import random
import sys
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from core.api import Memory
from core.llm import download
from core.recall.search import findings, semantics
from core.recall.search.answers import Answer, Query
from core.transfer import sources

Row = dict[str, Any]


@dataclass(frozen=True)
class Question:
    store: str
    text: str
    gold: frozenset[str] = frozenset()  #: the refs of the records that answer it


def _rows(path: Path) -> list[Row]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


class Data:
    def __init__(self, folder: Path, scratch: Path, *, vectors: bool) -> None:
        self._folder = folder
        self._scratch = scratch
        self.has_vectors = vectors
        self._open: dict[str, Memory] = {}
        self.documents: dict[str, list[Row]] = defaultdict(list)
        for path in sorted(folder.glob("*.docs.jsonl")):
            for row in _rows(path):
                self.documents[row["store"]].append(row)

    def questions(self, name: str, field: str = "q") -> list[Question]:
        rows = _rows(self._folder / f"{name}.queries.jsonl")
        return [Question(row["store"], row[field], frozenset(row["gold"])) for row in rows]

    def real_prompts(self, count: int) -> list[str]:
        """A sample from the folder's agent sessions, if it has any. None is about these stores."""
        rows = (
            row
            for path in sorted(self._folder.glob("sessions/data/*.jsonl"))
            for row in _rows(path)
        )
        typed = [row["text"] for row in rows if row["role"] == "user"]
        return random.Random(2).sample(typed, min(count, len(typed)))

    def search(self, question: Question, mode: str) -> Answer:
        query = Query(question.text, k=10, mode=mode, counts_as_use=False)
        answer = findings.search(self.memory(question.store).ws, query)
        if answer.degraded:
            sys.exit(f"The {mode} search was degraded: {answer.degraded}")
        return answer

    def memory(self, store: str) -> Memory:
        if store not in self._open:
            self._open[store] = self._load(store, self.documents[store])
        return self._open[store]

    def close(self) -> None:
        for memory in self._open.values():
            memory.close()

    def _load(self, store: str, rows: Sequence[Row]) -> Memory:
        project = self._scratch / "projects" / store
        project.mkdir(parents=True, exist_ok=True)
        memory = Memory(str(project), str(self._scratch / "home"))
        lines = "\n".join(map(json.dumps, rows))
        sources.import_path(memory.ws, f"{store}.jsonl", data=lines.encode())
        if self.has_vectors:
            download.ensure(memory.settings, memory.project.home)
            semantics.embed_pending(memory.ws, None)
        return memory
