"""What was asked for, and the days on which the project was used."""

from __future__ import annotations

from ..model.times import DAY
from .rows import AMONG, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .database import Database


def count_use(db: Database, slots: Iterable[str], now: int) -> None:
    db.run_many(
        "INSERT INTO uses VALUES (?, 1, ?) "
        "ON CONFLICT (slot) DO UPDATE SET count = count + 1, last_at = excluded.last_at",
        [(slot, now) for slot in set(slots)],
    )
    mark_active(db, now)


def uses(db: Database, slots: Iterable[str]) -> dict[str, tuple[int, int]]:
    """How often and when last each slot was used; unused ones are left out."""
    rows = db.rows(f"SELECT slot, count, last_at FROM uses WHERE slot {AMONG}", [listed(slots)])
    return {slot: (count, last_at) for slot, count, last_at in rows}


def drop_uses(db: Database, slot: str) -> None:
    db.run("DELETE FROM uses WHERE slot = ?", [slot])


def mark_active(db: Database, now: int) -> None:
    db.run(
        "INSERT OR IGNORE INTO active_days VALUES (?, (SELECT ifnull(max(seq), 0) FROM records))",
        [now // DAY],
    )


def active_days(db: Database) -> list[int]:
    """Days since 1970 in UTC, oldest first."""
    return db.column("SELECT day FROM active_days ORDER BY day")
