"""What a reader is given: a record with its state in this checkout, or the receipt of a write."""

from __future__ import annotations

import os
from enum import StrEnum

from .records import Anchor, Event, Record, Scope, State, Status
from .value import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .guards import Guard


_VERBS = {
    "created": "Saved",
    "superseded": "Saved",
    "backfilled": "Saved as history, leaving today's value alone:",
    "unchanged": "Nothing to change:",
    "accept": "Accepted",
    "reject": "Rejected",
    "pin": "Pinned",
    "unpin": "Unpinned",
    "confirm": "Confirmed",
    "done": "Closed",
    "distinct": "Marked as distinct:",
    "forget": "Forgot",
    "restore": "Restored",
    "share": "Shared",
    "guard": "Guarded",
    "unguard": "Took guards off",
    "unshare": "Made private:",
    "undo": "Undid the last change to",
    "reach": "Changed the reach of",
    "move": "Moved it. It is now",
}


class Condition(StrEnum):
    FRESH = "fresh"
    CHANGED = "changed"
    GONE = "gone"
    UNCHECKED = "unchecked"


class Sighting(Value):
    """Where an anchor's code is now (or was last), and whether it still says the same."""

    anchor: Anchor
    condition: Condition
    path: str
    symbol: str | None = None
    line: int | None = None
    #: Time ran out, so this is the last answer known and may be out of date.
    behind: bool = False

    @staticmethod
    def unchecked(anchor: Anchor) -> Sighting:
        return Sighting(anchor, Condition.UNCHECKED, anchor.path, anchor.symbol)

    @property
    def stale(self) -> bool:
        return self.condition in (Condition.CHANGED, Condition.GONE)

    @property
    def moved(self) -> bool:
        return (self.path, self.symbol) != (self.anchor.path, self.anchor.symbol)

    @property
    def place(self) -> str:
        return str(Anchor(self.path, self.symbol))

    def __str__(self) -> str:
        """Such as "cart.py::total changed, and is now at shop/cart.py::total"."""
        if self.condition is Condition.GONE:
            return f"{self.anchor} is gone"
        if self.condition is Condition.CHANGED:
            return f"{self.anchor} changed" + (
                f", and is now at {self.place}" if self.moved else ""
            )
        if self.condition is Condition.UNCHECKED:
            return f"{self.place} (not checked)"
        return f"{self.place} (moved from {self.anchor})" if self.moved else self.place

    def as_json(self) -> dict[str, Any]:
        return {
            "path": self.path,
            "symbol": self.symbol,
            "line": self.line,
            "state": self.condition.value,
            "cited": str(self.anchor),
            "inferred": self.anchor.inferred,
            "summary": str(self),
            "behind": self.behind,
        }


class Objection(Value):
    """Something that the user said later, which seems to contradict a record."""

    id: str
    at: int
    text: str
    is_reading: bool = False  #: these are a model's words for what they said


class Entry(Value):
    seq: int  #: the row in this store, and in its indexes
    record: Record
    state: State
    short_id: str
    #: What became of the code it cites, in this checkout. Not checked once a record is over.
    sightings: tuple[Sighting, ...] = ()
    duplicates: tuple[str, ...] = ()  #: ids of current records it may repeat or contradict
    objections: tuple[Objection, ...] = ()
    needed: int = 0  #: sessions in which a captured record was said, or its error was met
    guards: tuple[Guard, ...] = ()  #: they hold only while it is in force
    scope: Scope = Scope.PROJECT
    link: str | None = None  #: the checkout that a linked record comes from
    apart: str | None = None  #: names its branch, package or repository, if that is not this one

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
    def is_shared(self) -> bool:
        """With this project's team. A personal or linked record may have a file too."""
        return self.record.shared and self.scope is Scope.PROJECT

    @property
    def has_left_its_link(self) -> bool:
        return self.scope is Scope.LINKED and self.state.status is Status.ELSEWHERE

    @property
    def scope_mark(self) -> str | None:
        """What is shown with a record that is not the project's own."""
        if self.link:
            return f"linked: {os.path.basename(self.link)}"
        return None if self.scope is Scope.PROJECT else self.scope.value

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
    def score(self) -> float | None:
        """From 0 to 1, for a captured record. It rises each time that the record is needed."""
        if not self.record.is_candidate:
            return None
        return round(1 - 1 / (max(self.needed, 1) + 1), 3) if self.record.lesson else 0.1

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
        from . import dates  # no hook asks for this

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
            "valid_from": dates.iso(state.valid_from),
            "valid_to": None if state.valid_to is None else dates.iso(state.valid_to),
            "recorded_at": dates.iso(record.recorded_at),
            "supersedes": list(record.supersedes),
            "superseded_by": list(state.successors),
            "disputed_with": list(state.rivals),
            "duplicates": list(self.duplicates),
            "contradicted_by": [objection.id for objection in self.objections],
            "score": self.score,
            "reach": record.lesson and record.lesson.reach.value,
            "lesson": record.lesson and record.lesson.as_dict(),
            "quote": record.quote,
            "anchors": [one.place for one in self.sightings],
            "anchor_states": [one.as_json() for one in self.sightings],
            "stale": self.stale,
            "guards": [guard.as_dict() for guard in self.guards],
            "shared": self.is_shared,
            "scope": self.scope.value,
            "link": self.link,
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
        from . import dates

        events = [
            {
                "id": event.id,
                "action": event.action.value,
                "at": dates.iso(event.at),
                "origin": event.origin.value,
                "author": event.author,
                "reason": event.reason,
            }
            for event in self.events
        ]
        versions = [entry.id for entry in self.history]
        return {**self.entry.as_json(), "events": events, "versions": versions, "uses": self.uses}


class Receipt(Value):
    entry: Entry  #: the record as it stands afterwards
    #: For a write: created, superseded, backfilled or unchanged. Else the event's action.
    action: str
    replaced: tuple[Entry, ...] = ()
    warnings: tuple[str, ...] = ()

    def summary(self) -> str:
        """One sentence, without the warnings."""
        entry = self.entry
        replaced = ", ".join(each.short_id for each in self.replaced)
        guards = ", ".join(map(str, entry.guards))
        return (
            f"{_VERBS[self.action]} {entry.record.kind} {entry.short_id}"
            + (f" ({entry.status})" if self.action in ("unchanged", "restore") else "")
            + (" for the team" if entry.is_shared and self.action != "unchanged" else "")
            + (f" in {entry.scope} memory" if entry.scope_mark or self.action == "move" else "")
            + (f"; it superseded {replaced}." if replaced else ".")
            + (f" It stops {guards}." if guards and entry.is_current else "")
        )

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.entry.id,
            "action": self.action,
            "status": self.entry.status.value,
            "shared": self.entry.is_shared,
            "scope": self.entry.scope.value,
            "replaced": [entry.id for entry in self.replaced],
            "guards": [guard.as_dict() for guard in self.entry.guards],
            "warnings": list(self.warnings),
        }
