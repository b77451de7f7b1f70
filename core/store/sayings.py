"""The sessions in which each lesson was needed, and the records that say or said the same."""

from __future__ import annotations

from . import entries
from .rows import AMONG, all_of, any_of, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .connection import Row
    from .database import Database

_MOST_RANKED = 2_000

#: In place of a record's id, while a sentence has been said too seldom to have one.
UNPROVEN = ""


def needed(db: Database, ids: Iterable[str]) -> dict[str, int]:
    """In how many sessions each was said, or its error was met."""
    sql = f"SELECT id, count(DISTINCT session) FROM sayings WHERE id {AMONG} GROUP BY id"
    return dict(db.rows(sql, [listed(ids)]))


def moments(db: Database, id: str) -> list[tuple[str, int]]:
    """The session and time of each saying of it."""
    rows = db.rows("SELECT DISTINCT session, at FROM sayings WHERE id = ?", [id])
    return [(session, at) for session, at in rows]


def pass_on(db: Database, ids: Iterable[str], heir: str) -> None:
    db.run(
        f"INSERT OR IGNORE INTO sayings SELECT gist, session, ?, at FROM sayings WHERE id {AMONG}",
        (heir, listed(ids)),
    )


def prove(db: Database, gist: str, id: str) -> None:
    """Credit a record with the times that its words were said before it was made."""
    db.run("UPDATE OR REPLACE sayings SET id = ? WHERE gist = ? AND id = ?", (id, gist, UNPROVEN))


def drop_unproven(db: Database, session: str, until: int) -> None:
    """Forget a session's part in what has been said too seldom to have a record."""
    lacking = "NOT EXISTS (SELECT 1 FROM records WHERE id = sayings.id)"
    db.run(f"DELETE FROM sayings WHERE session = ? AND at <= ? AND {lacking}", (session, until))


def against(db: Database, view: int, ids: Iterable[str]) -> list[Row]:
    """For these records, each live candidate that would replace one, as an `Objection`'s fields."""
    return db.rows(
        "SELECT l.target, r.id, r.valid_from, r.text, r.source IS NOT NULL FROM links l "
        "CROSS JOIN records r ON r.id = l.source CROSS JOIN states s ON s.seq = r.seq "
        f"WHERE l.target {AMONG} AND r.lesson IS NOT NULL AND {entries.in_view(view)} "
        "AND +s.status = 'proposed' ORDER BY r.valid_from",
        [listed(ids)],
    )


def add(db: Database, rows: Iterable[tuple[str, str, str, int]]) -> None:
    """Each row is a gist, a session, a record's id and a time."""
    db.run_many(
        "INSERT INTO sayings VALUES (?, ?, ?, ?) ON CONFLICT (gist, session, id) "
        "DO UPDATE SET at = max(at, excluded.at)",
        rows,
    )


def ids_with_gist(db: Database, gist: str) -> list[str]:
    return db.column("SELECT DISTINCT id FROM sayings WHERE gist = ?", [gist])


def sessions_with_gist(db: Database, gist: str) -> list[str]:
    return db.column("SELECT DISTINCT session FROM sayings WHERE gist = ?", [gist])


def ids_in_session(db: Database, session: str, limit: int) -> list[str]:
    """The latest first."""
    sql = "SELECT id FROM sayings WHERE session = ? AND id IN (SELECT id FROM records) "
    sql += "ORDER BY at DESC LIMIT ?"
    return db.column(sql, (session, limit))


def holding(db: Database, view: int, terms: Iterable[str], limit: int) -> list[entries.Stored]:
    """The latest deliberate records and candidates whose text has all these index terms."""
    sql = "SELECT rowid FROM search WHERE search MATCH ? ORDER BY rowid DESC LIMIT ?"
    return entries.by_seqs(db, view, db.column(sql, (all_of("body", terms), limit)))


def touching(db: Database, terms: Iterable[str], limit: int) -> list[int]:
    """Seqs of the deliberate records and candidates that best match any of these index terms.

    In a large store only the rarer terms are asked for, since every match has to be ranked.
    """
    from .keyword_index import term_counts

    counts = term_counts(db, terms := list(terms))
    left, asked = _MOST_RANKED, list[str]()
    for term in sorted(terms, key=lambda term: counts.get(term, 0)):
        if (left := left - counts.get(term, 0)) >= 0 or counts.keys().isdisjoint(asked):
            asked.append(term)
    query = any_of("{head body}", asked)
    sql = "SELECT rowid FROM search WHERE search MATCH ? ORDER BY rank LIMIT ?"
    return db.column(sql, (query, limit))


def unneeded_since(db: Database, view: int, before: int, limit: int) -> list[str]:
    """Habits and observations that no model has read, and that were not needed after `before`."""
    return db.column(
        "SELECT r.id FROM states s CROSS JOIN records r ON r.seq = s.seq "
        f"WHERE {entries.in_view(view)} AND s.status = 'proposed' AND r.origin = 'hook' "
        "AND r.source IS NULL AND r.lesson IS NOT NULL AND (r.ref IS NOT NULL OR r.importance < 3) "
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
        "OR EXISTS (SELECT 1 FROM events WHERE target = r.id AND +action = 'reject') "
        "OR EXISTS (SELECT 1 FROM links WHERE target = r.id)) "
        "AND NOT (r.origin = 'hook' AND r.ref IS NOT NULL) "
        "ORDER BY s.changed DESC LIMIT ?",
        [limit],
    )


def ids_replacing(db: Database, id: str) -> list[str]:
    return db.column("SELECT source FROM links WHERE target = ?", [id])


def replacing(db: Database, id: str) -> list[str]:
    """The texts of the records that name this one as superseded."""
    sql = "SELECT r.text FROM links l CROSS JOIN records r ON r.id = l.source WHERE l.target = ?"
    return db.column(sql, [id])
