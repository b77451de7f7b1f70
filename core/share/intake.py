"""Reading the shared files that changed, and making a checkout's view hold what they say.

It all happens under the write lock, which a writer keeps from before its file appears until its
row is stored. A hook does as much as its time allows, and the next reader carries on from there.
"""

from __future__ import annotations

import os
from dataclasses import dataclass
from itertools import accumulate

from ..model.entries import Entry
from ..model.errors import BadInput
from ..model.guards import guard_data, passed_notice
from ..model.records import Action, Event
from ..store import guards, lookup, rows, shared, states
from ..store.commit import commit, new_event
from ..store.database import Database
from ..store.shared import Reading
from ..store.tombstones import Tombstones
from ..store.workspace import Workspace
from ..text.redaction import scrubbed
from . import lost, parsing, reuse, selection
from .contents import Content, Outcome, guessed, located
from .folder import Listing
from .rendering import EVENTS

#: Files, or changes to a view, between two looks at the clock; and the bytes in those files.
_BATCH, _BATCH_BYTES = 100, 100_000
#: Each batch resolves whole histories again, so with no clock to watch they are this much larger.
_UNHURRIED = 50
_PURGED = "its text has been purged, so it is not used; remove the file"
_QUOTES_PURGED = "it quotes text that has been purged; take that out of the file"
_CUT_SHORT = 'it looks cut short; restore it with git or, if it is whole, remove its "length" line'


def take_in(ws: Workspace) -> Outcome | None:
    """Catch up, or return None if a hook's time ran out first."""
    with ws.write() as db:
        for view, root in shared.roots(db).items():
            if root != ws.project.root and not os.path.isdir(root):
                shared.drop_view(db, view)
        guarded, last_seq = _guarded_slots(ws), rows.last_seq(db)
        outcome = _Intake(ws, db).run()
        _pass_guards_on(ws, guarded, last_seq)
        return outcome


class _Intake:
    def __init__(self, ws: Workspace, db: Database) -> None:
        self.ws, self.db = ws, db
        self.reserve = (ws.time_left() or 0) / 3  # for what the hook was called to do
        self.scale = _UNHURRIED if ws.time_left() is None else 1
        self.view = shared.own_view(db, ws.project.root)
        self.listing = Listing(ws.project)
        self.paths = self.listing.stamps()
        self.just_written = self.listing.just_written()
        self.tombstones = Tombstones(db)
        self.guessed: dict[str, str] = {}  #: by stamp, the encodings that were assumed
        known = shared.readings(db, self.view)
        self.readings = {
            stamp: reading
            for stamp, reading in known.items()
            if stamp in self.paths and not reading.provisional
        }
        if ws.project.checkout:
            lost.note_departures(db, self.view, known.values(), self.paths, ws.now())
        shared.drop_readings(db, self.view, known.keys() - self.readings.keys())

    def run(self) -> Outcome | None:
        shared.set_seen(self.db, self.view, None, {})
        if not self._read_changed_files():
            return None
        by_path = {self.paths[stamp]: reading for stamp, reading in self.readings.items()}
        chosen = selection.select(by_path, self.tombstones.ids)
        chosen = reuse.without_outgrown(self.db, chosen, by_path)
        if not self._hold(_changes(self.db, self.view, chosen)):
            return None
        signature = None if self.just_written else self.listing.signature()
        shared.set_seen(self.db, self.view, signature, chosen.problems)
        return Outcome(len(by_path), located(chosen.problems, self.listing))

    def _out_of_time(self) -> bool:
        left = self.ws.time_left()
        return left is not None and left <= self.reserve

    def _read_changed_files(self) -> bool:
        waiting: dict[str, Content] = {}  # their short links can be followed once all is read
        unread = self._unread()
        while unread:
            batch = unread[: _BATCH * self.scale]
            sizes = accumulate(self.listing.size(self.paths[stamp]) for stamp in batch)
            count = max(1, sum(size <= _BATCH_BYTES * self.scale for size in sizes))
            contents, unread = self._parse(unread[:count]), unread[count:]
            waiting |= {stamp: each for stamp, each in contents.items() if each.has_short_links}
            ready = {
                stamp: each.sealed() for stamp, each in contents.items() if stamp not in waiting
            }
            if self._learn_purges([each.event for each in ready.values() if each.event]):
                waiting, unread = {}, self._unread()
                continue
            self._store(ready)
            if unread and self._out_of_time():
                return False
        self._store_linked(waiting)
        return True

    def _unread(self) -> list[str]:
        """Events come first, so that a purge is known before the text that it covers."""
        stamps = self.paths.keys() - self.readings.keys()
        return sorted(stamps, key=lambda stamp: not self.paths[stamp].startswith(EVENTS))

    def _parse(self, stamps: list[str]) -> dict[str, Content]:
        contents = {}
        for stamp in stamps:
            path = self.paths[stamp]
            try:
                read = parsing.text_of(self.ws.project, path)
                contents[stamp] = self._content(path, read.text)
                if read.guessed:
                    self.guessed[stamp] = read.guessed
            except BadInput as error:
                self._remember([Reading(stamp, problem=f"skipped: {error}")])
        return contents

    def _content(self, path: str, text: str) -> Content:
        content = parsing.parse(path, text).redacted([])
        if content.event or not content.record:
            return content
        record = reuse.past_purges(self.db, path, content.record, self.tombstones.ids)
        return content.replace(record=record)

    def _learn_purges(self, events: list[Event]) -> bool:
        """Store purges that are new. Any file read before, in any checkout, may hold their text."""
        purges = [event for event in events if event.action is Action.PURGE]
        known = {event.id for event in rows.events_on(self.db, (e.target for e in purges))}
        if not (new := [event for event in purges if event.id not in known]):
            return False
        commit(self.ws, events=new)
        self.tombstones = Tombstones(self.db)
        shared.drop_all_readings(self.db)
        # A tombstone reads the same whatever is purged, and there may be thousands.
        self.readings = {stamp: r for stamp, r in self.readings.items() if r.id and r.event}
        shared.add_readings(self.db, self.view, self.readings.values())
        return True

    def _store_linked(self, waiting: dict[str, Content]) -> None:
        if not waiting:
            return
        ids = {self.paths[stamp]: each.id for stamp, each in self.readings.items() if each.id}
        ids |= {self.paths[stamp]: each.record.id for stamp, each in waiting.items() if each.record}
        linked = {stamp: selection.with_whole_links(each, ids) for stamp, each in waiting.items()}
        self._store({stamp: content.sealed() for stamp, (content, _) in linked.items()})
        self._remember(
            [
                self.readings[stamp].replace(
                    problem=self.readings[stamp].problem or problem, provisional=True
                )
                for stamp, (_, problem) in linked.items()
            ]
        )

    def _store(self, contents: dict[str, Content]) -> None:
        readings = [self._reading(stamp, each) for stamp, each in contents.items()]
        commit(
            self.ws,
            [each.record for each in contents.values() if each.record],
            [each.event for each in contents.values() if each.event],
        )
        self._remember(readings)

    def _reading(self, stamp: str, content: Content) -> Reading:
        reading = Reading(stamp)
        if record := content.record:
            # Under its own id, purged text is stored as a tombstone. Under another, not at all.
            admitted = record if record.id in self.tombstones.ids else self.tombstones.admit(record)
            if admitted is None:
                return Reading(stamp, problem=_PURGED)
            reading = Reading(stamp, record.id, record.revision, record.recorded_at)
            if admitted != record:
                reading = reading.replace(problem=_QUOTES_PURGED)
            elif content.cut_short:
                reading = reading.replace(problem=_CUT_SHORT)
            elif stamp in self.guessed:
                reading = reading.replace(problem=guessed(self.guessed[stamp]))
        if event := content.event:
            reading = reading.replace(event=event.id, target=event.target)
        return reading

    def _remember(self, readings: list[Reading]) -> None:
        for position, reading in enumerate(readings):
            if reading.problem:
                reading = reading.replace(problem=scrubbed(reading.problem, []))
            if self.paths[reading.stamp] in self.just_written:
                reading = reading.replace(provisional=True)
            self.readings[reading.stamp] = readings[position] = reading
        shared.add_readings(self.db, self.view, readings)

    def _hold(self, changes: list[_Change]) -> bool:
        size = _BATCH * self.scale
        for start in range(0, len(changes), size):
            if start and self._out_of_time():
                return False
            batch = changes[start : start + size]
            for change in batch:
                if change.event:
                    shared.hold_event(self.db, self.view, change.event, change.arrives)
                else:
                    shared.hold_record(self.db, self.view, change.id, change.revision)
            states.refresh(self.db, (change.id for change in batch), self.ws.now())
        return True


