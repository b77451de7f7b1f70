"""Which records a search may return. A superseded one gives way to what replaced it."""

from __future__ import annotations

from ...model.records import SESSION_KINDS, Kind, Status
from ...model.value import Value
from ...store import lookup
from ...store.entries import in_view
from ...store.rows import AMONG, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from ...store.connection import Row
    from ...store.database import Database
    from ...store.workspace import Workspace

    Lines = dict[str, tuple[int, str, Sequence[str]]]


DELIBERATE_KINDS = frozenset(Kind) - SESSION_KINDS


class Pool(Value):
    """The records that one pass over an index may return: deliberate ones or conversation."""

    view: int
    kinds: frozenset[Kind]
    statuses: frozenset[Status]
    begun_from: int | None = None
    begun_by: int | None = None
    known_by: int | None = None
    as_of: int | None = None  #: when a version must hold to count as live, if not now
    versions: int = 4  #: of one slot that are worth looking at, besides the live ones


class Summary:
    """What ranking needs to know of a record. A search makes hundreds of these."""

    __slots__ = ("dead_in", "importance", "seq", "size", "start", "status")

    def __init__(
        self, seq: int, status: str, importance: int, start: int, size: int, dead_in: str | None
    ) -> None:
        self.seq = seq
        self.status = status
        self.importance = importance
        self.start = start
        self.size = size
        self.dead_in = dead_in  #: its slot, if it does not hold at the asked time


def among(db: Database, seqs: Sequence[int], pool: Pool) -> list[Summary]:
    """Those of these records that are in the pool, in the order given."""
    rows = db.rows(f"{_select(pool)} AND s.seq {AMONG}", [listed(seqs)])
    found = {row[0]: row for row in rows}
    return [Summary(*found[seq]) for seq in seqs if seq in found]


def first(db: Database, ordered: Sequence[int], pool: Pool, limit: int) -> list[Summary]:
    """The first `limit` records in the pool. At most half are dead, and few of those in one slot.

    So no number of old versions can crowd out a live record, or another slot's history.
    """
    taken: list[Summary] = []
    dead: dict[str, int] = {}
    room, start, step = max(limit // 2, pool.versions), 0, limit + limit // 8
    while start < len(ordered) and len(taken) < limit:
        for each in among(db, ordered[start : start + step], pool):
            if each.dead_in is None:
                taken.append(each)
            elif room and dead.get(each.dead_in, 0) < pool.versions:
                taken.append(each)
                dead[each.dead_in] = dead.get(each.dead_in, 0) + 1
                room -= 1
        start, step = start + step, step * 2
    return taken[:limit]


def latest_episodes(db: Database, pool: Pool, limit: int) -> list[Summary]:
    rows = db.rows(
        f"{_select(pool)} AND s.status = 'current' AND s.kind = 'episode' "
        "ORDER BY s.valid_from DESC LIMIT ?",
        [limit],
    )
    return [Summary(*row) for row in rows]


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


def current_anywhere(db: Database) -> dict[tuple[str, str], int]:
    """The seq of each deliberate record that is current in some checkout, by id and revision."""
    rows = db.rows(
        "SELECT DISTINCT r.id, r.revision, r.seq FROM states s CROSS JOIN records r "
        f"ON r.seq = s.seq WHERE s.status = 'current' AND s.kind {AMONG} ORDER BY r.seq DESC",
        [listed(DELIBERATE_KINDS)],
    )
    return {(id, revision): seq for id, revision, seq in rows}


def ids_of(db: Database, seqs: Iterable[int]) -> dict[int, str]:
    return dict(db.rows(f"SELECT seq, id FROM records WHERE seq {AMONG}", [listed(seqs)]))


def _select(pool: Pool) -> str:
    """A query that more conditions can follow. It holds only our own names and numbers."""
    where = [in_view(pool.view)]
    for column, wanted in (("kind", pool.kinds), ("status", pool.statuses)):
        names = ", ".join(f"'{name.value}'" for name in sorted(wanted))
        where.append(f"+s.{column} IN ({names})")
    bounds = {
        "s.valid_from >=": pool.begun_from,
        "s.valid_from <=": pool.begun_by,
        "(SELECT recorded_at FROM records WHERE seq = s.seq) <=": pool.known_by,
    }
    where += [f"{test} {moment:d}" for test, moment in bounds.items() if moment is not None]
    dead = "s.status NOT IN ('current', 'proposed')"
    if pool.as_of is not None:
        dead = f"s.valid_to <= {pool.as_of:d} OR (s.valid_to IS NULL AND {dead})"
    return (
        "SELECT s.seq, s.status, s.importance, s.valid_from, s.size, "
        f"CASE WHEN {dead} THEN (SELECT slot FROM records WHERE seq = s.seq) END "
        f"FROM states s WHERE {' AND '.join(where)}"
    )


def follow(
    ws: Workspace, ranked: Sequence[Summary], as_of: int | None = None, known_at: int | None = None
) -> tuple[dict[int, str], dict[int, int]]:
    """The status of each match at the asked time, and the heirs of the superseded ones.

    `ranked` is best first. Each heir's seq maps to the best superseded match that leads to it.
    A match that was not yet known has no status.
    """
    if as_of is None and known_at is None:
        statuses = {each.seq: each.status for each in ranked}
        dead = [seq for seq, status in statuses.items() if status == Status.SUPERSEDED]
        if not dead:
            return statuses, {}
        ids = ids_of(ws.db, dead)
        lines = _lines_now(ws, set(ids.values()))
    else:
        ids = ids_of(ws.db, (each.seq for each in ranked))
        lines = _lines_then(ws, set(ids.values()), as_of, known_at)
        statuses = {each.seq: lines[ids[each.seq]][1] for each in ranked if ids[each.seq] in lines}
        dead = [seq for seq, status in statuses.items() if status == Status.SUPERSEDED]
    return statuses, _heirs({ids[seq]: seq for seq in dead}, lines)


def _heirs(dead: Mapping[str, int], lines: Lines) -> dict[int, int]:
    heirs = {}
    walked: set[str] = set()  # shared by all matches, so a long history is walked once
    for first, origin in dead.items():
        pending = [first]
        while pending:
            id = pending.pop()
            if id in walked or id not in lines:
                continue
            walked.add(id)
            seq, status, successors = lines[id]
            pending += successors
            if status == Status.CURRENT:
                heirs[seq] = origin
    return heirs


def _lines_now(ws: Workspace, wanted: set[str]) -> Lines:
    """From the cached states, a whole slot at a step, which is far cheaper than resolving."""
    lines: Lines = {}
    asked: set[str] = set()
    while wanted:
        asked |= wanted
        rows = slot_mates(ws.db, ws.view, wanted)
        step = {id: (seq, status, ends.split()) for id, seq, status, ends in rows}
        lines |= step
        named = {id for _seq, _status, successors in step.values() for id in successors}
        wanted = {id for id in named if id not in lines and id not in asked}
    return lines


def _lines_then(ws: Workspace, ids: set[str], as_of: int | None, known_at: int | None) -> Lines:
    states = lookup.states_at(ws, ids, as_of, known_at)
    return {
        id: (seq, states[id].status, states[id].successors)
        for id, seq, _status, _ends in slot_mates(ws.db, ws.view, states)
        if id in states
    }
