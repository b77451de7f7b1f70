"""How much awaits a decision. The status line asks many times a turn, so this imports little."""

from __future__ import annotations

from ..model.records import Status
from ..model.value import Value
from ..share.scopes import outer
from ..store import anchors, duplicates, entries, lookup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.entries import Entry
    from ..store.workspace import Workspace


class Waiting(Value):
    disputes: int
    proposals: int
    duplicates: int
    stale: int

    @property
    def total(self) -> int:
        return sum(self.as_dict().values())


def waiting(ws: Workspace) -> Waiting:
    """In the project and in personal memory, as `review` lists them."""
    counts = [_in_store(ws)]
    if outer.has_personal(ws):
        with (own := outer.personal(ws)).spared():
            counts.append(_in_store(own))
    disputed, proposed, repeated = map(sum, zip(*counts, strict=True))
    return Waiting(disputed, proposed, repeated, _stale(ws))


def disputes(ws: Workspace) -> list[tuple[Entry, ...]]:
    left = {e.id: e for e in lookup.to_entries(ws, entries.disputed(ws.db, ws.view))}
    found = []
    while left:
        sides = [left.pop(next(iter(left)))]
        for side in sides:
            sides += [left.pop(id) for id in side.state.rivals if id in left]
        found.append(tuple(sorted(sides, key=lambda entry: (entry.state.valid_from, entry.id))))
    return found


def _in_store(ws: Workspace) -> tuple[int, int, int]:
    totals = entries.totals(ws.db, ws.view).items()
    return (
        len(disputes(ws)),
        sum(count for (status, _kind), (count, _size) in totals if status == Status.PROPOSED),
        duplicates.count_open(ws.db, ws.view),
    )


def _stale(ws: Workspace) -> int:
    if not anchors.cited_after(ws.db, 0, 1):
        return 0
    from ..store import freshness

    return len(freshness.stale_seqs(ws))
