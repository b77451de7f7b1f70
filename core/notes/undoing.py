"""Undoing a decision that has just been made, as if it had not been.

An opposite event would not do: nothing makes an accepted record a proposal again, and a version
ends the ones before it even when it is forgotten.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from ..lessons.candidates import was_dismissed
from ..model.entries import Entry, Receipt
from ..model.errors import BadInput
from ..model.records import Action, Event, Record, Status
from ..share import outgoing
from ..share.contents import Content
from ..share.publishing import remove_files, unshare
from ..store import lookup, rows, shared, states
from ..store.commit import commit, new_event, overwrite, retract
from ..store.workspace import Workspace
from . import dismissal

_UNDONE = "undone"


@dataclass(frozen=True)
class Traces:
    """What one decision stored."""

    about: str
    records: frozenset[str]
    events: frozenset[str]
    touched: frozenset[str]  #: the records that those are, or are about
    standing: frozenset[str]  #: all that bore on them afterwards


@dataclass(frozen=True)
class Unshared:
    """What the files held that unsharing deleted."""

    records: Sequence[Record]
    events: Sequence[Event]
    traces: Traces  #: its events are the private ones that took the place of those


def traced(
    ws: Workspace, decide: Callable[[], Receipt], about: str | None = None
) -> tuple[Receipt, Traces]:
    """`about` is the record that will stand once it is undone, if not the receipt's."""
    with ws.write() as db:
        start, last = ws.now(), rows.last_seq(db)
        earlier = {event.id for event in rows.events_since(db, start)}
        receipt = decide()
        made = frozenset(record.id for record in rows.after(db, last, -1).values())
        events = [event for event in rows.events_since(db, start) if event.id not in earlier]
        touched = made.union(event.target for event in events)
        event_ids = frozenset(event.id for event in events)
        about = about or receipt.entry.id
        return receipt, Traces(about, made, event_ids, touched, _standing(ws, touched))


def undo(ws: Workspace, traces: Traces) -> Receipt:
    """A version that the decision saved is kept, as a proposal that lapsed."""
    with ws.write() as db:
        events = _still_standing(ws, traces)
        made = lookup.by_ids(ws, traces.records)
        retract(ws, events)
        for entry in made:
            lapsed = entry.record.replace(proposed=True, revision="")
            if seq := rows.seq_of(db, entry.id):
                overwrite(ws, seq, lapsed)
            commit(ws, [lapsed], [new_event(ws, Action.LAPSE, entry.id, _UNDONE)], deliberate=True)
        for event in events:
            if event.action in (Action.REJECT, Action.FORGET):
                dismissal.reinstate(ws, event.target)
            elif event.action is Action.RESTORE:
                _dismiss_again(ws, event.target)
        files = [e.id for e in events if e.shared] + [e.id for e in made if e.record.shared]
        if files:
            remove_files(ws, files)
        return Receipt(lookup.one(ws, traces.about), "undo")


def undo_sharing(ws: Workspace, id: str, before: Entry) -> Receipt:
    """A candidate was accepted in being shared as `id`, and becomes a candidate again."""
    with ws.write() as db:
        unshare(ws, id, with_history=False)
        was_open = before.record.is_candidate and before.status is Status.PROPOSED
        if was_open and id == before.id and (seq := rows.seq_of(db, id)):
            overwrite(ws, seq, before.record)
            retract(ws, [e for e in rows.events_on(db, [id]) if e.action is Action.ACCEPT])
        return Receipt(lookup.one(ws, id), "unshare")


def unshared(ws: Workspace, id: str) -> tuple[Receipt, Unshared]:
    with ws.write() as db:
        versions = [entry.record for entry in lookup.history(ws, lookup.full_id(ws, id))]
        held = [record for record in versions if shared.is_held(db, ws.view, record.id)]
        before = lookup.events(ws, (record.id for record in held))
        receipt = unshare(ws, id)
        gone = [record for record in held if not shared.is_held(db, ws.view, record.id)]
        ids = frozenset(record.id for record in gone)
        copies = {event.id for event in lookup.events(ws, ids)} - {event.id for event in before}
        traces = Traces(receipt.entry.id, frozenset(), frozenset(copies), ids, _standing(ws, ids))
        return receipt, Unshared(gone, [e for e in before if e.shared and e.target in ids], traces)


def share_again(ws: Workspace, taken: Unshared) -> Receipt:
    """Every file comes back, so that git sees no change."""
    with ws.write():
        retract(ws, _still_standing(ws, taken.traces))
        by_id = {record.id: record for record in taken.records}
        files = [outgoing.record_file(ws, record, []) for record in taken.records]
        for record in taken.records:
            outgoing.adopt(ws, record)
        events = [outgoing.file_of(Content(None, e), by_id[e.target]) for e in taken.events]
        outgoing.publish(ws, [*events, *files])
        return Receipt(lookup.one(ws, taken.traces.about), "share")


def _still_standing(ws: Workspace, traces: Traces) -> list[Event]:
    """The events that a decision stored, or BadInput if more has happened since."""
    if _standing(ws, traces.touched) != traces.standing:
        raise BadInput("That memory has been changed since, so this can no longer be undone.")
    return [e for e in rows.events_on(ws.db, traces.touched) if e.id in traces.events]


def _dismiss_again(ws: Workspace, id: str) -> None:
    if was_dismissed(ws, entry := lookup.one(ws, id)):
        dismissal.withdraw(ws, entry.record)


def _standing(ws: Workspace, ids: Collection[str]) -> frozenset[str]:
    """Less what has been undone, so that decisions can be undone one after another."""
    found: set[str] = set()
    for family in states.load(ws.db, ids):
        chosen, events, _hidden = family.in_view(ws.view)
        undone = {event.target for event in events if event.reason == _UNDONE}
        found.update(f"{id} {one.version.value}" for id, one in chosen.items() if id not in undone)
        found.update(event.id for event in events if event.target not in undone)
    return frozenset(found)
