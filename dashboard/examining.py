"""Doctor's findings for a page that asks every two seconds.

What is cheap is checked each time. What is not is kept until something it depends on changes.
"""

import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial

from core.api import Memory
from core.health import doctor, verdict
from core.model import times
from core.model.checks import Check, Level
from core.project.location import Project
from core.store import rows

#: Doctor's checks of the hosts, which live above the dashboard. The flag says to run the hooks.
Wiring = Callable[[Project, bool], list[Check]]

#: Reading a store in full holds its write lock, so a larger one is read only when asked.
MOST_READ_UNASKED = 5_000
#: Seconds for which findings are kept at least, and as a multiple of the CPU time that they took.
_KEPT, _RESTS = 20, 30
#: The same for reading a large store, which this thread's time understates.
_READ_WHOLE = 300
#: Nothing shows that an installation has changed, so the hooks are tried again after this many
#: seconds: soon while Health is open or they fail, and otherwise seldom. Older findings are void.
_TRIED_SOON, _TRIED_SELDOM, _VOID = 5, 60, 90
#: Findings that took more seconds of CPU than this are not renewed for every write.
_COSTLY = 0.5
#: Seconds after which a problem is looked at again, as a lock or a server can clear unseen.
_RETRY = 3


@dataclass(frozen=True)
class Exam:
    checks: list[Check]
    is_trying: bool  #: the wired hooks are still being tried out
    #: For a store too large to read unasked: when it last was, or 0 for not yet.
    read_whole_at: int | None


class _Kept:
    """The last findings of one costly check, which stand for at least `seconds`."""

    def __init__(self, seconds: int, rests: int = _RESTS) -> None:
        self._seconds, self._rests = seconds, rests
        self.lock = threading.Lock()
        self.checks: list[Check] = []
        self.stamp: Hashable = None
        self.cost = self._ended = 0.0

    @property
    def age(self) -> float:
        return time.monotonic() - self._ended

    @property
    def has_problem(self) -> bool:
        return any(check.level is Level.PROBLEM for check in self.checks)

    def holds(self, stamp: Hashable) -> bool:
        return stamp == self.stamp and self.age < max(self._seconds, self._rests * self.cost)

    def renew(self, stamp: Hashable, work: Callable[[], list[Check]]) -> None:
        with self.lock:
            if not self.holds(stamp):
                started = time.thread_time()
                self.checks, self.stamp = work(), stamp
                self.cost, self._ended = time.thread_time() - started, time.monotonic()


class Examiner:
    """For one project."""

    def __init__(self, wiring: Wiring | None) -> None:
        self._wiring = wiring
        self._trial, self._store, self._whole = (
            _Kept(_TRIED_SOON, 0),
            _Kept(_KEPT),
            _Kept(_READ_WHOLE),
        )
        self._read_whole_at = 0

    def examine(self, memory: Memory, *, wait: bool, closely: bool = True) -> Exam:
        """Unless it is to `wait`, the hooks are tried out in the background."""
        wiring, is_trying = self._wired(memory.project, wait=wait, closely=closely)
        fresh = verdict.quick_checks(memory.ws)
        is_small = rows.last_seq(memory.ws.db) <= MOST_READ_UNASKED
        stamp, store = verdict.stamp(memory.ws), self._store
        if store.has_problem and store.age > _RETRY:
            store.stamp = None
        if store.has_problem or store.cost < _COSTLY or not store.holds(store.stamp):
            store.renew(stamp, lambda: doctor.examine(memory.ws, whole=is_small))
        if self._whole.has_problem:
            self._whole.renew(stamp, partial(doctor.examine, memory.ws))
        whole = [c for c in self._whole.checks if c.name in ("store", "index") and not is_small]
        known = fresh
        for found in (whole, self._store.checks):
            names = {check.name for check in known}
            known = known + [check for check in found if check.name not in names]
        return Exam(wiring + known, is_trying, None if is_small else self._read_whole_at)

    def read_whole(self, memory: Memory) -> None:
        self._whole.renew(object(), partial(doctor.examine, memory.ws))
        self._read_whole_at = times.now()

    def _wired(self, project: Project, *, wait: bool, closely: bool) -> tuple[list[Check], bool]:
        if (wiring := self._wiring) is None:
            return [], False
        read, trial = wiring(project, False), self._trial
        stamp = tuple(read)
        rest = _TRIED_SOON if closely or trial.has_problem else _TRIED_SELDOM
        if wait:
            trial.renew(stamp, lambda: wiring(project, True))
        elif (trial.stamp != stamp or trial.age > rest) and not trial.lock.locked():
            arguments = (stamp, lambda: wiring(project, True))
            threading.Thread(target=trial.renew, args=arguments, daemon=True).start()
        is_tried = trial.stamp == stamp and trial.age < _VOID
        return trial.checks if is_tried else read, not is_tried
