"""Flagged pairs, and the short list of records that a text is compared with."""

from __future__ import annotations

from .rows import AMONG, all_of, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .database import Database

#: Matches read for one query, so that a common word costs no more in a large store.
REACH = 200
_COMPARED = "s.status = 'current' AND s.kind NOT IN ('session', 'episode', 'handoff')"
# A decision on two slots holds for their later versions too.
_NOT_DISTINCT = """NOT EXISTS (
    SELECT 1 FROM records a CROSS JOIN events e ON e.target = a.id AND +e.action = 'distinct'
    CROSS JOIN records b ON b.id = json_extract(e.data, '$.other')
    WHERE a.slot IN (n.slot, o.slot) AND +b.slot IN (n.slot, o.slot) AND a.slot != b.slot)"""


def _open(view: int) -> str:
    return f"""FROM duplicates d
    CROSS JOIN records n ON n.id = d.newer CROSS JOIN states ns ON ns.seq = n.seq
    CROSS JOIN records o ON o.id = d.older CROSS JOIN states os ON os.seq = o.seq
    WHERE +ns.view IN (0, {view:d}) AND +ns.status = 'current'
    AND +os.view IN (0, {view:d}) AND +os.status = 'current' AND {_NOT_DISTINCT}"""


def partners(db: Database, view: int, ids: Iterable[str]) -> dict[str, tuple[str, ...]]:
    """For each of these records that is in an open pair, the other sides."""
    among = AMONG.replace("?", "?1")
    found: dict[str, tuple[str, ...]] = {}
    for newer, older in db.rows(
        f"SELECT d.newer, d.older {_open(view)} AND (d.newer {among} OR d.older {among})",
        [listed(ids)],
    ):
        found[newer] = (*found.get(newer, ()), older)
        found[older] = (*found.get(older, ()), newer)
    return found


def open_pairs(
    db: Database, view: int, limit: int | None = None, *, unjudged: bool = False
) -> list[tuple[str, str, str]]:
    """(newer, older, likeness), the latest first."""
    return db.rows(
        f"SELECT d.newer, d.older, d.likeness {_open(view)} AND d.judged <= ? "
        "ORDER BY n.seq DESC, o.seq DESC LIMIT ?",
        (not unjudged, -1 if limit is None else limit),
    )


def count_open(db: Database, view: int) -> int:
    return int(db.value(f"SELECT count(*) {_open(view)}"))


def are_distinct(db: Database, slot: str, other: str) -> bool:
    pair = "(SELECT ? AS slot) n, (SELECT ? AS slot) o"
    return not db.row(f"SELECT 1 FROM {pair} WHERE {_NOT_DISTINCT}", (slot, other))


def add(db: Database, pairs: Iterable[tuple[str, str, str]]) -> None:
    """Flag each (newer, older, likeness), unless it is flagged either way round."""
    db.run_many(
        "INSERT OR IGNORE INTO duplicates SELECT ?1, ?2, ?3, 0 "
        "WHERE NOT EXISTS (SELECT 1 FROM duplicates WHERE newer = ?2 AND older = ?1)",
        pairs,
    )


def mark_judged(db: Database, newer: str, older: str) -> None:
    db.run("UPDATE duplicates SET judged = 1 WHERE newer = ? AND older = ?", (newer, older))


def drop_superseded(db: Database) -> None:
    """Forget pairs that can never open again."""
    db.run(
        "DELETE FROM duplicates WHERE EXISTS (SELECT 1 FROM records r CROSS JOIN states s "
        "ON s.seq = r.seq WHERE r.id IN (newer, older) AND s.view = 0 AND s.successors != '')"
    )


def holding(
    db: Database, view: int, terms: Iterable[str], before: int, sizes: tuple[int, int], limit: int
) -> list[int]:
    """Seqs below `before` of current records of about this size with all the terms."""
    match = all_of("{head body}", terms)
    return db.column(
        "SELECT s.seq FROM (SELECT rowid AS seq FROM search WHERE search MATCH ? AND rowid < ? "
        f"ORDER BY rowid DESC LIMIT {REACH}) m CROSS JOIN states s ON s.seq = m.seq "
        f"WHERE +s.view IN (0, ?) AND +{_COMPARED} AND s.size BETWEEN ? AND ? LIMIT ?",
        (match, before, view, *sizes, limit),
    )


def holders(db: Database, term: str) -> list[int]:
    """The seqs of the deliberate records with this term, in order."""
    sql = "SELECT rowid FROM search WHERE search MATCH ? ORDER BY rowid"
    return db.column(sql, [all_of("{head body}", [term])])


def compared_sizes(db: Database, view: int, before: int) -> list[tuple[int, int]]:
    """The seq and size of each current record of the kinds that are compared."""
    sql = f"SELECT s.seq, s.size FROM states s WHERE +s.view IN (0, ?) AND {_COMPARED} AND seq < ?"
    return db.rows(sql, (view, before))


def compared_after(db: Database, view: int, seq: int, limit: int) -> list[int]:
    """The next seqs of current records of the kinds that are compared."""
    return db.column(
        f"SELECT s.seq FROM states s WHERE s.seq > ? AND +s.view IN (0, ?) AND +{_COMPARED} "
        "ORDER BY s.seq LIMIT ?",
        (seq, view, limit),
    )
