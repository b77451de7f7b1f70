"""What happened on each recent day, in the user's zone."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import accumulate, pairwise

from ...model import dates, times
from ...model.records import SESSION_KINDS, Status
from ...store import entries
from ...store.workspace import Workspace
from .. import activity
from ..activity import Line
from . import queries

DAYS = 30
_MISSES = 5


@dataclass(frozen=True)
class Day:
    starts_at: int
    added: int  #: deliberate versions that began that day, whatever has become of them
    total: int  #: the same, up to and including that day
    hook_runs: int
    hook_failures: int


@dataclass(frozen=True)
class Miss:
    query: str
    at: int
    times: int


def day_edges(ws: Workspace) -> list[int]:
    """The start of each recent day, and of tomorrow."""
    today = datetime.fromisoformat(times.day(ws.now()))
    return [dates.from_datetime(today + timedelta(days=n)) for n in range(1 - DAYS, 2)]


def days(ws: Workspace, log: Sequence[Line]) -> list[Day]:
    edges = day_edges(ws)
    counts = {
        (status, kind): count
        for (status, kind), (count, _size) in entries.totals(ws.db, ws.view).items()
        if kind not in SESSION_KINDS and status not in (Status.ELSEWHERE, Status.SCHEDULED)
    }
    added = queries.count_begun(ws.db, ws.view, counts, list(pairwise(edges)))
    totals = list(accumulate(added, initial=sum(counts.values()) - sum(added)))[1:]
    runs = activity.hook_runs(log)
    failed = by_day((line["at"] for line in runs if not line["ok"]), edges)
    series = (edges, added, totals, by_day((line["at"] for line in runs), edges), failed)
    return [Day(*day) for day in zip(*series, strict=False)]


def misses(log: Sequence[Line]) -> list[Miss]:
    """The last few searches that found nothing, latest first."""
    found: dict[str, Miss] = {}
    for line in activity.about(log, "search"):
        if line.get("verdict") == "MISS" and (query := str(line.get("query") or "")):
            before = found.pop(query.casefold(), None)
            found[query.casefold()] = Miss(query, line["at"], before.times + 1 if before else 1)
    return list(found.values())[: -_MISSES - 1 : -1]


def by_day(moments: Iterable[int], edges: Sequence[int]) -> list[int]:
    counts = [0] * (len(edges) + 1)
    for moment in moments:
        counts[bisect_right(edges, moment)] += 1
    return counts[1:-1]
