"""The events that put guards on a record, and take them off."""

from __future__ import annotations

from core.commit import new_event
from core.errors import NotAllowed
from core.records import Action
from core.records.guards import ALWAYS, MOST, ONCE, Guard
from core.sharing import publishing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from core.records.entries import Entry
    from core.workspace import Workspace


def require_standing(ws: Workspace) -> None:
    if ws.actor.through_tools:
        raise NotAllowed('A guard is for a person to set: "backstory guard ID PATTERN".')


def put(ws: Workspace, entry: Entry, wanted: Sequence[Guard]) -> list[Guard]:
    """Returns those that were new. Of two with one pattern, the later counts."""
    new = [g for g in {g.pattern: g for g in wanted}.values() if g not in entry.guards]
    for mode in (ONCE, ALWAYS):
        change(ws, entry, [g.pattern for g in new if g.enforced == (mode == ALWAYS)], mode)
    return new


def change(ws: Workspace, entry: Entry, patterns: Sequence[str], mode: str) -> None:
    anchors = [anchor.as_dict() for anchor in entry.anchors]  # see `Action.written`
    for start in range(0, len(patterns), MOST):
        data = {
            "patterns": list(patterns[start : start + MOST]),
            "refuse": mode,
            "anchors": anchors,
        }
        publishing.save(ws, [new_event(ws, Action.GUARD, entry.id, data=data)])


def endings(entry: Entry, replaced: Iterable[Entry]) -> list[str]:
    """What to tell someone whose record has ended another's guards."""
    kept = {guard.pattern for guard in entry.guards}
    return [
        f"The guard {guard} ended with {old.short_id}. To keep it, run: "
        f"backstory guard {entry.short_id} '{guard.pattern}'{' --enforce' * guard.enforced}"
        for old in replaced
        for guard in old.guards
        if guard.pattern not in kept
    ]
