"""What each model context was given, and whether it still holds it."""

from __future__ import annotations

from .rows import AMONG, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .database import Database


def touch(db: Database, context: str, now: int, cursor: int | None = None) -> None:
    db.run(
        "INSERT INTO contexts VALUES (?, ?, ?, 0) ON CONFLICT (context) DO UPDATE "
        "SET cursor = ifnull(excluded.cursor, cursor), at = excluded.at, ended = 0",
        (context, cursor, now),
    )


def begin(db: Database, context: str, now: int) -> None:
    """For a session that started before its project had a store."""
    db.run("INSERT OR IGNORE INTO contexts VALUES (?, NULL, ?, 0)", (context, now))


def end(db: Database, context: str, now: int) -> None:
    db.run("UPDATE contexts SET ended = 1, at = ? WHERE context = ?", (now, context))


def is_live(db: Database, context: str) -> bool:
    return bool(db.value("SELECT NOT ended FROM contexts WHERE context = ?", [context]))


def cursor(db: Database, context: str) -> int | None:
    found: int | None = db.value("SELECT cursor FROM contexts WHERE context = ?", [context])
    return found


def latest_sessions(db: Database, window: int) -> dict[str, int | None]:
    """The sessions that were active within `window` of the last one, with their cursors."""
    rows = db.rows(
        "SELECT context, cursor FROM contexts WHERE instr(context, '/') = 0 "
        "AND at >= (SELECT max(at) FROM contexts) - ?",
        [window],
    )
    return dict(rows)


def held(db: Database, context: str) -> set[str]:
    return set(db.column("SELECT id FROM injections WHERE context = ? AND held", [context]))


def given(db: Database, context: str) -> set[str]:
    """Whether or not it still holds them."""
    return set(db.column("SELECT id FROM injections WHERE context = ?", [context]))


def held_by(db: Database, context: str, via: str) -> set[str]:
    sql = "SELECT id FROM injections WHERE context = ? AND via = ? AND held"
    return set(db.column(sql, (context, via)))


def give(db: Database, context: str, ids: Iterable[str], via: str, now: int) -> None:
    db.run_many(
        "REPLACE INTO injections VALUES (?, ?, ?, ?, 1)", [(context, id, via, now) for id in ids]
    )


def release(db: Database, context: str, ids: Iterable[str]) -> None:
    db.run(
        f"UPDATE injections SET held = 0 WHERE context = ? AND id {AMONG}", (context, listed(ids))
    )
