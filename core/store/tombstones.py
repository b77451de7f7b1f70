"""What a purge leaves of a record, and what it keeps out of the store afterwards.

A ledger beside the store repeats its purge events, so that a hook can honour the purges of a store
that it has not opened.
"""

from __future__ import annotations

import json
import os
from contextlib import suppress

from ..model.errors import BadInput
from ..model.records import SESSION_KINDS, Action, Kind, Origin, Provenance, Record
from ..project.files import write_atomically
from . import rows

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

    from ..model.records import Event, State
    from .database import Database
    from .hashes import Hashes


_FILE, _LINKED = "purges.jsonl", "purges.linked.jsonl"

#: In `meta`: the purged records whose files are in a folder that was away.
PUT_OFF = "purges put off"


def read_ledger(folder: str, name: str = _FILE) -> list[Event]:
    events = []
    with (
        suppress(FileNotFoundError, NotADirectoryError),
        open(os.path.join(folder, name), "rb") as lines,
    ):
        from ..model import serial

        for line in lines:
            with suppress(ValueError, TypeError, KeyError, AttributeError, BadInput):
                events.append(serial.event_from(json.loads(line)))
    return events


def outer_purges(folder: str) -> list[Event]:
    """The purges of the personal and linked memory that the store in `folder` reads."""
    try:
        return read_ledger(folder, _LINKED) + read_ledger(
            os.path.join(os.path.dirname(folder), "personal")
        )
    except OSError:  # trouble there does not keep a project from its own memory
        return []


def add_linked(folder: str, purges: Iterable[Event]) -> None:
    """Tell the store in `folder` of a link's purges. Hold its write lock."""
    known = {event.id: event for event in (*read_ledger(folder, _LINKED), *purges)}
    write_ledger(folder, known.values(), _LINKED)


def write_ledger(folder: str, purges: Iterable[Event], name: str = _FILE) -> None:
    from ..model import serial

    lines = [json.dumps(serial.to_json(event)) + "\n" for event in purges]
    write_atomically(os.path.join(folder, name), "".join(lines))


def tombstone(record: Record) -> Record:
    """Only the id, the times and the links."""
    return Record(
        record.id,
        Kind.NOTE,
        "",
        record.valid_from,
        record.recorded_at,
        Provenance(record.provenance.origin),
        dated=record.dated,
        proposed=record.proposed,
        saw=record.saw,
        supersedes=record.supersedes,
        revision=record.revision,
    )


class Tombstones:
    """The purges that a store knows of, and any that are arriving with `events`.

    Sessions repeat personal and linked memory, so those purges count too for what is overheard.
    """

    def __init__(self, db: Database, events: Iterable[Event] = ()) -> None:
        self._db = db
        self._purges = rows.events_of(db, Action.PURGE)
        self._purges += [event for event in events if event.action is Action.PURGE]
        self.ids = {event.target for event in self._purges}
        outer = outer_purges(os.path.dirname(db.path)) if db.path else []
        self._hashes = _hashes(self._purges)
        self._overheard = _hashes([*self._purges, *outer]) if outer else self._hashes
        self._ended: dict[str, list[str]] = {}

    def cover(self, text: str) -> bool:
        """Whether this very text was purged, case, spacing and punctuation aside."""
        return self._hashes is not None and self._hashes.cover(text)

    def without(self, text: str) -> str:
        """Something said, with "[purged]" where it quotes purged text; empty if that is all."""
        return text if self._overheard is None else self._overheard.without(text)

    def admit(self, record: Record) -> Record | None:
        """What may be stored of a record that arrives by itself, if anything."""
        # A corrected version rightly keeps most sentences of the purged one.
        overheard = record.provenance.origin is Origin.HOOK or record.kind in SESSION_KINDS
        # The team's files are not for one person's purge to hide.
        hashes = self._overheard if overheard and not record.shared else self._hashes
        if hashes is None:
            return record
        # Someone who saves a text again after its purge means to, in every copy of the store.
        meant = record.provenance.origin in (Origin.PERSON, Origin.AGENT)
        since = record.recorded_at if meant else None

        def cut(text: str) -> str:
            return hashes.without(text, since, parts=overheard)

        if not (text := cut(record.text)):
            return None
        triple = record.triple
        return record.replace(
            text=text,
            title=cut(record.title or "") or None,
            next=cut(record.next or "") or None,
            tags=tuple(filter(None, map(cut, record.tags))),
            triple=triple and triple.replace(object=cut(triple.object) or hashes.MARK),
        )

    def of(self, record: Record) -> Record:
        """A record's tombstone in this store. Call it before the record is blanked.

        It has no key, so it names the versions that it ended, or they would revive.
        """
        if record.id not in self._ended:
            latest = max(event.at for event in self._purges)
            self._ended |= predecessors(_states_in_any_view(self._db, record, latest))
        ended = self._ended[record.id]
        return tombstone(record).replace(
            supersedes=tuple(dict.fromkeys((*record.supersedes, *sorted(ended))))
        )


def _hashes(purges: list[Event]) -> Hashes | None:
    if not purges:  # most stores have none, and their hooks load nothing more
        return None
    from .hashes import Hashes

    return Hashes(purges)


def ended_by(db: Database, record: Record, now: int) -> list[str]:
    """The ids of the versions that a record ended, directly or through others, on any branch."""
    before = predecessors(_states_in_any_view(db, record, now))
    reached = {record.id: None}
    queue = [record.id]
    for id in queue:
        queue += (new := [other for other in before.get(id, ()) if other not in reached])
        reached |= dict.fromkeys(new)
    return queue[1:]


def predecessors(states: Mapping[str, State]) -> dict[str, list[str]]:
    """For each version, those that it ended directly."""
    before: dict[str, list[str]] = {id: [] for id in states}
    for id, state in states.items():
        for successor in state.successors:
            before.setdefault(successor, []).append(id)
    return before


def _states_in_any_view(db: Database, record: Record, now: int) -> dict[str, State]:
    from ..model.resolver import Resolution, View
    from . import states

    families = states.load(db, [record.id, *rows.ids_in_slot(db, record.slot)])
    versions = {one.version.id: one.version for family in families for one in family.revisions}
    versions[record.id] = record.version()
    events = [event for family in families for event in family.events]
    return Resolution(versions.values(), events, View(now)).states()


def count(db: Database) -> int:
    return int(db.value("SELECT count(*) FROM events WHERE action = 'purge'"))


def unscrubbed(db: Database) -> dict[str, str]:
    """The target of each purge event whose text may still be in a file."""
    return dict(
        db.rows("SELECT id, target FROM events WHERE action = 'purge' AND id NOT IN scrubbed")
    )


def mark_scrubbed(db: Database, events: Iterable[str]) -> None:
    db.run_many("INSERT OR IGNORE INTO scrubbed VALUES (?)", zip(events))
