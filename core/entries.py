"""A record as a reader meets it: with its state in this checkout, and its JSON form."""

from __future__ import annotations

from core import times
from core.records import Anchor, Event, Record, State, Status
from core.value import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from core.code.sightings import Sighting


class Entry(Value):
    seq: int  #: the row in this store, and in its indexes
    record: Record
    state: State
    short_id: str
    #: What became of the code it cites, in this checkout. Not checked once a record is over.
    sightings: tuple[Sighting, ...] = ()
    duplicates: tuple[str, ...] = ()  #: ids of current records it may repeat or contradict

    @property
    def id(self) -> str:
        return self.record.id

    @property
    def status(self) -> Status:
        return self.state.status

    @property
    def is_current(self) -> bool:
        return self.state.status is Status.CURRENT

    @property
    def purged(self) -> bool:
        return not self.record.text

    @property
    def anchors(self) -> tuple[Anchor, ...]:
        """What it cites: its record's anchors, or those of its latest `confirm`."""
        return tuple(one.anchor for one in self.sightings)

    @property
    def stale(self) -> str | None:
        """What changed in the code it cites."""
        return "; ".join(str(one) for one in self.sightings if one.stale) or None

    @property
    def flags(self) -> tuple[str, ...]:
        raised = {
            "pinned": self.state.pinned and self.is_current,
            "stale": self.stale,
            "disputed": self.state.rivals,
            "possible_duplicate": self.duplicates,
            "cycle": self.state.cyclic,
        }
        return tuple(flag for flag, is_raised in raised.items() if is_raised)

    def as_json(self) -> dict[str, Any]:
        record, state = self.record, self.state
        return {
            "id": record.id,
            "short_id": self.short_id,
            "kind": record.kind.value,
            "key": record.key,
            "ref": record.ref,
            "title": record.title,
            "text": record.text,
            "next": record.next,
            "triple": record.triple.as_dict() if record.triple else None,
            "multi": record.multi,
            "tags": list(record.tags),
            "importance": record.importance,
            "status": state.status.value,
            "flags": list(self.flags),
            "valid_from": times.iso(state.valid_from),
            "valid_to": None if state.valid_to is None else times.iso(state.valid_to),
            "recorded_at": times.iso(record.recorded_at),
            "supersedes": list(record.supersedes),
            "superseded_by": list(state.successors),
            "disputed_with": list(state.rivals),
            "duplicates": list(self.duplicates),
            "anchors": [one.place for one in self.sightings],
            "anchor_states": [one.as_json() for one in self.sightings],
            "stale": self.stale,
            "shared": record.shared,
            "purged": self.purged,
            "provenance": record.provenance.as_dict(),
        }


class Detail(Value):
    """One record in full."""

    entry: Entry
    history: tuple[Entry, ...]  #: every version it replaces or is replaced by, oldest first
    events: tuple[Event, ...]
    uses: int

    def as_json(self) -> dict[str, Any]:
        events = [
            {
                "id": event.id,
                "action": event.action.value,
                "at": times.iso(event.at),
                "origin": event.origin.value,
                "author": event.author,
                "reason": event.reason,
            }
            for event in self.events
        ]
        versions = [entry.id for entry in self.history]
        return {**self.entry.as_json(), "events": events, "versions": versions, "uses": self.uses}
