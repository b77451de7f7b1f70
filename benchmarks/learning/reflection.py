"""Reflection in a replay: its requests go out to a file, and a model's answers come back in one."""

from __future__ import annotations

import json
from collections import Counter
from dataclasses import dataclass, field

from benchmarks.learning.data import Row
from core.memory import Memory


@dataclass
class Exchange:
    """Ids derive from the words that were said, so they are the same in every replay."""

    answers: dict[str, Row] = field(default_factory=dict)
    requests: dict[str, Row] = field(default_factory=dict)
    counts: Counter[str] = field(default_factory=Counter)

    def after_session(self, memory: Memory, project: str) -> None:
        for request in memory.reflection.requests():
            id = f"{project}/{request['id']}"
            is_new = id not in self.requests
            self.requests.setdefault(id, {**request, "id": id})
            if is_new and (answer := self.answers.get(id)):
                outcome = memory.reflection.apply(json.dumps({**answer, "id": request["id"]}))
                kept, dropped = len(outcome.lessons), outcome.dropped.total()
                self.counts.update(answered=outcome.answered, kept=kept, dropped=dropped)

    def report(self) -> str:
        return (
            f"Reflection: {self.counts['answered']} of {len(self.requests)} requests answered, "
            f"{self.counts['kept']} lessons kept, {self.counts['dropped']} dropped"
        )
