"""When upkeep runs by itself. Finding that nothing is due costs one small file read."""

from __future__ import annotations

import json
import os
import time
from contextlib import suppress

from core.errors import StoreBusy
from core.files import read_small, write_atomically
from core.storage.locks import locked
from core.times import DAY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.workspace import Workspace

_FILE = "upkeep.json"
#: A little under a day, so that someone who works the same hours gets each chore daily.
DAILY = DAY * 5 // 6
#: The time between runs of each chore, in the order they are done.
INTERVALS = {
    "scrub": 0,
    "lapse": DAILY,
    "consolidate": DAILY,
    "trim": DAILY,
    "backup": DAILY,
    "dedupe": 0,
    "judge": 0,
}
#: The others wait for the server: they rewrite the whole file, read every text or call a model.
_IN_HOOKS = ("lapse", "consolidate", "trim", "backup")
_SLICE_SECONDS, _HOOK_SLICE_SECONDS = 0.25, 0.1
#: A hook with less time than this left starts nothing.
_HOOK_RESERVE_SECONDS = 0.5


def run_if_due(ws: Workspace) -> bool:
    """Do one slice, and return whether another would get further."""
    folder, left = ws.project.folder, ws.time_left()
    if not (folder and ws.project.has_store) or (left is not None and left < _HOOK_RESERVE_SECONDS):
        return False
    path = os.path.join(folder, _FILE)
    if not _due(ws, _read(path)):
        return False
    # Another process is at it, or is writing. Either way this can wait.
    with suppress(StoreBusy), locked(f"{path}.lock", 0):
        return _run(ws, path, _SLICE_SECONDS if left is None else _HOOK_SLICE_SECONDS)
    return False


def _run(ws: Workspace, path: str, seconds: float) -> bool:
    from core.upkeep.chores import CHORES

    done = _read(path)
    stop_at = time.monotonic() + seconds
    for name in _due(ws, done):
        while CHORES[name](ws):
            if time.monotonic() >= stop_at:
                return True
        if INTERVALS[name]:
            done[_stamp(ws, name)] = ws.now()
            write_atomically(path, json.dumps(done), durable=False)
    return False


def _due(ws: Workspace, done: dict[str, int]) -> list[str]:
    now = ws.now()
    names = INTERVALS if ws.time_left() is None else _IN_HOOKS
    # A time in the future comes from a wrong clock, and must not put a chore off until then.
    return [n for n in names if not 0 <= now - done.get(_stamp(ws, n), 0) < INTERVALS[n]]


def _stamp(ws: Workspace, name: str) -> str:
    """A hook passes over a large store's backup, which must stay due for the server."""
    return "backup in a hook" if name == "backup" and ws.time_left() is not None else name


def _read(path: str) -> dict[str, int]:
    try:
        return {name: int(at) for name, at in json.loads(read_small(path) or "").items()}
    except (ValueError, TypeError, AttributeError, OverflowError):
        return {}
