"""Whether memory is working, and the figures behind that answer."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from core.anchors import freshness
from core.base import times
from core.health import activity, checks
from core.insight import review, trends
from core.insight.stats import Stats, gather
from core.insight.trends import Day, Miss
from core.records import SESSION_KINDS, Status
from core.storage import failures, purges
from core.workspace import Workspace

#: For how long a failure still deserves attention, and silence is still ordinary.
_FAILURE_MATTERS = 2 * times.DAY
_QUIET_AFTER = 14 * times.DAY
_WARNINGS = 5


class Condition(StrEnum):
    WORKING = "working"
    IMPAIRED = "impaired"  #: hooks run, but one failed lately or a part that was set up is down
    FAILING = "failing"  #: the last hook run failed
    QUIET = "quiet"  #: no hook has run for a long time
    UNCONNECTED = "unconnected"  #: no hook is known to have run


@dataclass(frozen=True)
class Waiting:
    """How much awaits a decision."""

    disputes: int
    proposals: int
    duplicates: int
    stale: int


@dataclass(frozen=True)
class Health:
    condition: Condition
    kinds: Mapping[str, int]  #: current records that were saved on purpose
    captured: int  #: current episodes and session notes
    last_hook_at: int | None  #: of the last that succeeded
    recent_failures: int
    recent_skips: int  #: hook runs that the host gave nothing usable
    waiting: Waiting
    warnings: Sequence[str]
    days: Sequence[Day]
    misses: Sequence[Miss]
    stats: Stats


def health(ws: Workspace) -> Health:
    log, now = activity.read(ws), ws.now()
    stats = gather(ws, log)
    runs = [(run["at"], bool(run["ok"])) for run in activity.hook_runs(log)]
    failed = [each for each in failures.recent(ws.project) if now - each.at < _FAILURE_MATTERS]
    waiting = Waiting(
        disputes=len(review.disputes(ws)),
        proposals=stats.by_status.get(Status.PROPOSED, 0),
        duplicates=stats.flags["possible_duplicate"],
        stale=len(freshness.stale_seqs(ws)),
    )
    return Health(
        condition=condition(now, runs, len(failed), has_problem=bool(stats.search.problem)),
        kinds={kind: n for kind, n in stats.by_kind.items() if kind not in SESSION_KINDS},
        captured=sum(stats.by_kind.get(kind, 0) for kind in SESSION_KINDS),
        last_hook_at=max((at for at, ok in runs if ok), default=None),
        recent_failures=len(failed),
        recent_skips=activity.skipped_payloads(log, now - _FAILURE_MATTERS),
        waiting=waiting,
        warnings=list(dict.fromkeys(_warnings(ws)))[:_WARNINGS],
        days=trends.days(ws, log),
        misses=trends.misses(log),
        stats=stats,
    )


def _warnings(ws: Workspace) -> Iterator[str]:
    """Doctor's findings that cost nothing to get, and whatever reading the store brought up."""
    yield from (f"{check.message} {check.remedy}" for check in checks.disk(ws))
    if purges.unscrubbed(ws.db):
        yield f"The text of a purged memory may still be on disk. {checks.FIX}"
    yield from ws.loaded_settings.problems
    yield from ws.warnings


def condition(
    now: int, runs: Sequence[tuple[int, bool]], recent_failures: int, *, has_problem: bool
) -> Condition:
    """`runs` has the time of each logged hook run, and whether it succeeded.

    A hook that fails before there is a store leaves a failure and no run.
    """
    if not runs:
        return Condition.FAILING if recent_failures else Condition.UNCONNECTED
    at, succeeded = max(runs)
    if now - at > _QUIET_AFTER:
        return Condition.QUIET
    if not succeeded:
        return Condition.FAILING
    return Condition.IMPAIRED if recent_failures or has_problem else Condition.WORKING
