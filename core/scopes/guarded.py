"""The guards that hold in a project: its own and the person's. A link's are about other code."""

from __future__ import annotations

from core.reading import lookup
from core.scopes import has_personal, personal
from core.storage import guards, scopes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from core.records.entries import Entry
    from core.records.guards import Guard
    from core.workspace import Workspace


def in_force(ws: Workspace, wanted: Callable[[Guard], bool] = bool) -> list[Entry]:
    """The current records that have a `wanted` guard, each with only those."""
    found = _in_store(ws, wanted)
    if has_personal(ws):
        with (own := personal(ws)).spared():
            theirs = _in_store(own, wanted)
            overridden = scopes.taken(ws.db, ws.view, (e.record.slot for e in theirs), ())
            found += [entry for entry in theirs if entry.record.slot not in overridden]
    return found


def _in_store(ws: Workspace, wanted: Callable[[Guard], bool]) -> list[Entry]:
    kept = {id: tuple(filter(wanted, its)) for id, its in guards.of(ws.db, ws.view).items()}
    entries = lookup.by_ids(ws, (id for id, its in kept.items() if its))
    return [entry.replace(guards=kept[entry.id]) for entry in entries if entry.is_current]
