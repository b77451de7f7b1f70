"""Noticing that a store has been deleted or cannot be written, and saying so."""

from __future__ import annotations

import os
import sys
from contextlib import suppress

from ..project.location import BACKUPS, Project

#: The sort of the last backup of a store that was then deleted. It is never rotated away.
LOST = "lost"
_UNTOLD = ".gone"
_FEWEST_FREE_BYTES = 200_000


def marker(database: str) -> str:
    """SQLite takes an empty or absent file for a new database; this says that it once was not."""
    return database + ".made"


def gone(project: Project) -> str | None:
    """A line for as long as the store is missing."""
    path = project.database
    missing = path and not project.has_store and os.path.exists(marker(path))
    return _went(path) if path and missing else None


def start_afresh(database: str) -> None:
    """Before a new store takes a deleted one's place, keep the way back."""
    with suppress(FileNotFoundError):  # another process has been here
        os.replace(marker(database), database + _UNTOLD)
        if last := _last_backup(database):
            os.replace(last, f"{last.rpartition('-')[0]}-{LOST}.db")


def notice(project: Project) -> str | None:
    """For a session's start: that nothing can be saved, or once that the store was replaced."""
    if line := _unwritable(project):
        return f'Backstory: {line}, so nothing new is being remembered. Run "backstory doctor".'
    if path := project.database:
        with suppress(OSError):
            os.remove(path + _UNTOLD)
            return f"Backstory: {_went(path)}"
    return None


def nearest_folder(project: Project) -> str:
    """The store's folder, or the one that it would be made in."""
    folder = project.folder or project.home
    while not os.path.lexists(folder) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    return folder


def is_read_only(database: str) -> bool:
    places = (database, os.path.dirname(database) or os.curdir)
    return os.path.exists(database) and not all(os.access(place, os.W_OK) for place in places)


def _unwritable(project: Project) -> str | None:
    folder = nearest_folder(project)
    if not (os.path.isdir(folder) and os.access(folder, os.W_OK | os.X_OK)):
        return f"{folder} cannot be written to"
    if project.database and is_read_only(project.database):
        return f"{project.database} is read-only"
    if sys.platform != "win32":
        disk = os.statvfs(folder)
        if disk.f_blocks and disk.f_bavail * disk.f_frsize < _FEWEST_FREE_BYTES:
            return f"the disk holding {folder} is full"
    return None


def _went(database: str) -> str:
    then = (
        '"backstory doctor --fix" brings back the last backup, and keeps what was saved since.'
        if _last_backup(database)
        else "There is no backup, so it starts empty."
    )
    return f"This project's memory is gone: {database} was deleted. {then}"


def _last_backup(database: str) -> str | None:
    folder = os.path.join(os.path.dirname(database), BACKUPS)
    with suppress(OSError, ValueError):
        names = (name for name in os.listdir(folder) if name.endswith(".db"))
        times = ((int(at), name) for name in names if (at := name.partition("-")[0]).isdecimal())
        return os.path.join(folder, max(times)[1])
    return None
