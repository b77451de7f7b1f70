"""Backups: whole, checked copies of the store in its own folder, of which a few are kept."""

from __future__ import annotations

import json
import os
import re
from contextlib import AbstractContextManager, suppress
from dataclasses import asdict, dataclass
from typing import Any

from ..model import dates
from ..model.errors import BadInput, StoreDamaged
from ..project.files import locked, read_small, write_atomically
from ..project.location import BACKUPS
from ..store.database import DEFAULT_WAIT
from ..store.workspace import Workspace
from . import maintenance

AUTOMATIC, MANUAL = "auto", "manual"
#: Kept of each sort, so that the daily ones never push out one that somebody asked for.
KEPT = 3
_PARTIAL = ".partial"
_ELSEWHERE = "backups.elsewhere"


@dataclass(frozen=True)
class Backup:
    path: str
    at: int
    sort: str  #: auto, manual, lost, or format<N> from before a migration
    bytes: int

    def as_json(self) -> dict[str, Any]:
        return {**asdict(self), "at": dates.iso(self.at)}


def existing(folder: str | None) -> list[Backup]:
    """The backups of the store in `folder`, newest first."""
    found = []
    with suppress(OSError):
        for file in list(os.scandir(os.path.join(folder, BACKUPS))) if folder else ():
            if name := re.fullmatch(r"(\d{1,17})-(\w+)\.db", file.name):
                with suppress(OSError):  # another process has rotated it away
                    found.append(Backup(file.path, int(name[1]), name[2], file.stat().st_size))
    return sorted(found, key=lambda backup: backup.at, reverse=True)


def bytes_on_disk(database: str | None) -> int:
    total = 0
    for path in (database, f"{database}-wal") if database else ():
        with suppress(OSError):
            total += os.path.getsize(path)
    return total


def lock(folder: str, wait: float = DEFAULT_WAIT) -> AbstractContextManager[None]:
    """Held while copying, so that no copy begun before a purge can appear after it."""
    return locked(os.path.join(folder, f"{BACKUPS}.lock"), wait)


def take(ws: Workspace, sort: str, wait: float = DEFAULT_WAIT) -> Backup:
    """Make a backup. The oldest goes only once the new one has been checked and is on disk."""
    folder = _store_folder(ws)
    os.makedirs(backups := os.path.join(folder, BACKUPS), mode=0o700, exist_ok=True)
    with lock(folder, wait):
        for name in os.listdir(backups):
            if _PARTIAL in name:  # left by a copy that was killed
                os.remove(os.path.join(backups, name))
        # Later than the others even if the clock went back, or it would be the first to go.
        at = max([ws.now(), *(backup.at + 1 for backup in existing(folder))])
        made = _copy(ws, os.path.join(backups, f"{at}-{sort}.db"), at, sort)
        for old in [backup for backup in existing(folder) if backup.sort == sort][KEPT:]:
            os.remove(old.path)
    return made


def copy_to(ws: Workspace, path: str) -> Backup:
    """A copy at a path of the caller's, which is never rotated or recovered from."""
    folder = _store_folder(ws)
    path, now = os.path.abspath(os.path.expanduser(path)), ws.now()
    if os.path.isdir(path):
        path = os.path.join(path, f"{now}-{MANUAL}.db")
    if os.path.lexists(path):
        raise BadInput(f"{path} already exists, and was left alone. Name a new file.")
    if not os.path.isdir(os.path.dirname(path)):
        raise BadInput(f"There is no folder {os.path.dirname(path)}. Make it, or name another.")
    with lock(folder):
        write_atomically(os.path.join(folder, _ELSEWHERE), json.dumps([*elsewhere(folder), path]))
        return _copy(ws, path, now, MANUAL)


def elsewhere(folder: str) -> list[str]:
    """The copies at paths of the caller's that are still there. A purge names them."""
    with suppress(ValueError, TypeError):
        paths = json.loads(read_small(os.path.join(folder, _ELSEWHERE)) or "")
        return list(filter(os.path.isfile, paths))
    return []


def _store_folder(ws: Workspace) -> str:
    if not (ws.project.folder and ws.db.path):
        raise BadInput('This project has no memory yet. Save something with "backstory note".')
    return ws.project.folder


def _copy(ws: Workspace, path: str, at: int, sort: str) -> Backup:
    partial = f"{path}.{os.getpid()}{_PARTIAL}"
    os.close(os.open(partial, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    try:
        maintenance.copy(ws.db, partial)
        if not maintenance.is_sound(partial):
            raise StoreDamaged(
                'The memory is damaged, so no backup was made. Run "backstory doctor".'
            )
        with open(partial, "r+b") as file:
            os.fsync(file.fileno())
        os.replace(partial, path)
    finally:
        with suppress(FileNotFoundError):
            os.remove(partial)
    return Backup(path, at, sort, os.path.getsize(path))


def back_up(ws: Workspace, path: str | None = None) -> Backup:
    if path is None:
        return take(ws, MANUAL)
    return copy_to(ws, path)
