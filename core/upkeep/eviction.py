"""Moving records to the archive: by score, or by age when a person asks."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from typing import Any

from ..lessons import candidates
from ..model.errors import BadInput, quoted
from ..model.records import Action, Kind
from ..model.times import DAY
from ..store.commit import commit, new_event
from ..store.workspace import Workspace
from . import ageing
from .ageing import Calendar, Tier, Tiers, Usage

#: Records in one transaction, so that no writer waits long.
BATCH = 200
_ALL = 10**9
_WENT_COLD = "went cold"


@dataclass(frozen=True)
class Evicted:
    ids: tuple[str, ...]
    by_kind: dict[str, int]
    protected: int  #: would have gone too, but are of a sort that never does
    tiers: Tiers  #: of the records that stay
    dry_run: bool
    lapsed: tuple[str, ...] = ()

    def as_json(self) -> dict[str, Any]:
        return {
            "dry_run": self.dry_run,
            "evicted": len(self.ids),
            "ids": list(self.ids),
            "by_kind": self.by_kind,
            "protected": self.protected,
            "lapsed": len(self.lapsed),
            "tiers": asdict(self.tiers),
        }


def consolidate(ws: Workspace, *, dry_run: bool = False) -> Evicted:
    """Evict what has gone cold for long enough, and let old candidates lapse."""
    evicted = _evict_all(ws, _has_gone_cold(ws), _WENT_COLD, dry_run=dry_run)
    return replace(evicted, lapsed=tuple(candidates.lapse(ws, _ALL, dry_run=dry_run)))


def consolidate_after(ws: Workspace, seq: int) -> int | None:
    """One batch of consolidation. Returns where to go on from, or None at the end."""
    if Calendar(ageing.calendar_of(ws.db), ws.now()).since_arrival(seq + 1) <= ageing.SAFE_DAYS:
        return None
    batch = ageing.after(ws.db, ws.view, seq, BATCH)
    _evict(ws, batch, _has_gone_cold(ws), _WENT_COLD, dry_run=False)
    return batch[-1].seq if len(batch) == BATCH else None


def prune(ws: Workspace, days: int, kind: Kind | None = None, *, dry_run: bool = False) -> Evicted:
    """Evict what was neither written nor used in the last `days` of the calendar."""
    if days < 0:
        raise BadInput(f"The number of days cannot be {quoted(days)}. Give 0 or more.")
    cutoff = ws.now() - days * DAY

    def is_old(usage: Usage) -> bool:
        return usage.touched_at <= cutoff and kind in (None, usage.kind)

    return _evict_all(ws, is_old, f"pruned: unused for {days} days", dry_run=dry_run)


def _has_gone_cold(ws: Workspace) -> Callable[[Usage], bool]:
    calendar = Calendar(ageing.calendar_of(ws.db), ws.now())
    return lambda usage: ageing.is_spent(usage, calendar.age(usage))


def _evict_all(
    ws: Workspace, goes: Callable[[Usage], bool], reason: str, *, dry_run: bool
) -> Evicted:
    calendar = Calendar(ageing.calendar_of(ws.db), ws.now())
    gone: dict[str, str] = {}
    tiers: Counter[Tier] = Counter()
    protected = 0
    for batch in _batches(ws):
        gone |= {each.id: each.kind for each in _evict(ws, batch, goes, reason, dry_run=dry_run)}
        staying = [each for each in batch if each.id not in gone]
        tiers.update(ageing.tier(each, calendar.age(each)) for each in staying)
        protected += sum(ageing.is_protected(each) and goes(each) for each in staying)
    by_kind = dict(Counter(gone.values()).most_common())
    live = Tiers(tiers[Tier.HOT], tiers[Tier.WARM], tiers[Tier.COLD])
    return Evicted(tuple(gone), by_kind, protected, live, dry_run)


def _batches(ws: Workspace) -> Iterator[list[Usage]]:
    seq = 0
    while batch := ageing.after(ws.db, ws.view, seq, BATCH):
        yield batch
        seq = batch[-1].seq


def _evict(
    ws: Workspace,
    batch: list[Usage],
    goes: Callable[[Usage], bool],
    reason: str,
    *,
    dry_run: bool,
) -> list[Usage]:
    def chosen(usages: list[Usage]) -> list[Usage]:
        return [each for each in usages if goes(each) and not ageing.is_protected(each)]

    going = chosen(batch)
    if going and not dry_run:
        with ws.write() as db:
            # Read again under the lock: someone may just have pinned or used one.
            going = chosen(ageing.among(db, ws.view, (each.seq for each in going)))
            commit(ws, events=[new_event(ws, Action.EVICT, each.id, reason) for each in going])
    return going
