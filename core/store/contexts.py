"""What each model context was given, and whether it still holds it."""

from __future__ import annotations

from . import usage
from .rows import AMONG, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping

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


def given(db: Database, context: str) -> set[str]:
    """Whether or not it still holds them."""
    return set(db.column("SELECT id FROM injections WHERE context = ?", [context]))


def holding(db: Database, context: str) -> dict[str, str]:
    """The id of each record that it holds, and what gave it."""
    return dict(db.rows("SELECT id, via FROM injections WHERE context = ? AND held", [context]))


def record(
    db: Database,
    context: str | None,
    now: int,
    cursor: int | None,
    dropped: Iterable[str] | None,
    given: Mapping[str, str],
) -> None:
    """One hook's answer. `given` has each record's id, and what gave it.

    `dropped` is None if the context has let go of all that it held.
    """
    usage.mark_active(db, now)
    if context:
        touch(db, context, now, cursor)
        sql = f"UPDATE injections SET held = 0 WHERE context = ? AND id {AMONG}"
        db.run(sql, (context, listed(holding(db, context) if dropped is None else dropped)))
        rows = [(context, id, via, now) for id, via in given.items()]
        db.run_many("REPLACE INTO injections VALUES (?, ?, ?, ?, 1)", rows)
