"""Storing deliberate changes, as files when they concern the team, and taking such files back."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence

from ..model import ids
from ..model.entries import Entry, Receipt
from ..model.errors import BadInput
from ..model.guards import LEARNED
from ..model.records import Action, Event, Origin, Record
from ..store import lookup, rows, shared
from ..store.commit import Committed, commit, new_event, release_to_files
from ..store.workspace import Workspace
from ..text import redaction
from . import policy
from .folder import Listing

_COMMIT = "If its file was committed, commit the deletion too. Git history keeps the text."


def save_record(ws: Workspace, record: Record, *, to_team: bool) -> Committed:
    if not to_team:
        return commit(ws, [record], deliberate=True)
    from . import outgoing  # it loads yaml, which a private save has no use for

    if not record.dated:  # the two are read moments apart, and one line says it better
        record = record.replace(valid_from=max(record.valid_from, record.recorded_at))
    secrets: list[str] = []
    with ws.write():
        done = outgoing.publish(ws, [outgoing.record_file(ws, record, secrets)])
        save(ws, _pin_to_carry(ws, lookup.one(ws, record.id)))
    return done.replace(secrets=secrets)


def save(ws: Workspace, events: Sequence[Event]) -> Committed:
    """Store decisions. One about a record that this checkout shares is shared as well."""
    with ws.write():
        for_team = [event for event in events if concerns_team(ws, event)]
        done = commit(ws, events=[e for e in events if e not in for_team], deliberate=True)
        if for_team:
            from . import outgoing

            files = [
                outgoing.event_file(ws, event, lookup.one(ws, event.target).record, done.secrets)
                for event in for_team
            ]
            outgoing.publish(ws, files)
    return done


def concerns_team(ws: Workspace, event: Event) -> bool:
    about = filter(None, (event.target, (event.data or {}).get("other")))
    return event.action in policy.SHARED_ACTIONS and all(
        shared.is_held(ws.db, ws.view, id) for id in about
    )


def share(ws: Workspace, prefix: str) -> Receipt:
    """Give a private record to the team. It keeps its id, its history and its pin.

    A shared one that this checkout lacks, as after `git clean`, gets its file back.
    """
    from . import outgoing

    id = lookup.full_id(ws, prefix)
    with ws.write() as db:
        entry = lookup.one(ws, id)
        if shared.is_held(db, ws.view, id):
            outgoing.adopt(ws, entry.record)
            return Receipt(entry, "unchanged")
        policy.require_shareable(entry)
        secrets: list[str] = []
        record = entry.record
        if record.is_candidate:  # whoever accepted it has made it their own
            record = record.replace(
                provenance=record.provenance.replace(origin=Origin.PERSON, source=None)
            )
        file = outgoing.record_file(ws, record, secrets)
        assert file.content.record
        outgoing.adopt(ws, file.content.record)
        events = _events_to_carry(ws, entry)
        files = [outgoing.event_file(ws, event, record, secrets) for event in events]
        release_to_files(ws, events)
        # The record goes last: if the writer dies first, nothing is half shared.
        outgoing.publish(ws, [*files, file])
        save(ws, _pin_to_carry(ws, lookup.one(ws, id)))  # one that shows only now that it is here
        return Receipt(lookup.one(ws, id), "share", warnings=tuple(redaction.notice(secrets)))


def _events_to_carry(ws: Workspace, entry: Entry) -> list[Event]:
    """The private events without which teammates would see the record otherwise."""
    own = [event for event in rows.events_on(ws.db, [entry.id]) if not event.shared]
    latest = {event.action: event for event in own}
    carried = [latest[action] for action in (Action.ACCEPT, Action.CONFIRM) if action in latest]
    carried += [e for e in own if e.action is Action.GUARD and LEARNED not in (e.data or {})]
    return carried + _pin_to_carry(ws, entry)


def _pin_to_carry(ws: Workspace, entry: Entry) -> list[Event]:
    """A pin belongs to the slot, and may have been put on a version that stays private."""
    if not entry.state.pinned:
        return []
    events = lookup.events(ws, rows.ids_in_slot(ws.db, entry.record.slot))
    pins = [event for event in events if event.action is Action.PIN]
    return [] if pins[-1].shared else [new_event(ws, Action.PIN, entry.id)]


def unshare(ws: Workspace, prefix: str, *, with_history: bool = True) -> Receipt:
    """Make a shared record private. It keeps its id, its history and its pin.

    Its earlier versions go with it, or the one before would be current again for the team.
    """
    id = lookup.full_id(ws, prefix)
    with ws.write() as db:
        entry = lookup.one(ws, id)
        if not entry.is_shared:
            return Receipt(entry, "unchanged")
        if entry.status not in policy.SHAREABLE:
            raise BadInput(f"{entry.short_id} is {entry.status}. Unshare a current memory instead.")
        history = lookup.history(ws, id) if with_history else [entry]
        states = {each.id: each.state for each in history}
        going = {
            each.id: each.record
            for each in history
            if shared.is_held(db, ws.view, each.id)
            and (each.id == id or id in lookup.heirs(each.id, states))
        }
        events = [event for event in lookup.events(ws, going) if event.shared]
        commit(
            ws,
            [record.replace(revision="") for record in going.values()],
            [event.replace(id=ids.new_id(), shared=False) for event in events],
            deliberate=True,
        )
        remove_files(ws, {*going, *(event.id for event in events)})
        return Receipt(lookup.one(ws, id), "unshare", warnings=(_COMMIT,))


def remove_files(ws: Workspace, going: Collection[str]) -> None:
    """Delete the files of these records and events. Call it last in a write."""
    from . import outgoing
    from .intake import take_in

    take_in(ws)
    known = shared.readings(ws.db, ws.view)
    stamps = [stamp for stamp, read in known.items() if (read.event or read.id) in going]
    paths = Listing(ws.project).paths_of(stamps).values()
    places = [outgoing.safe_place(ws.project, path) for path in paths]
    for place in places:
        os.remove(place)
    take_in(ws)
    departed = shared.departures(ws.db, ws.view)
    shared.set_departures(ws.db, ws.view, [e for e in departed if (e.event or e.id) not in going])
