"""What follows from asking for a record: it counts as used, and comes back if it was evicted."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ..model.entries import Detail, Entry
from ..model.records import Action, Status
from ..share.scopes.outer import holder
from ..store import lookup, usage
from ..store.commit import commit, new_event
from ..store.database import Database
from ..store.workspace import Workspace


def get(ws: Workspace, ids: Sequence[str]) -> tuple[list[Detail], list[str]]:
    """Records that were asked for, and a message for each id that names none."""

    def used(id: str) -> Detail:
        found = lookup.detail(there := holder(ws, id), id)
        if restore(there, [found.entry]):
            found = lookup.detail(there, found.entry.id)
        count_use(there, [found.entry])
        return found

    return lookup.fetch(ids, used)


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


def _is_missed(entry: Entry) -> bool:
    """One that has been replaced since is only history."""
    return entry.status is Status.EVICTED and not entry.state.successors


def count_use(ws: Workspace, used: Iterable[Entry]) -> None:
    """Note that these were asked for. Injecting a record, or looking at it, is not using it."""
    if slots := [entry.record.slot for entry in used]:
        ws.write_if_free(lambda db: usage.count_use(db, slots, ws.now()))
