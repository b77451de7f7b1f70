"""The pins and guards of records that an import replaces, moves or withdraws."""

from __future__ import annotations

from collections.abc import Sequence

from ..model.entries import Entry
from ..model.records import Action, Event, Origin, Record, Status
from ..notes import succession
from ..store import guards, lookup
from ..store.workspace import Workspace
from . import imported, returns
from .identities import lineage_of


def valued(ws: Workspace) -> list[Entry]:
    """The records that have a pin or a guard, whatever their status."""
    guarded = (id for id, its in guards.of(ws.db, ws.view).items() if its)
    return lookup.by_ids(ws, [*guarded, *imported.pinned(ws.db, ws.view)])


def pass_on(
    ws: Workspace, before: Sequence[Entry], new: Sequence[Record], events: Sequence[Event]
) -> None:
    """Call it in the write that stores these, with what was `valued` before."""
    arrived = {record.id for record in new}
    arrived.update(event.target for event in events if event.action is Action.ACCEPT)
    renewed = {id for r in new for id in r.supersedes if lineage_of(id) == lineage_of(r.id)}
    first_said = {record.text: record.id for record in new if not record.supersedes}
    for old in before:
        heirs = []
        if old.id in renewed or old.status in succession.STANDING:
            heirs = [heir for heir in _heirs(ws, old) if heir.id in arrived]
        elif old.record.text in first_said and old.id in returns.removed(ws):
            heirs = [lookup.one(ws, first_said[old.record.text])]  # it moved to another file
        for heir in heirs:
            _give(ws, old, heir)


def _heirs(ws: Workspace, old: Entry) -> list[Entry]:
    """A proposal takes over from what is in force only when it is accepted."""
    family = lookup.history(ws, old.id)
    current = lookup.heirs(old.id, {entry.id: entry.state for entry in family})
    return succession.scheduled_after(ws, lookup.one(ws, old.id)) + [
        entry
        for entry in family
        if entry.id in current
        or (
            entry.status is Status.PROPOSED
            and old.id in entry.record.supersedes
            and not old.is_current
        )
    ]


def settle_withdrawn(ws: Workspace, before: Sequence[Entry]) -> None:
    """Of what was `valued` and is now withdrawn, a copy in another file takes over."""
    for old in (entry for entry in before if entry.is_current):
        if lookup.heirs(old.id, lookup.states_at(ws, [old.id], None, None)):
            continue
        same = lookup.saying(ws, old.record.text)
        copies = [e for e in same if e.is_current and e.record.provenance.origin is Origin.IMPORT]
        if copies:
            _give(ws, old, copies[0])
        elif old.guards:
            ws.warnings.append(
                f"The guard {', '.join(map(str, old.guards))} is off, since {old.short_id} is no "
                "longer in force in the file that it came from. It returns if that rule does."
            )


def _give(ws: Workspace, old: Entry, heir: Entry) -> None:
    succession.hand_over(ws, heir.id, [old])
    ws.warnings += succession.guard_notices(lookup.one(ws, heir.id), old)
