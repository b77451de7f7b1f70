"""A few counts for a status line. A host asks many times a turn, so this loads and reads little."""

from __future__ import annotations

import time
from contextlib import closing

from ..model.records import SESSION_KINDS, Actor, Status
from ..model.times import DAY
from ..model.value import Value
from ..recall import given
from ..store import entries, failures
from ..store.entries import in_view
from ..store.workspace import Workspace
from .waiting import waiting

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..project.location import Project
    from ..store.database import Database


_LEARNED = (
    "FROM records r CROSS JOIN states s ON s.seq = r.seq WHERE {} AND +s.kind NOT IN "
    "('session', 'episode') AND +s.status IN ('current', 'proposed', 'scheduled') AND {} "
    # A guess that no session is given is nothing learned.
    "AND NOT (+s.status = 'proposed' AND r.origin = 'hook' AND r.lesson IS NULL)"
)


_SECONDS = 0.6


def count_learned(db: Database, view: int, since: int) -> list[tuple[str, bool, int]]:
    """The standing records since then, by their origin and by whether they have a ref."""
    where = _LEARNED.format(in_view(view), "r.recorded_at >= ?")
    return db.rows(f"SELECT r.origin, r.ref IS NOT NULL, count(*) {where} GROUP BY 1, 2", [since])


def latest_learned(db: Database, view: int, since: int, limit: int) -> list[int]:
    where = _LEARNED.format(in_view(view), "r.recorded_at >= ?")
    sql = f"SELECT r.seq {where} ORDER BY r.recorded_at DESC, 1 DESC LIMIT ?"
    return db.column(sql, (since, limit))


def _count_learned_in(db: Database, view: int, session: str) -> int:
    where = _LEARNED.format(in_view(view), "r.session = ?")
    return int(db.value(f"SELECT count(*) {where}", [session]))


class Glance(Value):
    memories: int  #: the project's current ones, without what sessions left
    to_review: int
    failures: int  #: of hooks, in the last day
    #: The rest are of one session, if the host named it.
    given: int = 0  #: records that hooks quoted or named
    noted: int = 0
    refused: int = 0


def glance(project: Project, session: str | None) -> Glance:
    """It catches nothing up, so it never waits for a writer."""
    with closing(Workspace(project, Actor(), deadline=time.monotonic() + _SECONDS)) as ws:
        return _counted(ws, session)


def _counted(ws: Workspace, session: str | None) -> Glance:
    db, view = ws.db, ws.view
    totals = {pair: count for pair, (count, _size) in entries.totals(db, view).items()}
    kept = [(status, n) for (status, kind), n in totals.items() if kind not in SESSION_KINDS]
    found = Glance(
        sum(count for status, count in kept if status == Status.CURRENT),
        waiting(ws).total,
        sum(failure.at > ws.now() - DAY for failure in failures.recent(ws.project)),
    )
    if not session:
        return found
    lines = given.of_session(ws.project, session)
    return found.replace(
        given=len({id for line in lines for id in given.ids_in(str(line.get("text")))}),
        noted=_count_learned_in(db, view, session),
        refused=sum(bool(line.get("refused")) for line in lines),
    )
