"""What people said: each sentence's score, and the records that say or once said the same."""

from __future__ import annotations

from core.storage import entries
from core.storage.records import AMONG, all_of, any_of, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from core.storage.database import Database, Row


_LIVE = (
    "FROM statements t {index} CROSS JOIN records r ON r.id = t.id "
    "CROSS JOIN states s ON s.seq = r.seq "
    "WHERE {view} AND +s.status = iif(t.length IS NULL, 'proposed', 'current')"
)


class Heard:
    """A scored sentence, and a row of `statements`. Hooks make hundreds, so this is no `Value`."""

    __slots__ = ("at", "id", "length", "score", "session", "start", "terms")

    def __init__(
        self,
        id: str,
        start: int,
        length: int | None,
        score: float,
        at: int,
        session: str | None,
        terms: str | None,
    ) -> None:
        self.id, self.start, self.length = id, start, length
        self.score, self.at, self.session = score, at, session
        self.terms = frozenset((terms or "").split())

    @property
    def is_candidate(self) -> bool:
        """It is a record of its own, and no stretch of an episode."""
        return self.length is None


def _live(view: int, index: str = "") -> str:
    return _LIVE.format(view=entries.in_view(view), index=index and f"INDEXED BY {index}")


def score(db: Database, rows: Iterable[Heard]) -> None:
    values = [
        (h.id, h.start, h.length, h.score, h.at, h.session, " ".join(sorted(h.terms))) for h in rows
    ]
    db.run_many("REPLACE INTO statements VALUES (?, ?, ?, ?, ?, ?, ?)", values)


def unscore(db: Database, places: Iterable[tuple[str, int]]) -> None:
    db.run_many("DELETE FROM statements WHERE id = ? AND start = ? AND length", places)


def best(db: Database, view: int, least: float, limit: int) -> list[Row]:
    """Live statements from this score up, the highest first, as the fields of `Heard`."""
    sql = f"SELECT t.* {_live(view, 'statements_by_score')} AND t.score >= ? "
    return db.rows(sql + "ORDER BY t.score DESC, t.at DESC LIMIT ?", (least, limit))


def latest(db: Database, view: int, limit: int) -> list[Row]:
    sql = f"SELECT t.* {_live(view, 'statements_by_time')} ORDER BY t.at DESC LIMIT ?"
    return db.rows(sql, [limit])


def of_records(db: Database, view: int, ids: Iterable[str]) -> list[Row]:
    return db.rows(f"SELECT t.* {_live(view)} AND t.id {AMONG}", [listed(ids)])


def naming(db: Database, view: int, least: float, name: str, limit: int) -> list[str]:
    """The ids of the best live candidates whose text has this name in it, in any case."""
    from core.text.terms import words

    if not (terms := [word.term for word in words(name)]):
        return []
    return db.column(
        "SELECT t.id FROM search CROSS JOIN records r ON r.seq = search.rowid "
        "CROSS JOIN statements t ON t.id = r.id CROSS JOIN states s ON s.seq = r.seq "
        "WHERE search MATCH ? "
        # Many notes may hold the name, and this passes over them without reading one.
        "AND +search.rowid IN (SELECT seq FROM states WHERE status = 'proposed') "
        f"AND {entries.in_view(view)} AND +s.status = 'proposed' AND t.length IS NULL "
        "AND t.score >= ? AND instr(lower(r.text), ?) ORDER BY t.score DESC, t.at DESC LIMIT ?",
        (all_of("body", terms), least, name.lower(), limit),
    )


def scores(db: Database, ids: Iterable[str]) -> dict[str, float]:
    """Of candidates and lessons."""
    return dict(
        db.rows(
            f"SELECT id, score FROM statements WHERE length IS NULL AND id {AMONG} "
            f"UNION ALL SELECT id, score FROM lessons WHERE id {AMONG}",
            [listed(ids := list(ids)), listed(ids)],
        )
    )


def against(db: Database, view: int, ids: Iterable[str]) -> list[Row]:
    """For these records, each live candidate that would replace one, as an `Objection`'s fields."""
    return db.rows(
        "SELECT l.target, r.id, r.valid_from, r.text, r.source IS NOT NULL FROM links l "
        "CROSS JOIN records r ON r.id = l.source CROSS JOIN states s ON s.seq = r.seq "
        f"WHERE l.target {AMONG} AND r.origin = 'hook' AND {entries.in_view(view)} "
        "AND +s.status = 'proposed' ORDER BY r.valid_from",
        [listed(ids)],
    )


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
    sql = "SELECT rowid FROM search WHERE search MATCH ? ORDER BY rowid DESC LIMIT ?"
    return entries.by_seqs(db, view, db.column(sql, (all_of("body", terms), limit)))


def touching(db: Database, terms: Iterable[str], limit: int) -> list[int]:
    """Seqs of the deliberate records and candidates that best match any of these index terms."""
    query = any_of("{head body}", terms)
    sql = "SELECT rowid FROM search WHERE search MATCH ? ORDER BY rank LIMIT ?"
    return db.column(sql, (query, limit))


def waiting_since(db: Database, view: int, before: int, below: float, limit: int) -> list[str]:
    """Candidates below a score that were neither captured nor said again after `before`."""
    return db.column(
        "SELECT r.id FROM states s CROSS JOIN records r ON r.seq = s.seq "
        f"WHERE {entries.in_view(view)} AND s.status = 'proposed' AND r.origin = 'hook' "
        "AND r.id IN (SELECT id FROM statements WHERE length IS NULL AND score < ?3) "
        "AND r.recorded_at < ?1 AND r.id NOT IN (SELECT id FROM sayings WHERE at >= ?1) "
        "AND NOT EXISTS (SELECT 1 FROM events WHERE target = r.id AND +at >= ?1) LIMIT ?2",
        (before, limit, below),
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
