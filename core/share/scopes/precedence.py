"""On one slot, project beats personal, and personal beats linked. The same words are given once."""

from __future__ import annotations

from itertools import chain

from ...model.records import Scope, Status
from . import cards, queries
from .outer import has_personal, personal

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ...model.entries import Entry
    from ...store.workspace import Workspace


def standing(ws: Workspace, found: Sequence[Entry]) -> list[Entry]:
    """Those of these outer entries that nothing nearer overrides, given the strongest first."""
    if not found:
        return []
    values = [cards.values_like(entry.record) for entry in found]
    taken = queries.taken(ws.db, ws.view, (e.record.slot for e in found), chain(*values))
    has_links = any(entry.scope is Scope.LINKED for entry in found)
    own = cards.of(personal(ws)).slots if has_links and has_personal(ws) else ""
    kept = []
    for entry, its_values in zip(found, values, strict=True):
        if entry.status not in (Status.CURRENT, Status.PROPOSED) or takes(
            entry.scope, [entry.record.slot], its_values, taken, own
        ):
            kept.append(entry)
    return kept


def takes(
    scope: Scope, slots: Sequence[str], values: Sequence[str], taken: set[str], personal_slots: str
) -> bool:
    """Whether these slots and values are free. If so, the values are then taken."""
    if scope is Scope.LINKED and any(f"\n{slot}\n" in personal_slots for slot in slots):
        return False
    if is_free := taken.isdisjoint(slots) and taken.isdisjoint(values):
        taken.update(values)
    return is_free
