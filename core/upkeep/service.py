"""Upkeep, as the facade offers it. Each method imports its own part, as a hook calls one."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from core.entries import Entry
    from core.records import Kind
    from core.upkeep.duplicates.pairs import Pair
    from core.upkeep.duplicates.sweep import Swept
    from core.upkeep.purge.purging import Purged
    from core.upkeep.stats import Stats
    from core.upkeep.tiers.eviction import Evicted
    from core.workspace import Workspace
    from core.writing.receipts import Receipt


class Upkeep:
    def __init__(self, ws: Workspace) -> None:
        self._ws = ws

    def stats(self) -> Stats:
        from core.upkeep import stats

        return stats.gather(self._ws)

    def duplicates(self, limit: int | None = None) -> list[Pair]:
        """Open pairs of current records that may repeat or contradict each other, latest first."""
        from core.upkeep.duplicates import pairs

        return pairs.open_pairs(self._ws, limit)

    def distinct(self, id: str, other: str | None = None, reason: str | None = None) -> Receipt:
        """Settle a pair by saying that both hold; with no `other`, every pair that `id` is in."""
        from core.upkeep.duplicates import pairs

        return pairs.distinct(self._ws, id, other, reason)

    def supersede(self, kept: str, retired: str) -> Receipt:
        """Settle a pair by letting one side replace the other."""
        from core.upkeep.duplicates import pairs

        return pairs.supersede(self._ws, kept, retired)

    def dedupe(
        self, *, dry_run: bool = False, progress: Callable[[int, int], None] | None = None
    ) -> Swept:
        """Compare each current record with its near ones. The LLM judges, if there is one."""
        from core.upkeep.duplicates import sweep

        return sweep.dedupe(self._ws, dry_run=dry_run, progress=progress)

    def consolidate(self, *, dry_run: bool = False) -> Evicted:
        """Evict what has gone cold for long enough, and let old candidates lapse."""
        from core.upkeep.tiers import eviction

        return eviction.consolidate(self._ws, dry_run=dry_run)

    def prune(self, days: int, kind: Kind | None = None, *, dry_run: bool = False) -> Evicted:
        """Evict what was neither written nor used in the last `days` of the calendar."""
        from core.upkeep.tiers import eviction

        return eviction.prune(self._ws, days, kind, dry_run=dry_run)

    def run_if_due(self) -> bool:
        """A bounded slice of whatever is due. Returns whether another would get further."""
        from core.upkeep import schedule

        return schedule.run_if_due(self._ws)

    def doomed(self, id: str) -> list[Entry]:
        """What purging `id` would erase: the record, then its earlier versions."""
        from core.upkeep.purge import purging

        return purging.doomed(self._ws, id)

    def purge(self, id: str) -> Purged:
        """Erase for good. It raises StoreError unless the bytes are then gone."""
        from core.upkeep.purge import purging

        return purging.purge(self._ws, id)
