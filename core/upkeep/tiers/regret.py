"""Regret: an evicted record was wanted after all, so it is counted and brought back."""

from __future__ import annotations

from typing import TYPE_CHECKING

from core import lookup
from core.records import Action, Status
from core.search.verdicts import STRONG
from core.writing.commit import commit
from core.writing.events import new_event

if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from core.entries import Entry
    from core.search.ranking import Ranked
    from core.storage.database import Database
    from core.workspace import Workspace


def restore(ws: Workspace, asked_for: Iterable[Entry]) -> bool:
    """Restore those that are evicted, unless a writer is in the way. True if any came back."""
    restored: list[Entry] = []

    def change(_db: Database) -> None:
        # Read again under the lock, so that two askers make one regret.
        entries = list(filter(_is_missed, lookup.by_ids(ws, ids)))
        events = [
            new_event(ws, Action.RESTORE, entry.id, "asked for again", {"regret": True})
            for entry in entries
        ]
        commit(ws, events=events)
        restored.extend(entries)

    if ids := [entry.id for entry in asked_for if _is_missed(entry)]:
        ws.write_if_free(change)
    ws.warnings += [f"{entry.short_id} had been evicted, and is restored." for entry in restored]
    return bool(restored)


def restore_answer(ws: Workspace, evicted: Sequence[Ranked], live: Sequence[Ranked]) -> bool:
    """Restore the best archived match if it would be a HIT, and a surer one than any live match."""
    bar = max((each.confidence for each in live), default=0)
    answers = [e.seq for e in evicted if e.confidence >= STRONG and e.confidence > bar]
    return restore(ws, lookup.by_seqs(ws, answers[:1]))


def _is_missed(entry: Entry) -> bool:
    """One that has been replaced since is only history."""
    return entry.status is Status.EVICTED and not entry.state.successors
