"""What earlier imports left in the store."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ..store.database import Database
from ..store.rows import AMONG, listed


class Imported(NamedTuple):
    id: str
    source: str | None
    ref: str | None
    recorded_at: int
    proposed: bool
    purged: bool


def everything(db: Database, source: str | None = None) -> list[Imported]:
    """Each imported record once, in the order they first arrived, from any source or from one."""
    found: dict[str, Imported] = {}
    for row in db.rows(
        "SELECT id, source, ref, recorded_at, proposed, size = 0 FROM records "
        "WHERE origin = 'import' AND (?1 IS NULL OR source = ?1) ORDER BY seq",
        [source],
    ):
        found.setdefault(row[0], Imported._make(row))
    return list(found.values())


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
