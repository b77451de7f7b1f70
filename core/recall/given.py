"""The text that hooks gave to models: one log of JSON lines for each session.

Plain files, so that an answer is on record even when the store was busy or damaged. A project
without a store has its lines in the home, marked with its root.
"""

from __future__ import annotations

import os
import time
from contextlib import suppress

from ..hosts.host import heard_in
from ..model import times
from ..model.errors import StoreBusy
from ..model.ids import derived_id
from ..project.files import locked, read_small, write_atomically
from ..store import logs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from ..hosts.host import Payload
    from ..project.location import Project


FOLDER = "given"
#: Sessions whose text is kept, and the size at which a session's log lets its older half go.
SESSIONS, _BYTES = 200, 500_000
_SUFFIX = ".log"
#: Names the sessions that have lost text to those limits.
_EXPIRED, _EXPIRED_BYTES = "expired", 200_000
#: In the home, the short ids of purged records. It counts for longer than any hook can last.
_PURGED, _PURGED_SECONDS = "given.purged", 60
_LOCK, _WAIT = "given.purged.lock", 1.0


def add_answer(
    project: Project, event: str, payload: Payload, answer: str, at: int | None = None
) -> None:
    """Put on record what the model reads of a hook's whole output, once the host has that."""

    text, refused = heard_in(answer)
    if text:
        files = (path.removeprefix(project.root + os.sep) for path in payload.paths[:5])
        about = payload.source if event == "session-start" else ", ".join(files)[:300]
        line = {"at": at or times.now(), "session": (payload.session or "")[:200], "event": event}
        details = {"host": payload.host, "agent": payload.agent, "about": about, "refused": refused}
        whole = {**line, **{k: v for k, v in details.items() if v}, "text": text}
        add(project, whole)


def add(project: Project, line: dict[str, Any]) -> None:
    """`line` has a "session". Like any log, this never makes the logged work fail.

    Its hook may have read a record just before a purge. Under the lock, the line is either on disk
    before the purge rewrites the logs, or learns of the purge here.
    """
    with suppress(OSError, StoreBusy):
        os.makedirs(project.home, mode=0o700, exist_ok=True)
        with locked(os.path.join(project.home, _LOCK), _WAIT):
            if purged := _just_purged(project.home):
                from .erasing import Eraser

                line = Eraser(purged).line(line)
            _append(project, line)


def _append(project: Project, line: dict[str, Any]) -> None:
    folder, name = folders(project)[0], _name(line["session"])
    line = line if project.folder else {**line, "root": project.main_root}
    older, newer = logs.files(folder, name)
    had_older = os.path.exists(older)
    if not (had_older or os.path.exists(newer)):
        os.makedirs(folder, mode=0o700, exist_ok=True)
        _make_room(folder)
    if logs.append(folder, name, line, _BYTES) and had_older:
        _mark_expired(folder, line)


def _just_purged(home: str) -> set[str]:
    path = os.path.join(home, _PURGED)
    with suppress(OSError):
        if time.time() - os.path.getmtime(path) < _PURGED_SECONDS:
            return set((read_small(path) or "").split())
    return set()


def note_purged(home: str, short_ids: Iterable[str], wait: float) -> None:
    """Call it before the logs are rewritten."""
    with locked(os.path.join(home, _LOCK), wait):
        write_atomically(os.path.join(home, _PURGED), " ".join({*_just_purged(home), *short_ids}))


def of_session(project: Project, session: str | None) -> list[dict[str, Any]]:
    """Oldest first."""
    return read(project, _name(session))


def names(project: Project) -> list[str]:
    """Of the logs that may have lines of this project, the one last written to first."""
    dated = sorted((pair for folder in folders(project) for pair in _dated(folder)), reverse=True)
    return list(dict.fromkeys(name for _at, name in dated))


def read(project: Project, name: str) -> list[dict[str, Any]]:
    found = [
        line
        for folder in folders(project)
        for line in logs.read(folder, name)
        if line.get("root", project.main_root) == project.main_root
        and isinstance(line.get("at"), int)
        and isinstance(line.get("session"), str)
    ]
    return sorted(found, key=lambda line: line["at"])


def expired(project: Project) -> set[str]:
    """The sessions that have lost some or all of their text."""
    return {line["session"] for line in read(project, _EXPIRED)}


def ids_in(text: str) -> list[str]:
    """The short ids of a text's items."""
    items = (line[3:].partition("] ")[0] for line in text.split("\n") if line.startswith("- ["))
    return [id for id in items if id.isalnum()]


def folders(project: Project) -> list[str]:
    return [os.path.join(parent, FOLDER) for parent in (project.folder, project.home) if parent]


def paths(folder: str) -> list[str]:
    """Every file in one of the `folders` that holds text."""
    found = (path for _at, name in _dated(folder) for path in logs.files(folder, name))
    return [path for path in dict.fromkeys(found) if os.path.isfile(path)]


def _name(session: str | None) -> str:
    return derived_id(session or "") + _SUFFIX


def _dated(folder: str) -> list[tuple[int, str]]:
    found = []
    with suppress(OSError), os.scandir(folder) as files:
        for file in files:
            if (name := file.name.removesuffix(".1")).endswith(_SUFFIX):
                with suppress(OSError):
                    found.append((file.stat().st_mtime_ns, name))
    return found


def _make_room(folder: str) -> None:
    if len(os.listdir(folder)) < SESSIONS:
        return
    latest_first = dict.fromkeys(name for _at, name in sorted(_dated(folder), reverse=True))
    for name in list(latest_first)[SESSIONS - 1 :]:
        for line in logs.read(folder, name)[-1:]:
            _mark_expired(folder, line)
        for path in logs.files(folder, name):
            with suppress(OSError):
                os.remove(path)


def _mark_expired(folder: str, line: dict[str, Any]) -> None:
    mark = {name: value for name, value in line.items() if name in ("at", "session", "root")}
    logs.append(folder, _EXPIRED, mark, _EXPIRED_BYTES)
