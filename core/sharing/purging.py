"""Purging shared records: their files go, and tombstones take their place."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from contextlib import suppress

from core.commit import commit
from core.commit.tombstones import tombstone
from core.errors import BadInput
from core.reading import lookup
from core.records import Action, Event, Record
from core.resolver import seen_by
from core.sharing import links, outgoing, parsing
from core.sharing.folder import Listing
from core.sharing.intake import take_in
from core.storage import records, shared
from core.workspace import Workspace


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
        commit(ws, events=[event for event in events if event.target not in ids], deliberate=True)
        if stones:
            outgoing.publish(ws, stones)
        shared.drop_all_readings(db)
        if shared.last_seen(db, ws.project.root):
            # Last, so that if this is cut short, purging again finishes it.
            _remove_files_of_purged(ws)
    if not ids:
        return []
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


def _remove_files_of_purged(ws: Workspace) -> None:
    """Those of the records whose tombstones are here, and of their events, which quote them."""
    take_in(ws)
    known = shared.readings(ws.db, ws.view)
    readings = {path: known.get(stamp) for stamp, path in Listing(ws.project).stamps().items()}
    stones = {path: r.id for path, r in readings.items() if r and r.id and r.event}
    ids = set(stones.values())
    for path, reading in readings.items():
        about = reading and (reading.id or reading.target)
        if path not in stones and (about in ids if about else _mentions(ws, path, ids)):
            with suppress(FileNotFoundError):
                os.remove(os.path.join(ws.project.root, path))
    take_in(ws)


def _mentions(ws: Workspace, path: str, ids: Collection[str]) -> bool:
    """Whether a file that is not in use, as after a bad merge, belongs to one of these records."""
    try:
        lines = parsing.text_of(ws.project.root, path).text.lower().splitlines()
    except BadInput:
        return False
    return any(f"{field}: {id}" in lines for id in ids for field in ("id", "target"))
