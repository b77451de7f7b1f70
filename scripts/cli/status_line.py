"""`status --line`. A host runs it many times a turn, so the launcher can reach it without click."""

from __future__ import annotations

import _thread
import json
import os
import sys
from contextlib import suppress

from core.health import glance
from core.health.stoppages import stoppages
from core.model.errors import BackstoryError, StoreBusy
from core.project import location, sessions
from core.project.home import find_home
from core.text.wording import count

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

#: For a host's JSON. Standard input may also be a pipe that nobody writes to or closes.
_PATIENCE, _MOST_BYTES = 0.25, 1_000_000


def run(arguments: list[str]) -> bool:
    """Print the line if that is all that these arguments ask for. Else they are click's."""
    places, rest, words = {}, [], iter(arguments)
    for word in words:
        if word in ("--project", "--home") and (value := next(words, None)):
            places[word] = value
        else:
            rest.append(word)
    if rest != ["status", "--line"]:
        return False
    print(line(places.get("--project"), places.get("--home"))["line"])
    return True


def line(project: str | None, home: str | None) -> dict[str, Any]:
    """The counts, and their "line". Trouble is said in the line, where the person will see it."""
    if sessions.is_off(os.environ):
        return {"line": "Backstory: off"}
    sent, named = _sent(), project or os.environ.get("MEMORY_PROJECT_DIR")
    space = sent["workspace"] if isinstance(sent.get("workspace"), dict) else {}
    session, cwd, start = (
        value if isinstance(value, str) else None
        for value in (
            sent.get("session_id"),
            sent.get("cwd") or space.get("current_dir"),
            space.get("project_dir"),
        )
    )
    try:
        home = find_home(home)
        found = (
            location.locate(named, home)
            if named
            else sessions.project_of(home, session, cwd, start)
        )
        if stoppages(found):
            return {"line": 'Backstory: stopped; run "backstory doctor"'}
        counts = glance.glance(found, session)
    except StoreBusy:
        return {"line": "Backstory: busy"}
    except (BackstoryError, OSError, ValueError):
        return {"line": 'Backstory: not working; run "backstory doctor"'}
    return {"line": _worded(counts), **counts.as_dict()}


def _worded(counts: glance.Glance) -> str:
    parts = {
        "given": counts.given,
        "noted": counts.noted,
        "refused": counts.refused,
        "to review": counts.to_review,
        f"hook failure{'s' * (counts.failures != 1)}": counts.failures,
    }
    held = count(counts.memories, "memory", "memories")
    return ", ".join([f"Backstory: {held}", *(f"{n:,} {what}" for what, n in parts.items() if n)])


def _sent() -> dict[str, Any]:
    if sys.stdin is None or sys.stdin.isatty():
        return {}
    data, done = bytearray(), _thread.allocate_lock()

    def read() -> None:
        with suppress(OSError):
            while len(data) < _MOST_BYTES and (block := os.read(0, 1 << 16)):
                data.extend(block)
        done.release()

    done.acquire()
    _thread.start_new_thread(read, ())
    done.acquire(timeout=_PATIENCE)
    with suppress(ValueError, RecursionError):
        if isinstance(sent := json.loads(bytes(data)), dict):
            return sent
    return {}
