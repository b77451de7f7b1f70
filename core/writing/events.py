"""Making events, in an order that clocks cannot upset."""

from __future__ import annotations

from core import ids, limits
from core.records import Action, Event
from core.storage import lineage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from core.workspace import Workspace


def new_event(
    ws: Workspace,
    action: Action,
    target: str,
    reason: str | None = None,
    data: Mapping[str, Any] | None = None,
    not_before: int = 0,
) -> Event:
    """An event that sorts after every one it could have seen, those of the same slot included."""
    earlier = [event.at + 1 for family in lineage.load(ws.db, [target]) for event in family.events]
    return Event(
        ids.new_id(),
        action,
        target,
        max(ws.now(), not_before, *earlier),
        ws.actor.origin,
        ws.provenance().author,
        limits.within("reason", reason or "", limits.REMARK) or None,
        data,
    )
