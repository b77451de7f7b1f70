"""Purging shared records: their files go, and tombstones take their place."""

from __future__ import annotations

import os
import re
from collections.abc import Collection, Iterable, Sequence
from contextlib import suppress

from ..model.errors import BadInput
from ..model.ids import new_id
from ..model.records import Action, Event, Record, Scope
from ..model.resolver import seen_by
from ..project.location import Project
from ..store import lookup, meta, rows, shared
from ..store.commit import commit
from ..store.shared import Reading
from ..store.tombstones import PUT_OFF, Tombstones, tombstone
from ..store.workspace import Workspace
from . import outgoing, parsing, reuse
from .folder import Listing
from .intake import take_in
from .rendering import EVENTS

#: Of a file that was edited again and again, the latest texts that its tombstone has marks of.
_MARKED_REVISIONS = 5
_NAMED = re.compile(r"^(?:id|target): (\w+)\r?$", re.MULTILINE)


def purge(ws: Workspace, events: Sequence[Event], again: Collection[str]) -> list[str]:
    """Store purge events, sharing those of shared records. Returns what the caller should know.

    The records in `again` were purged before, which git may since have undone in this checkout.
    """
    with ws.write() as db:
        targets = {*again, *(event.target for event in events)}
        texts: dict[str, list[str]] = {}
        for record in rows.revisions(db, targets).values():
            if record.shared:
                texts.setdefault(record.id, []).append(record.text)
        here = {id for id in texts if shared.is_held(db, ws.view, id)}
        # The file of a record that is not here may be hand-written too.
        by_path = reuse.ids_from_paths(ws) | (texts.keys() - here) if texts else set()
        for_team = [
            reuse.marked(e, texts[e.target][-_MARKED_REVISIONS:]) if e.target in by_path else e
            for e in events
            if e.target in texts
        ]
        if texts and ws.project.files and not os.path.isdir(ws.project.files):
            return _put_off(ws, [*for_team, *(e for e in events if e.target not in texts)], texts)
        for_team += _undone(ws, texts.keys() & again)
        erased = _paths(ws, here.difference(again))
        stones = _tombstones(ws, for_team)
        commit(ws, events=[e for e in events if e.target not in texts], deliberate=True)
        if stones:
            outgoing.publish(ws, stones)
        shared.drop_all_readings(db)
        if shared.last_seen(db, ws.project.root):
            # Last, so that if this is cut short, purging again finishes it.
            _remove_files(ws, texts.keys(), erased)
    if not for_team:
        return []
    if ws.project.scope is Scope.PERSONAL:
        return [
            f"Commit the changes in {ws.project.files or 'personal_folder'}, and your other "
            "machines erase it when they pull. Git history keeps whatever was committed."
        ]
    notices = [
        "It was shared. Commit the changes in .backstory/, and teammates' stores erase it when "
        "they pull. Git history keeps whatever was committed, so change any secret that it held."
    ]
    if texts.keys() - here or len(shared.roots(ws.db)) > 1:
        notices.append("Other branches and worktrees keep its file until they merge this one.")
    return notices


def _put_off(ws: Workspace, events: Sequence[Event], ids: Iterable[str]) -> list[str]:
    """A tombstone would make the missing folder anew, and hide all else that it held."""
    commit(ws, events=events, deliberate=True)
    meta.put(ws.db, PUT_OFF, " ".join({*(meta.get(ws.db, PUT_OFF) or "").split(), *ids}))
    return [
        f"Its file remains in {ws.project.files}, which is not there now. Once that is back, run "
        '"backstory sync", which deletes it. Git history keeps whatever was committed.'
    ]


def finish_put_off(ws: Workspace) -> None:
    """Call it once the folder is back."""
    with ws.write() as db:
        purge(ws, [], (meta.get(db, PUT_OFF) or "").split())
        meta.put(db, PUT_OFF, None)


