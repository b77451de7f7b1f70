"""What a purge leaves of a record, and recognising its text when that comes round again."""

from __future__ import annotations

from core import ids
from core.records import Action, Kind, Provenance, Record, plain
from core.storage import records

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from core.records import Event
    from core.storage.database import Database


def salted_hash(text: str, salt: str | None = None) -> str:
    """An item for a purge event's "hashes"."""
    salt = salt or ids.new_id()
    return f"{salt}:{ids.derived_id(salt, plain(text))}"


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
    """The purges that a store knows of, and any that are arriving with `events`."""

    def __init__(self, db: Database, events: Iterable[Event] = ()) -> None:
        purges = records.events_of(db, Action.PURGE)
        purges += [event for event in events if event.action is Action.PURGE]
        self.ids = {event.target for event in purges}
        self._hashes = {hash for event in purges for hash in (event.data or {}).get("hashes", ())}
        self._salts = {hash.partition(":")[0] for hash in self._hashes}

    def cover(self, text: str) -> bool:
        """Whether this text was purged, case and spacing aside."""
        return any(salted_hash(text, salt) in self._hashes for salt in self._salts)
