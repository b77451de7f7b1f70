"""What earlier imports left in the store."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from ..store.database import Database
from ..store.rows import AMONG, listed


@dataclass(frozen=True)
class Imported:
    id: str
    source: str | None
    ref: str | None
    recorded_at: int
    proposed: bool
    purged: bool


def everything(db: Database) -> list[Imported]:
    """Each imported record once, in the order they first arrived."""
    rows = db.rows(
        "SELECT id, source, ref, recorded_at, proposed, size = 0, min(seq) AS first FROM records "
        "WHERE origin = 'import' GROUP BY id ORDER BY first"
    )
    return [
        Imported(id, source, ref, recorded_at, bool(proposed), bool(purged))
        for id, source, ref, recorded_at, proposed, purged, _first in rows
    ]


def pinned(db: Database, view: int) -> list[str]:
    """Every version, of any origin, in a slot that is pinned."""
    return db.column(
        "SELECT r.id FROM states s CROSS JOIN records r USING (seq) "
        "WHERE s.pinned AND +s.view IN (0, ?)",
        [view],
    )


def superseded(db: Database, view: int, ids: Iterable[str]) -> list[str]:
    return db.column(
        f"SELECT r.id FROM records r CROSS JOIN states s USING (seq) WHERE r.id {AMONG} "
        "AND +s.view IN (0, ?) AND +s.status = 'superseded'",
        (listed(ids), view),
    )
