"""The guards that hold in a project: its own and the person's, but not a linked project's."""

from __future__ import annotations

from ..model.records import Status
from ..share.scopes import outer, queries
from ..store import guards, lookup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..model.entries import Entry
    from ..model.guards import Guard
    from ..store.workspace import Workspace


def in_force(ws: Workspace, wanted: Callable[[Guard], bool] = bool) -> list[Entry]:
    """The records in force that have a `wanted` guard, each with only those."""
    found = _in_store(ws, wanted)
    if outer.has_personal(ws):
        with (own := outer.personal(ws)).spared():
            theirs = _in_store(own, wanted)
            overridden = queries.taken(ws.db, ws.view, (e.record.slot for e in theirs), ())
            found += [entry for entry in theirs if entry.record.slot not in overridden]
    return found


def _in_store(ws: Workspace, wanted: Callable[[Guard], bool]) -> list[Entry]:
    kept = {id: tuple(filter(wanted, its)) for id, its in guards.of(ws.db, ws.view).items()}
    entries = lookup.by_ids(ws, (id for id, its in kept.items() if its))
    holding = (entry.replace(guards=_holding(entry, kept[entry.id])) for entry in entries)
    return [entry for entry in holding if entry.guards]


def _holding(entry: Entry, its: tuple[Guard, ...]) -> tuple[Guard, ...]:
    """A lesson is given although nobody has accepted it, and so its own guard holds."""
    is_given = entry.status is Status.PROPOSED and entry.record.is_candidate
    return tuple(guard for guard in its if entry.is_current or (is_given and guard.learned))


def newly_learned(ws: Workspace) -> list[Entry]:
    """The lessons that have gained a guard since this was last asked."""
    if not (ws.project.has_store and (ids := guards.untold(ws.db))):
        return []
    ws.note(guards.mark_told)
    return [entry for entry in in_force(ws) if entry.id in ids]
