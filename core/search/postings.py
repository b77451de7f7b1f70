"""Reading the keyword index, and the few facts about records that ranking needs."""

from __future__ import annotations

from core.records import Kind, Status
from core.storage.entries import in_view
from core.storage.records import AMONG, listed
from core.value import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from core.storage.database import Database, Row

_STANDING = "s.seq, s.status, s.kind, s.importance, s.valid_from"
_WITH_STATE = "search CROSS JOIN states s ON s.seq = search.rowid"
_RANK = "bm25(search, 2.0, 1.0, 1.0)"


class Scope(Value):
    """The records that one pass over an index may return."""

    view: int
    kinds: frozenset[Kind]
    statuses: frozenset[Status]
    begun_from: int | None = None
    begun_by: int | None = None
    open_at: int | None = None  #: not yet ended at this time

    def sql(self) -> str:
        """A condition on `states s`. It holds only our own names and numbers."""
        parts = [in_view(self.view)]
        for column, wanted in (("kind", self.kinds), ("status", self.statuses)):
            names = ", ".join(f"'{name.value}'" for name in sorted(wanted))
            parts.append(f"+s.{column} IN ({names})")
        if self.begun_from is not None:
            parts.append(f"s.valid_from >= {self.begun_from:d}")
        if self.begun_by is not None:
            parts.append(f"s.valid_from <= {self.begun_by:d}")
        if self.open_at is not None:
            parts.append(f"(s.valid_to IS NULL OR s.valid_to > {self.open_at:d})")
        return " AND ".join(parts)


class Standing:
    """What ranking knows of a record without loading it. A search makes hundreds of these."""

    __slots__ = ("importance", "kind", "seq", "start", "status")

    def __init__(self, seq: int, status: str, kind: str, importance: int, start: int) -> None:
        self.seq = seq
        self.status = status
        self.kind = kind
        self.importance = importance
        self.start = start


def counts(db: Database, terms: Iterable[str]) -> dict[str, int]:
    """How many records hold each term. Terms that none holds are left out."""
    return dict(
        db.rows(f"SELECT term, records FROM search_terms WHERE term {AMONG}", [listed(terms)])
    )


def completions(db: Database, prefix: str, limit: int) -> dict[str, int]:
    """The commonest longer terms that start with `prefix`, with their counts."""
    return dict(
        db.rows(
            "SELECT * FROM (SELECT term, records FROM search_terms "
            "WHERE term > ?1 AND term < ?1 || char(1114111) LIMIT 200) "
            "ORDER BY records DESC, term LIMIT ?2",
            (prefix, limit),
        )
    )


def best(db: Database, terms: Iterable[str], scope: Scope, limit: int) -> list[Standing]:
    """The records in scope that hold any of the terms, by FTS5's own rank."""
    rows = db.rows(
        f"SELECT {_STANDING} FROM {_WITH_STATE} WHERE search MATCH ? AND {scope.sql()} "
        f"ORDER BY {_RANK}, s.seq DESC LIMIT ?",
        (_any_of(terms, scope), limit),
    )
    return _standings(rows)


def best_per_slot(db: Database, terms: Iterable[str], scope: Scope, limit: int) -> list[Standing]:
    """Like `best`, with one version of each slot."""
    # The inner LIMIT keeps SQLite from moving bm25() into the aggregate, where it cannot run.
    rows = db.rows(
        f"SELECT {_STANDING}, min(s.score) AS score FROM ("
        f"SELECT {_STANDING}, {_RANK} AS score FROM {_WITH_STATE} "
        f"WHERE search MATCH ? AND {scope.sql()} LIMIT -1"
        ") s CROSS JOIN records r ON r.seq = s.seq GROUP BY r.slot ORDER BY score LIMIT ?",
        (_any_of(terms, scope), limit),
    )
    return _standings(row[:-1] for row in rows)


def standings(db: Database, seqs: Iterable[int], scope: Scope) -> list[Standing]:
    """Those of these records that are in scope, in no order."""
    sql = f"SELECT {_STANDING} FROM states s WHERE s.seq {AMONG} AND {scope.sql()}"
    return _standings(db.rows(sql, [listed(seqs)]))


def latest_episodes(db: Database, scope: Scope, limit: int) -> list[Standing]:
    sql = (
        f"SELECT {_STANDING} FROM states s WHERE s.status = 'current' AND s.kind = 'episode' "
        f"AND {scope.sql()} ORDER BY s.valid_from DESC LIMIT ?"
    )
    return _standings(db.rows(sql, [limit]))


def held_terms(db: Database, seqs: Iterable[int]) -> dict[int, tuple[str, str]]:
    """The terms of each record's names and of its content. A purged record is left out."""
    rows = db.rows(
        f"SELECT rowid, head, body || talk FROM search WHERE rowid {AMONG}", [listed(seqs)]
    )
    return {seq: (head, content) for seq, head, content in rows}


def surroundings(db: Database, seqs: Iterable[int]) -> list[Row]:
    """For each episode of a session: its seq, the session, whether it asks a question, and the
    seqs of the turns one and two before it and one and two after it, or None."""
    beside = [
        "(SELECT o.seq FROM records o INDEXED BY records_by_session "
        f"WHERE o.session = r.session AND o.kind = r.kind AND o.seq {side} r.seq "
        f"ORDER BY o.seq {order} LIMIT 1 OFFSET {skipped})"
        for side, order in (("<", "DESC"), (">", "ASC"))
        for skipped in (0, 1)
    ]
    return db.rows(
        f"SELECT r.seq, r.session, instr(r.text, '?') > 0, {', '.join(beside)} FROM records r "
        f"WHERE r.seq {AMONG} AND r.kind = 'episode' AND r.session IS NOT NULL",
        [listed(seqs)],
    )


def slot_mates(db: Database, view: int, ids: Iterable[str]) -> list[Row]:
    """The id, seq, status and successors of every version in the slots of these records."""
    return db.rows(
        "SELECT r.id, r.seq, s.status, s.successors FROM records r "
        f"CROSS JOIN states s ON s.seq = r.seq WHERE {in_view(view)} "
        f"AND r.slot IN (SELECT slot FROM records WHERE id {AMONG})",
        [listed(ids)],
    )


def ids_of(db: Database, seqs: Iterable[int]) -> dict[int, str]:
    return dict(db.rows(f"SELECT seq, id FROM records WHERE seq {AMONG}", [listed(seqs)]))


def _any_of(terms: Iterable[str], scope: Scope) -> str:
    columns = "head body" if scope.kinds.isdisjoint((Kind.EPISODE, Kind.SESSION)) else "talk"
    quoted = " OR ".join(f'"{term}"' for term in terms)
    return f"{{{columns}}}: ({quoted})"


def _standings(rows: Iterable[Row]) -> list[Standing]:
    return [Standing(*row) for row in rows]