@dataclass(frozen=True)
class _Change:
    """The record `id`, or an event on it, comes into a view or leaves it."""

    id: str
    arrives: bool
    revision: str | None = None
    event: str | None = None


def _changes(db: Database, view: int, chosen: selection.Selection) -> list[_Change]:
    """Whatever retires a record comes before it and leaves after it.

    So a hook that has to stop halfway shows too little, and never a retired value.
    """
    held, events = shared.held_records(db, view), shared.held_events(db, view)
    newest_first = sorted(chosen.records.items(), key=lambda item: -item[1].recorded_at)
    leaving = sorted(held.keys() - chosen.records.keys(), key=lambda id: held[id][1])
    return [
        *(
            _Change(id, True, event=event)
            for event, id in chosen.events.items()
            if event not in events
        ),
        *(
            _Change(id, True, reading.revision)
            for id, reading in newest_first
            if id not in held or held[id][0] != reading.revision
        ),
        *(_Change(id, False) for id in leaving),
        *(
            _Change(id, False, event=event)
            for event, id in events.items()
            if event not in chosen.events
        ),
    ]


def _guarded_slots(ws: Workspace) -> list[Entry]:
    found = lookup.by_ids(ws, guards.of(ws.db, ws.view))
    return [entry for entry in found if entry.is_current and entry.guards]


def _pass_guards_on(ws: Workspace, before: list[Entry], last_seq: int) -> None:
    """Give guards to the versions that a teammate's files have put in their records' place.

    No file is written, so they hold for this person alone. `before` are the guarded records,
    and `last_seq` the latest record, as they were before the files were read.
    """
    for old in lookup.by_ids(ws, (entry.id for entry in before)):
        if not (old.state.successors and old.guards):
            continue
        states = lookup.states_at(ws, [old.id], None, None)
        later = [id for id, state in states.items() if state.valid_from >= old.state.valid_from]
        events = [e for e in lookup.events(ws, [old.id, *later]) if e.action is Action.GUARD]
        set_at = max(event.at for event in events if event.target == old.id)
        # A later version's own word on a pattern stands.
        decided = {
            p for e in events if e.target != old.id for p in (e.data or {}).get("patterns", ())
        }
        for heir in lookup.by_ids(ws, lookup.heirs(old.id, states)):
            # Looking at an old commit and coming back is no news.
            if heir.seq <= last_seq and heir.record.recorded_at > set_at:
                continue
            for guard in (each for each in old.guards if each.pattern not in decided):
                data = guard_data([guard.pattern], guard.mode, heir.anchors)
                commit(ws, events=[new_event(ws, Action.GUARD, heir.id, data=data)])
                if heir.record.text != old.record.text:
                    ws.warnings.append(passed_notice(guard, old.short_id, heir.short_id))
