"""When upkeep runs by itself. Finding that nothing is due costs one small file read."""

from __future__ import annotations

import json
import os
import time
from contextlib import suppress

from ..model.errors import StoreBusy, StoreError
from ..model.times import DAILY, DAY
from ..project.files import locked, read_small, write_atomically
from ..share.scopes import outer as scopes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from ..store.workspace import Workspace

    #: The chores that one caller does, in order, each with the time between its runs.
    Rota = Mapping[str, int]


_ROUTINE = ("lapse", "consolidate", "trim", "refold")

SERVER: Rota = {"scrub": 0, **dict.fromkeys((*_ROUTINE, "backup"), DAILY), "dedupe": 0, "judge": 0}
#: A person is waiting, so no model is called.
COMMAND: Rota = dict.fromkeys(("scrub", *_ROUTINE, "backup", "dedupe a little"), DAILY)
#: A hook has a deadline, so it rewrites no file and copies only a small one.
SESSION_END: Rota = dict.fromkeys((*_ROUTINE, "backup if small", "dedupe a little"), DAILY)
#: For hosts that report no session's end. It is a day late, so that any of the others comes first.
TURN_END: Rota = dict.fromkeys((*_ROUTINE, "backup or complain", "dedupe a little"), DAILY + DAY)

_FILE = "upkeep.json"
#: When a turn first ended here, from which a chore that was never done counts as late.
_BEGAN = "began"
_SLICE_SECONDS, _HOOK_SLICE_SECONDS = 0.25, 0.1
#: A hook with less time than this left starts nothing.
_HOOK_RESERVE_SECONDS = 0.5


def run_if_due(ws: Workspace, rota: Rota) -> bool:
    """Do one slice, and return whether another would get further."""
    folder = ws.project.folder
    if not (folder and ws.project.has_store and _has_time(ws)):
        return False
    path = os.path.join(folder, _FILE)
    if not _due(rota, _read(path), ws.now()):
        return False
    # Another process is at it, or the disk is full, which the caller's own work will report.
    with suppress(StoreBusy, OSError), locked(f"{path}.lock", 0):
        return _run(ws, rota, path)
    return False


def _run(ws: Workspace, rota: Rota, path: str) -> bool:
    done = _read(path)
    if rota is TURN_END and _BEGAN not in done:
        _stamp(path, done, _BEGAN, ws.now())
    stop_at = time.monotonic() + (_SLICE_SECONDS if ws.time_left() is None else _HOOK_SLICE_SECONDS)
    for name in _due(rota, done, ws.now()):
        if not _has_time(ws):
            return True
        while _step(ws, name):
            if time.monotonic() >= stop_at:
                return True
        if rota[name]:
            _stamp(path, done, name, ws.now())
    return False


def _step(ws: Workspace, name: str) -> bool:
    """A chore that fails is reported, waits its usual time, and holds up no other."""
    from ..store import failures
    from .chores import CHORES

    if ws.db.path is None:  # one that will not open raises here, and is its users' to report
        return False
    try:
        return CHORES[name](ws)
    except StoreBusy:
        raise
    except (StoreError, OSError) as error:
        failures.log(ws.project.home, ws.project.folder, f"upkeep: {name.split()[0]}", error)
        return False


def _has_time(ws: Workspace) -> bool:
    left = ws.time_left()
    return left is None or left >= _HOOK_RESERVE_SECONDS


def _due(rota: Rota, done: dict[str, int], now: int) -> list[str]:
    never = done.get(_BEGAN, 0) if rota is TURN_END else 0
    # A time in the future comes from a wrong clock, and must not put a chore off until then.
    return [name for name, gap in rota.items() if not 0 <= now - done.get(name, never) < gap]


def _stamp(path: str, done: dict[str, int], name: str, now: int) -> None:
    done[name] = now
    write_atomically(path, json.dumps(done), durable=False)


def _read(path: str) -> dict[str, int]:
    try:
        return {name: int(at) for name, at in json.loads(read_small(path) or "").items()}
    except (ValueError, TypeError, AttributeError, OverflowError):
        return {}


def run_slice(ws: Workspace) -> bool:
    """A slice of what is due, in the server or at a session's end. True if more remains."""
    in_hook = ws.time_left() is not None
    return _in_each_store(ws, SESSION_END if in_hook else SERVER)


def after_turn(ws: Workspace) -> None:
    """A slice of what nobody else has done in time."""
    run_if_due(ws, TURN_END)


def after_command(ws: Workspace) -> None:
    """A slice of what is due, once a command that saves has printed its result."""
    _in_each_store(ws, COMMAND)


def _in_each_store(ws: Workspace, rota: Rota) -> bool:
    """In the project's store, and then in the others. A link's cache is only scrubbed."""
    more = run_if_due(ws, rota)
    for_links = {name: gap for name, gap in rota.items() if name == "scrub"}
    told = list(ws.warnings)
    for outer in scopes.around(ws):
        with outer.spared():
            more = more or run_if_due(outer, for_links if outer.is_linked else rota)
    ws.warnings[:] = told  # whoever reads those stores is told
    return more
