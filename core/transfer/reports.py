"""What an import did, and storing its records in short transactions that show progress."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from ..model.errors import StoreError
from ..model.records import Event, Record
from ..model.resolver import families
from ..model.value import Value
from ..store.workspace import Workspace
from .rows import Skip

#: Called with how many records are done and how many there are, once that is known.
Progress = Callable[[int, int | None], None]

_PLACES_LISTED = 20

#: Records in one transaction: few enough that a hook can afford to wait for it.
_TURN = 1_000
#: Longer than a waiting writer sleeps between two tries of the lock.
_PAUSE_SECONDS = 0.025

_Turn = tuple[list[Record], list[Event]]


def silent(_done: int, _total: int | None) -> None:
    pass


class Reading(Value):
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
    readings: list[Reading] = field(default_factory=list)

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


class Found(Value):
    """A source with something for this project that has not been imported yet."""

    format: str
    path: str
    count: int  #: rows that are new or changed, or else changes of status


def take(
    ws: Workspace,
    records: list[Record],
    events: list[Event],
    store: Callable[[list[Record], list[Event]], None],
    progress: Progress,
) -> None:
    """Call `store` with each turn's share, in a transaction of its own."""
    done = 0
    for some_records, some_events in _turns(records, events):
        if done:
            time.sleep(_PAUSE_SECONDS)
        try:
            with ws.write():
                store(some_records, some_events)
        except StoreError as error:
            if not done:
                raise
            raise type(error)(
                f"{str(error).removesuffix(' Nothing was written.')} {done:,} of "
                f"{len(records):,} records were stored; importing again adds the rest."
            ) from error
        done += len(some_records)
        progress(done, len(records))


def _turns(records: list[Record], events: list[Event]) -> Iterator[_Turn]:
    """Records that affect each other arrive together, and with their events.

    So between two turns, or after an interruption, no retired value is current.
    """
    if not (records or events):
        return
    turn_of: dict[str, int] = {}
    turn = size = 0
    for family, _ in families((record.version() for record in records), events):
        if size >= _TURN:
            turn, size = turn + 1, 0
        turn_of |= {version.id: turn for version in family}
        size += len(family)
    turns: list[_Turn] = [([], []) for _ in range(turn + 1)]
    for record in records:
        turns[turn_of[record.id]][0].append(record)
    for event in events:
        turns[turn_of.get(event.target, 0)][1].append(event)
    yield from turns
