"""What an import did."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from .rows import Skip

#: Called with how many records are done and how many there are, once that is known.
Progress = Callable[[int, int | None], None]

_PLACES_LISTED = 20


def silent(_done: int, _total: int | None) -> None:
    pass


@dataclass(frozen=True)
class Contents:
    """What one source was found to hold."""

    name: str
    lineages: frozenset[str]
    missing: tuple[str, ...]  #: ids of its files' earlier sections that they no longer have
    new: int
    faulty: bool
    undone: frozenset[str]  #: lineages that it no longer has, and whose predecessors came back


@dataclass
class Report:
    dry_run: bool = False
    formats: list[str] = field(default_factory=list)
    created: int = 0
    updated: int = 0  #: rows that became a new version of one imported earlier
    unchanged: int = 0
    events: int = 0
    withdrawn: int = 0  #: imported earlier, and since deleted from the source
    skips: list[Skip] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    contents: list[Contents] = field(default_factory=list)

    def skipped_by_reason(self) -> dict[str, list[str]]:
        """Where each reason applied, faults first."""
        places = defaultdict(list)
        for skip in sorted(self.skips, key=lambda skip: not skip.fault):
            places[skip.reason].append(skip.where)
        return places

    def as_json(self) -> dict[str, Any]:
        return {
            "formats": self.formats,
            "dry_run": self.dry_run,
            "imported": self.created + self.updated,
            "created": self.created,
            "updated": self.updated,
            "unchanged": self.unchanged,
            "events": self.events,
            "withdrawn": self.withdrawn,
            "skipped": len(self.skips),
            "reasons": [
                {"reason": reason, "count": len(places), "where": places[:_PLACES_LISTED]}
                for reason, places in self.skipped_by_reason().items()
            ],
            "warnings": self.warnings,
        }


@dataclass(frozen=True)
class Found:
    """A source with something for this project that has not been imported yet."""

    format: str
    path: str
    count: int  #: rows that are new or changed, or else changes of status
