"""What happened on each recent day, in the user's zone."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import accumulate, pairwise

from core.base import times
from core.health import activity
from core.health.activity import Line
from core.records import SESSION_KINDS, Status
from core.storage import entries, insight
from core.workspace import Workspace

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


def days(ws: Workspace, log: Sequence[Line]) -> list[Day]:
    today = datetime.fromisoformat(times.day(ws.now()))
    edges = [times.from_datetime(today + timedelta(days=n)) for n in range(1 - DAYS, 2)]
    counts = {
        (status, kind): count
        for (status, kind), (count, _size) in entries.totals(ws.db, ws.view).items()
        if kind not in SESSION_KINDS and status not in (Status.ELSEWHERE, Status.SCHEDULED)
    }
    added = insight.count_begun(ws.db, ws.view, counts, list(pairwise(edges)))
    totals = list(accumulate(added, initial=sum(counts.values()) - sum(added)))[1:]
    runs = activity.hook_runs(log)
    failed = [line for line in runs if not line["ok"]]
    series = (edges, added, totals, _by_day(runs, edges), _by_day(failed, edges))
    return [Day(*day) for day in zip(*series, strict=False)]


def misses(log: Sequence[Line]) -> list[Miss]:
    """The last few searches that found nothing, latest first."""
    found: dict[str, Miss] = {}
    for line in activity.about(log, "search"):
        if line.get("verdict") == "MISS" and (query := str(line.get("query") or "")):
            before = found.pop(query.casefold(), None)
            found[query.casefold()] = Miss(query, line["at"], before.times + 1 if before else 1)
    return list(found.values())[: -_MISSES - 1 : -1]


def _by_day(lines: Sequence[Line], edges: Sequence[int]) -> list[int]:
    counts = [0] * (len(edges) + 1)
    for line in lines:
        counts[bisect_right(edges, line["at"])] += 1
    return counts[1:-1]
