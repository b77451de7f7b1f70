"""What a search is asked, and what it answers."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from ...model.entries import Entry
from ...model.records import Kind

MAX_RESULTS = 1_000


class Mode(StrEnum):
    KEYWORD = "keyword"
    SEMANTIC = "semantic"
    HYBRID = "hybrid"


class Verdict(StrEnum):
    HIT = "HIT"  #: a current, deliberate memory is on the subject; it may still not hold the answer
    WEAK = "WEAK"
    MISS = "MISS"


@dataclass(frozen=True)
class Query:
    text: str
    k: int = 8
    kind: Kind | None = None
    mode: str | None = None  #: None takes the best there is
    as_of: int | None = None
    known_at: int | None = None
    include_all: bool = False  #: also show what is not current
    counts_as_use: bool = True


@dataclass(frozen=True)
class Hit:
    entry: Entry
    score: float  #: from 0 to 1, comparable within one answer
    passage: str  #: the text, cut to the part that matches when it is long
    via: Entry | None = None  #: the superseded record that matched in its place
    strong: bool = False  #: enough for a HIT

    def as_json(self) -> dict[str, Any]:
        return {
            **self.entry.as_json(),
            "score": round(self.score, 4),
            "passage": self.passage,
            "via": self.via.id if self.via else None,
            "strong": self.strong,
        }


@dataclass(frozen=True)
class Answer:
    mode: Mode
    verdict: Verdict
    hits: tuple[Hit, ...]
    degraded: str | None = None  #: why less served it than was asked for or set up
    warnings: tuple[str, ...] = ()
    archived: tuple[Entry, ...] = ()  #: evicted, and a better answer than any of the hits
    provider: str | None = None  #: the outside index that had a part in it

    @property
    def served_by(self) -> str:
        return f"{self.mode} + {self.provider}" if self.provider else self.mode

    def as_json(self) -> dict[str, Any]:
        return {
            "mode": self.mode.value,
            "provider": self.provider,
            "verdict": self.verdict.value,
            "degraded": self.degraded,
            "warnings": list(self.warnings),
            "results": [hit.as_json() for hit in self.hits],
        }
