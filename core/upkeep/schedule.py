"""When upkeep runs by itself. Finding that nothing is due costs one small file read."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Mapping
from contextlib import suppress

from ..model.errors import StoreBusy, StoreError
from ..model.times import DAILY
from ..project.files import locked, read_small, write_atomically
from ..share.scopes import outer
from ..store import failures
from ..store.workspace import Workspace

#: The chores that a caller does, in order, each with the time between its runs.
Rota = Mapping[str, int]

_ROUTINE = ("lapse", "consolidate", "trim", "refold")
_IN_FULL: Rota = {
    "scrub": 0,
    **dict.fromkeys((*_ROUTINE, "backup"), DAILY),
    "dedupe": 0,
    "judge": 0,
}
_BRIEFLY: Rota = dict.fromkeys(("scrub", *_ROUTINE, "backup in time", "dedupe a little"), DAILY)

#: When each chore was last finished.
_FILE = "upkeep.json"
_SLICE_SECONDS = 0.25
#: With less time than this left, no chore is started.
_RESERVE_SECONDS = 0.5


def run_slice(ws: Workspace) -> bool:
    """A slice of what is due, for the server, which calls again while this returns True."""
    return _in_each_store(ws, _IN_FULL)


def run_briefly(ws: Workspace) -> None:
    """One slice that calls no model, for a process that ends soon: a command, or the worker."""
    _in_each_store(ws, _BRIEFLY)


def _in_each_store(ws: Workspace, rota: Rota) -> bool:
    """In the project's store, and then in the others. A link's cache is only scrubbed."""
    more = _run_if_due(ws, rota)
    told = list(ws.warnings)
    for other in outer.around(ws):
        with other.spared():
            more = more or _run_if_due(other, {"scrub": rota["scrub"]} if other.is_linked else rota)
    ws.warnings[:] = told  # whoever reads those stores is told
    return more


def _run_if_due(ws: Workspace, rota: Rota) -> bool:
    """Do one slice, and return whether another would get further."""
    folder = ws.project.folder
    if not (folder and ws.project.has_store):
        return False
    path = os.path.join(folder, _FILE)
    if not _due(rota, _read(path), ws.now()):
        return False
    # Another process is at it, or the disk is full, which the caller's own work will report.
    with suppress(StoreBusy, OSError), locked(f"{path}.lock", 0):
        return _run(ws, rota, path)
    return False


def _run(ws: Workspace, rota: Rota, path: str) -> bool:
    done, stop_at = _read(path), time.monotonic() + _SLICE_SECONDS
    for name in _due(rota, done, ws.now()):
        if (left := ws.time_left()) is not None and left < _RESERVE_SECONDS:
            return True
        while _step(ws, name):
            if time.monotonic() >= stop_at:
                return True
        if rota[name]:
            done[name] = ws.now()
            write_atomically(path, json.dumps(done), durable=False)
    return False


def _step(ws: Workspace, name: str) -> bool:
    """A chore that fails is reported, waits its usual time, and holds up no other."""
    # The chores load most of Backstory, and the worker comes here after every turn.
    from .chores import CHORES

    if ws.db.path is None:  # a store that will not open raises here, and its users report that
        return False
    try:
        return CHORES[name](ws)
    except StoreBusy:
        raise
    except (StoreError, OSError) as error:
        failures.log(ws.project.home, ws.project.folder, f"upkeep: {name.split()[0]}", error)
        return False


def _due(rota: Rota, done: dict[str, int], now: int) -> list[str]:
    # A time in the future comes from a wrong clock, and must not put a chore off until then.
    return [name for name, gap in rota.items() if not 0 <= now - done.get(name, 0) < gap]


def _read(path: str) -> dict[str, int]:
    try:
        return {name: int(at) for name, at in json.loads(read_small(path) or "").items()}
    except (ValueError, TypeError, AttributeError, OverflowError):
        return {}
