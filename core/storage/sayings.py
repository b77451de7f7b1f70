"""Lasting statements that people made, and the records that say or once said the same."""

from __future__ import annotations

from core.storage import entries

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from core.storage.database import Database, Row


def add(db: Database, rows: Iterable[tuple[str, str, str, int]]) -> None:
    """Each row is a gist, a session, a record's id and a time."""
    db.run_many("INSERT OR IGNORE INTO sayings VALUES (?, ?, ?, ?)", rows)


def ids_with_gist(db: Database, gist: str) -> list[str]:
    return db.column("SELECT DISTINCT id FROM sayings WHERE gist = ?", [gist])


def sessions_with_gist(db: Database, gist: str) -> list[str]:
    return db.column("SELECT DISTINCT session FROM sayings WHERE gist = ?", [gist])


def ids_in_session(db: Database, session: str, limit: int) -> list[str]:
    """The latest first."""
    sql = "SELECT id FROM sayings WHERE session = ? ORDER BY at DESC LIMIT ?"
    return db.column(sql, (session, limit))


def holding(db: Database, view: int, terms: Iterable[str], limit: int) -> list[entries.Stored]:
    """The latest deliberate records and candidates whose text has all these index terms."""
    query = "body: (" + " ".join(f'"{term}"' for term in terms) + ")"
    sql = "SELECT rowid FROM search WHERE search MATCH ? ORDER BY rowid DESC LIMIT ?"
    return entries.by_seqs(db, view, db.column(sql, (query, limit)))


def waiting_since(db: Database, view: int, before: int, limit: int) -> list[str]:
    """Unreviewed candidates that were neither captured nor said again after `before`."""
    return db.column(
        "SELECT r.id FROM states s CROSS JOIN records r ON r.seq = s.seq "
        f"WHERE {entries.in_view(view)} AND s.status = 'proposed' AND r.origin = 'hook' "
        "AND r.recorded_at < ?1 AND r.id NOT IN (SELECT id FROM sayings WHERE at >= ?1) "
        "AND NOT EXISTS (SELECT 1 FROM events WHERE target = r.id AND +at >= ?1) LIMIT ?2",
        (before, limit),
    )


def retired(db: Database, view: int, limit: int) -> list[Row]:
    """The id, status, opening and object of what was last superseded, forgotten or dismissed."""
    return db.rows(
        "SELECT r.id, s.status, substr(r.text, 1, 600), r.object "
        "FROM states s INDEXED BY states_retired CROSS JOIN records r ON r.seq = s.seq "
        f"WHERE s.status IN ('superseded', 'forgotten', 'rejected') AND {entries.in_view(view)} "
        "AND s.kind NOT IN ('handoff', 'session', 'progress', 'todo') AND (s.status != 'rejected' "
        "OR EXISTS (SELECT 1 FROM events WHERE target = r.id AND +action = 'reject')) "
        "ORDER BY s.changed DESC LIMIT ?",
        [limit],
    )
