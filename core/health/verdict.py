"""Whether memory is working, and the figures behind that answer."""

import os
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from enum import StrEnum

from ..model import times
from ..model.checks import UNWIRED, Check, Level
from ..model.records import SESSION_KINDS
from ..project.location import BACKUPS
from ..store import entries, failures
from ..store.failures import Failure
from ..store.workspace import Workspace
from . import activity, checks
from .stats import Stats, gather
from .views import trends
from .views.trends import Day, Miss
from .waiting import Waiting, waiting

#: For how long silence is still ordinary, and a failure counts as recent.
LATELY_DAYS = 7
_RECENT = 2 * times.DAY
_NOTICES = _FAILURES = 10
_BY_PLUGIN = Check(UNWIRED.name, Level.OK, "The plugin ran the last hook, and needs no wiring.")


class Condition(StrEnum):
    WORKING = "working"
    IMPAIRED = "impaired"  #: doctor finds no problem, but warns of the hooks or their wiring
    FAILING = "failing"  #: doctor finds a problem
    QUIET = "quiet"  #: no hook has run for a long time
    READY = "ready"  #: an agent is wired, and no hook has run yet
    UNCONNECTED = "unconnected"


@dataclass(frozen=True)
class Verdict:
    ok: bool  #: as doctor's
    condition: Condition
    checks: Sequence[Check]
    last_hook_at: int | None  #: of the last that succeeded
    waiting: Waiting
    warnings: Sequence[str]  #: all that is not well, in words
    notices: Sequence[str]  #: those of them that reading the store brought up, and no check has


@dataclass(frozen=True)
class Health(Verdict):
    kinds: Mapping[str, int]  #: current records that were saved on purpose
    captured: int  #: current episodes and session notes
    recent_failures: int
    recent_skips: int  #: hook runs that the host gave nothing usable
    failures: Sequence[Failure]  #: the latest first, whether or not they still count
    days: Sequence[Day]
    misses: Sequence[Miss]
    stats: Stats


def verdict(
    ws: Workspace, found: Sequence[Check], log: Sequence[activity.Line] | None = None
) -> Verdict:
    """`found` is what doctor finds, and `log` the activity log if that has been read."""
    log = activity.read(ws) if log is None else log
    runs = [run for run in activity.hook_runs(log) if run["ok"]]
    last = max((run["at"] for run in runs), default=None)
    if runs and runs[-1].get("plugin"):  # it needs no wiring, and shows only through its hooks
        found = [_BY_PLUGIN if check == UNWIRED else check for check in found]
    state = condition(ws.now(), found, last)
    said = [f"{c.message} {c.remedy or ''}".strip() for c in found if c.level is not Level.OK]
    new = dict.fromkeys(each for each in ws.warnings if not any(each in told for told in said))
    notices, ok = list(new)[:_NOTICES], state is not Condition.FAILING
    return Verdict(ok, state, found, last, waiting(ws), said + notices, notices)


def health(ws: Workspace, found: Sequence[Check] | None = None) -> Health:
    """`found` is what doctor finds. Without that, only the quick checks count."""
    found = quick_checks(ws) if found is None else found
    log, now = activity.read(ws), ws.now()
    stats, failed = gather(ws, log), failures.recent(ws.project)
    return Health(
        **vars(verdict(ws, found, log)),
        kinds={kind: n for kind, n in stats.by_kind.items() if kind not in SESSION_KINDS},
        captured=sum(stats.by_kind.get(kind, 0) for kind in SESSION_KINDS),
        recent_failures=sum(now - each.at < _RECENT for each in failed),
        recent_skips=activity.skipped_payloads(log, now - _RECENT),
        failures=failed[::-1][:_FAILURES],
        days=trends.days(ws, log),
        misses=trends.misses(log),
        stats=stats,
    )


def condition(now: int, found: Sequence[Check], last_hook_at: int | None) -> Condition:
    """Where the hosts were not checked, only hook runs can show that one is connected."""
    wiring = [check for check in found if check.name == UNWIRED.name]
    if any(check.level is Level.PROBLEM for check in found):
        return Condition.FAILING
    if UNWIRED in wiring:
        return Condition.UNCONNECTED
    if last_hook_at is None:
        return Condition.READY if wiring else Condition.UNCONNECTED
    if now - last_hook_at > LATELY_DAYS * times.DAY:
        return Condition.QUIET
    warned = {check.name for check in found if check.level is Level.WARNING}
    return Condition.IMPAIRED if warned & {"hooks", "wiring"} else Condition.WORKING


def quick_checks(ws: Workspace) -> list[Check]:
    """Those of doctor's that cost next to nothing."""
    parts = (checks.settings, checks.disk, checks.hook_failures, checks.payloads, checks.hook_paths)
    return [check for part in parts for check in part(ws)]


def stamp(ws: Workspace) -> Hashable:
    """It changes when the store, its backups or the settings do, and so doctor's findings may."""
    marks: list[Hashable] = [entries.cursor(ws.db), repr(ws.settings), tuple(ws.warnings)]
    if database := ws.project.database:
        for path in (database, os.path.join(os.path.dirname(database), BACKUPS)):
            with suppress(OSError):
                found = os.stat(path)
                marks.append((found.st_ino, found.st_size, found.st_mtime_ns))
    return tuple(marks)
