"""What follows when a record takes the place of others, by being written or accepted."""

from __future__ import annotations

from core import lookup
from core.capture.candidates import lapse_outdated

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from core.entries import Entry
    from core.records import Record
    from core.workspace import Workspace


def took_over(ws: Workspace, record: Record, were_current: Iterable[str]) -> list[Entry]:
    """Those that `record` has now ended. A candidate that repeats one of them lapses too."""
    replaced = [e for e in lookup.by_ids(ws, were_current) if record.id in e.state.successors]
    lapse_outdated(ws, [entry.record for entry in replaced], record)
    return replaced