def remove_copies(project: Project, tombstones: Tombstones) -> bool:
    """Delete purged records' files from a folder that no store follows. True if it had any."""

    def is_purged(path: str) -> bool:
        with suppress(BadInput):
            text = parsing.text_of(project, path).text
            if named := _NAMED.findall(text.lower()):
                return not tombstones.ids.isdisjoint(named)
            record = parsing.parse(path, text).redacted([]).record
            return bool(record and tombstones.cover(record.text))
        return False

    files = (path for path in Listing(project).files if not path.startswith(f"{EVENTS}/purge-"))
    for path in (found := list(filter(is_purged, files))):
        os.remove(project.place(path))
    return bool(found)


def _undone(ws: Workspace, ids: Collection[str]) -> list[Event]:
    """A purge again, for each of these that has no tombstone file here.

    It keeps its time, or it would also cover the text as someone saved it on purpose since.
    A microsecond more gives it a file of its own, which merges with the first.
    """
    purges = [event for event in rows.events_on(ws.db, ids) if event.action is Action.PURGE]
    held = shared.held_events(ws.db, ws.view)
    done = {event.target for event in purges if event.id in held}
    latest = {event.target: event for event in purges if event.target not in done}
    return [event.replace(id=new_id(), at=event.at + 1) for event in latest.values()]


def _tombstones(ws: Workspace, purges: Sequence[Event]) -> list[outgoing.File]:
    """Each goes on ending what its record ended, with no slot and no other events."""
    if not purges:
        return []
    ids = [event.target for event in purges]
    accepted: dict[str, list[str]] = {}
    for event in lookup.events(ws, ids):
        if event.action is Action.ACCEPT:
            accepted.setdefault(event.target, []).extend(seen_by(event))
    entries = {entry.id: entry for entry in lookup.by_ids(ws, ids)}
    standing = [e.record for e in entries.values() if e.id in accepted or not e.record.proposed]
    ended = outgoing.ended_by(ws, standing)

    def remains(id: str) -> Record:
        record = entries[id].record
        return tombstone(record).replace(
            valid_from=entries[id].state.valid_from,
            proposed=record.proposed and id not in accepted,
            saw=tuple(dict.fromkeys([*record.saw, *accepted.get(id, ())])),
            supersedes=tuple(dict.fromkeys([*record.supersedes, *ended.get(id, ())])),
        )

    # A reason may quote the very words that are being erased.
    return [outgoing.event_file(ws, e.replace(reason=None), remains(e.target), []) for e in purges]


def _remove_files(ws: Workspace, ids: Collection[str], erased: Collection[str]) -> None:
    """Those of these records, and of their events, which quote them.

    A file that is only like the purged text may be somebody's new work, and stays. So one with
    no id of its own goes only if its text was `erased` just now, or is the very text purged.
    """
    take_in(ws)
    tombstones, known = Tombstones(ws.db), shared.readings(ws.db, ws.view)

    def belongs(path: str, reading: Reading) -> bool:
        if reading.event:
            return reading.target in ids and not reading.id
        if reading.id and reading.id not in ids:
            return False
        try:
            text = parsing.text_of(ws.project, path).text
            # Its lines tell even if it cannot be parsed, as after a bad merge.
            if path in erased or any(id in ids for id in _NAMED.findall(text.lower())):
                return True
            record = parsing.parse(path, text).redacted([]).record
        except BadInput:
            return False
        if not (record and reading.id):
            return False
        return record.id != parsing.id_of_path(path) or tombstones.cover(record.text)

    for stamp, path in Listing(ws.project).stamps().items():
        if belongs(path, known.get(stamp, Reading(stamp))):
            with suppress(FileNotFoundError):
                os.remove(ws.project.place(path))
    take_in(ws)


def _paths(ws: Workspace, ids: Collection[str]) -> set[str]:
    """The files that these records were last read from."""
    known = shared.readings(ws.db, ws.view)
    stamps = [stamp for stamp, reading in known.items() if reading.id in ids]
    return set(Listing(ws.project).paths_of(stamps).values())
