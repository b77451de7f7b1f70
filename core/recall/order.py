"""The order of a digest's memories: importance, then relevance, recency and use.

Recency is measured from the newest memory and not from the clock, so that an unchanged store
gives identical text.
"""

from __future__ import annotations

from ..model.records import SESSION_KINDS, Kind
from ..model.times import DAY
from ..model.value import Value
from ..store.entries import in_view, select
from ..store.rows import AMONG, listed
from . import scoped_rules

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from ..store.connection import Row
    from ..store.database import Database
    from ..store.entries import Stored
    from ..store.workspace import Workspace


_RECENTLY_USED = 50
#: Word for word the condition of `records_by_origin`, or SQLite would not use that index.
_NOT_MINED = "(origin != 'import' OR source IS NOT 'git')"

#: Session state has its own place at the top of a digest.
RANKED_KINDS = tuple(k for k in Kind if k not in SESSION_KINDS and k is not Kind.HANDOFF)

# Without a query these add up to less than one step of importance. A query's best match
# outranks any importance.
_BINDING_KINDS = (Kind.DECISION, Kind.CONSTRAINT, Kind.PREFERENCE, Kind.GOTCHA, Kind.TODO)
_OTHER_KINDS = tuple(kind for kind in RANKED_KINDS if kind not in _BINDING_KINDS)
_BINDING, _RECENCY, _USE, _QUERY = 0.35, 0.45, 0.15, 5.0
_HALF_LIFE = 14 * DAY
_MANY_USES = 8


def _contending_rows(
    db: Database,
    view: int,
    groups: Sequence[Sequence[Kind]],
    most: int,
    ids: Iterable[str],
    without: Iterable[int],
) -> list[Row]:
    """Current records that are the most important of a group of kinds, lately used, or in `ids`.

    Imports do not compete with the rest for these places, and mined commits have none.
    Nor have the seqs in `without`.
    """
    best = " UNION ALL ".join(
        _most_important(view, kinds, most, imported) for kinds in groups for imported in (0, 1)
    )
    return db.rows(
        "WITH left_out AS (SELECT value FROM json_each(?)) "
        "SELECT r.seq, r.id, s.kind, s.importance, s.valid_from, s.size, "
        "ifnull(u.count, 0), ifnull(u.last_at, 0), r.origin = 'import' "
        "FROM records r CROSS JOIN states s ON s.seq = r.seq LEFT JOIN uses u ON u.slot = r.slot "
        f"WHERE r.seq IN ({best} UNION ALL SELECT seq FROM records WHERE id {AMONG} "
        f"UNION ALL SELECT seq FROM records WHERE {_NOT_MINED} "
        "AND seq NOT IN left_out AND slot IN "
        f"(SELECT slot FROM uses ORDER BY last_at DESC LIMIT {_RECENTLY_USED})) "
        f"AND {in_view(view)} AND +s.status = 'current' AND +s.kind {AMONG}",
        [listed(without), listed(ids), listed(kind for kinds in groups for kind in kinds)],
    )


def _most_important(view: int, kinds: Sequence[Kind], most: int, imported: int) -> str:
    """SQLite merges the kinds' walks of `records_by_origin`, and stops at `most` current rows."""
    walks = " UNION ALL ".join(
        "SELECT r.seq, r.importance, r.valid_from FROM records r CROSS JOIN states s USING (seq) "
        f"WHERE (origin = 'import') = {imported} AND r.kind = '{kind}' AND {_NOT_MINED} "
        f"AND {in_view(view)} AND +s.status = 'current'"
        + (" AND r.seq NOT IN left_out" if imported else "")
        for kind in kinds
    )
    return f"SELECT seq FROM ({walks} ORDER BY 2 DESC, 3 DESC, 1 DESC LIMIT {most:d})"


def pinned(db: Database, view: int, most: int) -> list[Stored]:
    return select(
        db,
        view,
        "s.pinned AND s.status = 'current' ORDER BY +s.importance DESC, +s.valid_from DESC LIMIT ?",
        [most],
        by_state=True,
    )


def changed_since(db: Database, view: int, cursor: int, kinds: Iterable[Kind]) -> list[Row]:
    """The seq, status and size of what is now shown, or was at `cursor` and no longer is."""
    return db.rows(
        "SELECT seq, status, size FROM states s INDEXED BY states_by_change "
        f"WHERE changed > ? AND {in_view(view)} AND kind {AMONG} "
        "AND (status IN ('current', 'proposed') OR shown <= ?) "
        "ORDER BY importance DESC, changed DESC, seq DESC",
        (cursor, listed(kinds), cursor),
    )


class Contender(Value):
    seq: int
    id: str
    kind: str
    importance: int
    start: int
    size: int
    uses: int
    last_used: int
    is_import: bool


def contenders(ws: Workspace, most: int, relevance: Mapping[str, float]) -> list[Contender]:
    """At least the best `most` of the imports and as many of the others, best first."""
    groups = (_BINDING_KINDS, _OTHER_KINDS)
    rows = _contending_rows(ws.db, ws.view, groups, most, relevance, scoped_rules.waiting(ws))
    return _ranked((Contender(*row) for row in rows), relevance)


def _ranked(pool: Iterable[Contender], relevance: Mapping[str, float]) -> list[Contender]:
    pool = list(pool)
    newest = max((max(one.start, one.last_used) for one in pool), default=0)

    def score(one: Contender) -> tuple[float, int, int]:
        age = newest - max(one.start, one.last_used)
        points = (
            one.importance
            + _QUERY * relevance.get(one.id, 0)
            + (_BINDING if one.kind in _BINDING_KINDS else 0)
            + _RECENCY * 0.5 ** (age / _HALF_LIFE)
            + _USE * min(one.uses, _MANY_USES) / _MANY_USES
        )
        return points, one.start, one.seq

    return sorted(pool, key=score, reverse=True)


def reason(one: Contender, relevance: Mapping[str, float]) -> str:
    parts = [
        "imported" if one.is_import else "",
        f"importance {one.importance}",
        "matches the query" if one.id in relevance else "",
        f"a {one.kind}" if one.kind in _BINDING_KINDS else "",
        f"used {one.uses} times" if one.uses > 1 else "used once" if one.uses else "",
    ]
    return ", ".join(filter(None, parts))
