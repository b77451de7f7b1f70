"""Open pairs, and the two ways to settle one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from core import lookup
from core.entries import Entry
from core.errors import BadInput
from core.records import Action
from core.sharing import publishing
from core.storage import duplicates
from core.upkeep.duplicates.likeness import Likeness
from core.value import Value
from core.writing import scrubbing
from core.writing.decisions import revise
from core.writing.drafts import Draft
from core.writing.events import new_event
from core.writing.receipts import Receipt

if TYPE_CHECKING:
    from collections.abc import Sequence

    from core.workspace import Workspace


class Pair(Value):
    newer: Entry
    older: Entry
    likeness: Likeness

    def as_json(self) -> dict[str, Any]:
        return {
            "likeness": self.likeness.value,
            "newer": self.newer.as_json(),
            "older": self.older.as_json(),
        }


def open_pairs(ws: Workspace, limit: int | None = None, *, unjudged: bool = False) -> list[Pair]:
    return loaded(ws, duplicates.open_pairs(ws.db, ws.view, limit, unjudged=unjudged))


def loaded(ws: Workspace, rows: Sequence[tuple[str, str, str]]) -> list[Pair]:
    found = {entry.id: entry for entry in lookup.by_ids(ws, (id for r in rows for id in r[:2]))}
    return [Pair(found[newer], found[older], Likeness(kind)) for newer, older, kind in rows]


def distinct(ws: Workspace, prefix: str, other: str | None, reason: str | None) -> Receipt:
    """Record that both hold. With no `other`, that settles every pair the record is in."""
    id = lookup.full_id(ws, prefix)
    named = None if other is None else lookup.one(ws, other)
    if named and named.id == id:
        raise BadInput("Those are the same memory. Name the two that differ.")
    with ws.write() as db:
        entry = lookup.one(ws, id)
        if named is None:
            others = duplicates.partners(db, ws.view, [id]).get(id, ())
        else:
            settled = duplicates.are_distinct(db, entry.record.slot, named.record.slot)
            others = () if settled else (named.id,)
        if not others:
            return Receipt(entry, "unchanged")
        events = [new_event(ws, Action.DISTINCT, id, reason, {"other": each}) for each in others]
        done = publishing.save(ws, events)
        warnings = tuple(scrubbing.notice(done.secrets))
        return Receipt(lookup.one(ws, id), Action.DISTINCT.value, warnings=warnings)


def supersede(ws: Workspace, kept: str, retired: str, *, share: bool | None = None) -> Receipt:
    """Save `kept` again, as the successor of both."""
    return revise(ws, kept, Draft(supersedes=(retired,), share=share))
