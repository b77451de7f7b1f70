"""Reading records together with their cached state in one view."""

from __future__ import annotations

from ..model.records import State, Status
from . import meta
from .rows import AMONG, COLUMNS, listed, to_record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from ..model.records import Kind, Record
    from .database import Database

    #: A record with its seq and state.
    Stored = tuple[int, Record, State]

#: Stands for every checkout that holds no shared file.
BARE_VIEW = 1

_STATE = "s.status, s.valid_from, s.valid_to, s.pinned, s.successors, s.rivals, s.cyclic"
# CROSS JOIN fixes which table drives the query; a store has no statistics to choose by.
_BY_RECORD = "records r CROSS JOIN states s ON s.seq = r.seq"
_BY_STATE = "states s CROSS JOIN records r ON r.seq = s.seq"


def select(
    db: Database, view: int, where: str, params: Sequence[Any] = (), *, by_state: bool = False
) -> list[Stored]:
    """Rows of `records r` and `states s` that meet `where`, which may end in ORDER and LIMIT."""
    rows = db.rows(
        f"SELECT s.seq, {_STATE}, {COLUMNS} FROM {_BY_STATE if by_state else _BY_RECORD} "
        f"WHERE {in_view(view)} AND {where}",
        params,
    )
    return [(row[0], to_record(row[8:]), _to_state(*row[1:8])) for row in rows]


def in_view(view: int) -> str:
    """SQL for the rows of `states s` that a checkout reads."""
    return f"+s.view IN (0, {view:d})"


def by_ids(db: Database, view: int, ids: Iterable[str]) -> list[Stored]:
    return select(db, view, f"r.id {AMONG}", [listed(ids)])


def by_seqs(db: Database, view: int, seqs: Iterable[int]) -> list[Stored]:
    return select(db, view, f"r.seq {AMONG}", [listed(seqs)])


def newest(
    db: Database,
    view: int,
    statuses: Iterable[Status],
    kinds: Iterable[Kind],
    limit: int | None = None,
    offset: int = 0,
) -> list[Stored]:
    """Records of these statuses and kinds, latest start first."""
    wanted = None if limit is None else limit + offset
    present = totals(db, view)
    # One short index walk for each pair, so that a rare kind costs no more than a common one.
    starts = [
        row
        for status, kind in {(s.value, k.value) for s in statuses for k in kinds} & present.keys()
        for row in db.rows(
            f"SELECT s.valid_from, s.seq FROM states s WHERE {in_view(view)} AND s.status = ? "
            "AND s.kind = ? ORDER BY s.valid_from DESC, s.seq DESC LIMIT ?",
            (status, kind, -1 if wanted is None else wanted),
        )
    ]
    seqs = [seq for _start, seq in sorted(starts, reverse=True)[offset:wanted]]
    found = {stored[0]: stored for stored in by_seqs(db, view, seqs)}
    return [found[seq] for seq in seqs if seq in found]


def holding_any(
    db: Database,
    view: int,
    statuses: Iterable[Status],
    kinds: Iterable[Kind],
    pieces: Sequence[str],
    limit: int,
) -> list[Stored]:
    """The latest records whose text has one of these lower-case pieces near its start.

    Only ten times `limit` are read, so that a large store with few such records is no slower.
    """
    holds = " OR ".join(["instr(lower(substr(r.text, 1, 2000)), ?)"] * len(pieces))
    latest = (
        f"SELECT s.seq FROM states s WHERE s.status {AMONG} AND s.kind {AMONG} "
        f"AND {in_view(view)} ORDER BY +s.valid_from DESC LIMIT ?"
    )
    where = f"r.seq IN ({latest}) AND ({holds}) ORDER BY +s.valid_from DESC LIMIT ?"
    return select(db, view, where, (listed(statuses), listed(kinds), 10 * limit, *pieces, limit))


def disputed(db: Database, view: int) -> list[Stored]:
    where = "s.rivals != '' AND s.status = 'current' ORDER BY r.slot, +s.valid_from"
    return select(db, view, where, by_state=True)


def totals(db: Database, view: int) -> dict[tuple[str, str], tuple[int, int]]:
    """The number of records and of their characters, by status and kind."""
    rows = db.rows(
        "SELECT status, kind, sum(count), sum(size) FROM totals WHERE view IN (0, ?) AND count "
        "GROUP BY status, kind",
        [view],
    )
    return {(status, kind): (count, size) for status, kind, count, size in rows}


def cursor(db: Database) -> int:
    """A number that grows whenever some record's status, pin or dispute changes."""
    return int(meta.get(db, "cursor") or 0)


def view_of(db: Database, root: str) -> int:
    return int(db.value("SELECT view FROM views WHERE root = ?", [root]) or BARE_VIEW)


def due(db: Database, now: int) -> list[str]:
    """Records that were waiting for a time which has now come."""
    return db.column("SELECT r.id FROM states s JOIN records r USING (seq) WHERE s.due <= ?", [now])


def next_due(db: Database) -> int | None:
    soonest: int | None = db.value("SELECT min(due) FROM states WHERE due IS NOT NULL")
    return soonest


def _to_state(
    status: str, start: int, end: int | None, pinned: int, successors: str, rivals: str, cyclic: int
) -> State:
    links = tuple(successors.split()), tuple(rivals.split())
    return State(Status(status), start, end, bool(pinned), *links, bool(cyclic))
