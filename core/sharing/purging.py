"""Purging shared records: their files go, and tombstones take their place."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from contextlib import suppress

from core import lookup
from core.errors import BadInput
from core.records import Action, Event, Record
from core.resolver import seen_by
from core.sharing import links, outgoing, parsing
from core.sharing.folder import Listing
from core.sharing.intake import take_in
from core.storage import records, shared
from core.workspace import Workspace
from core.writing.commit import commit
from core.writing.tombstones import tombstone


def purge(ws: Workspace, events: Sequence[Event]) -> list[str]:
    """Store purge events, sharing those of shared records. Returns what the caller should know."""
    with ws.write() as db:
        stored = records.revisions(db, (event.target for event in events)).values()
        ids = {record.id for record in stored if record.shared}
        here = {id for id in ids if shared.is_held(db, ws.view, id)}
        stones = [
            # A reason may quote the very words that are being erased.
            outgoing.event_file(ws, event.replace(reason=None), _remains(ws, event.target), [])
            for event in events
            if event.target in ids
        ]
        doomed = _files_about(ws, ids) if ids else []
        commit(ws, events=[event for event in events if event.target not in ids], deliberate=True)
        shared.drop_all_readings(db)
        if not ids:
            return []
        # Tombstones first: should this be cut short, readers are told to remove what is left.
        outgoing.publish(ws, stones)
        for path in doomed:
            with suppress(FileNotFoundError):
                os.remove(os.path.join(ws.project.root, path))
        take_in(ws)
    notices = [
        "It was shared. Commit the changes in .backstory/, and teammates' stores erase it when "
        "they pull. Git history keeps whatever was committed, so change any secret that it held."
    ]
    if ids - here or len(shared.roots(ws.db)) > 1:
        notices.append("Other branches and worktrees keep its file until they merge this one.")
    return notices


def _remains(ws: Workspace, id: str) -> Record:
    """A tombstone that goes on ending what the record ended, with no slot and no other events."""
    entry = lookup.one(ws, id)
    record = links.for_teammates(ws, entry.record)
    accepts = [event for event in lookup.events(ws, [id]) if event.action is Action.ACCEPT]
    ended = links.ended_by(ws, record) if accepts or not record.proposed else []
    saw = [*record.saw, *(seen for event in accepts for seen in seen_by(event))]
    return tombstone(record).replace(
        valid_from=entry.state.valid_from,
        proposed=record.proposed and not accepts,
        saw=tuple(dict.fromkeys(saw)),
        supersedes=tuple(dict.fromkeys([*record.supersedes, *ended])),
    )


def _files_about(ws: Workspace, ids: Collection[str]) -> list[str]:
    """The files of these records and of their events, whose names and reasons quote them."""
    take_in(ws)
    readings = shared.readings(ws.db, ws.view)
    found = []
    for stamp, path in Listing(ws.project).stamps().items():
        reading = readings.get(stamp)
        if reading and (reading.id or reading.event):
            is_tombstone = reading.id and reading.event
            about = not is_tombstone and (reading.id or reading.target) in ids
        else:
            about = _mentions(ws, path, ids)
        if about:
            found.append(path)
    return found


def _mentions(ws: Workspace, path: str, ids: Collection[str]) -> bool:
    """Whether a file that is not in use, as after a bad merge, belongs to one of these records."""
    try:
        lines = parsing.text_of(ws.project.root, path).lower().splitlines()
    except BadInput:
        return False
    return any(f"{field}: {id}" in lines for id in ids for field in ("id", "target"))
