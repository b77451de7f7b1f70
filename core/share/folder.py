"""Listing a checkout's shared files, fast enough to do before every read.

A folder's own time misses an edit made in place, and git's index misses whatever is not
staged, so each file is asked for its status. None is opened.
"""

from __future__ import annotations

import os
import time
from functools import cached_property
from operator import attrgetter
from stat import S_IFDIR, S_ISDIR, S_ISLNK
from zlib import crc32

from ..model.records import Kind
from ..project.location import SHARED_FOLDER
from ..project.paths import is_same_tick

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..project.location import Project

    _Status = tuple[int, ...]

#: The newest file format that this version reads, and the one that it writes.
FORMAT = 1
SUFFIXES = (".md", ".markdown")

_status = attrgetter("st_mode", "st_ino", "st_size", "st_mtime_ns", "st_ctime_ns")
_OWN_FOLDERS = frozenset({"events", "progress", *(f"{kind}s" for kind in Kind)})
_MAX_DEPTH = 8
_ATTEMPTS = 5


class Listing:
    """All that lies under `.backstory/`. Paths start at the checkout, with forward slashes."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._taken_at = time.time_ns()
        self._folders: dict[str, dict[str, _Status]] = {}
        self._refused: dict[str, _Status] = {}
        top = project.place(SHARED_FOLDER)
        if os.path.islink(top):
            self._refused[SHARED_FOLDER] = _status(os.lstat(top))
        elif top != project.home and os.path.isdir(top):
            self._walk(SHARED_FOLDER, (S_IFDIR, 0, 0, 0, 0))

    def signature(self) -> str:
        """Changes when anything is added, removed, renamed or written to."""
        # Unlike that of a string, the hash of a tuple of integers is the same in every process.
        parts = [
            (checksum("/".join(entries)), *entries.values())
            for entries in (self._refused, *self._folders.values())
        ]
        return f"{FORMAT}:{hash(tuple(parts))}"

    @cached_property
    def files(self) -> dict[str, _Status]:
        """The Markdown files, and whatever could hide some: links and unlisted folders."""
        return self._refused | {
            f"{folder}/{name}": status
            for folder, entries in self._folders.items()
            for name, status in entries.items()
            if (_is_memory(name) and not S_ISDIR(status[0])) or S_ISLNK(status[0])
        }

    @property
    def folders(self) -> list[str]:
        return list(self._folders)

    def stamps(self) -> dict[str, str]:
        """Each file's path, under a stamp that lasts for as long as that file is left alone."""
        return {stamp_of(path, status): path for path, status in self.files.items()}

    def paths_of(self, stamps: Iterable[str]) -> dict[str, str]:
        """The part of `stamps()` that has these, at a fraction of its cost."""
        wanted = {int(stamp.rpartition(":")[2]) for stamp in stamps}
        found = self._refused | {
            f"{folder}/{name}": status
            for folder, entries in self._folders.items()
            for name, status in entries.items()
            if hash(status) in wanted
        }
        return {stamp_of(path, status): path for path, status in found.items()}

    def size(self, path: str) -> int:
        return self.files[path][2]

    def just_written(self) -> set[str]:
        """Files so new that a second write could still get the same time, and so go unseen."""
        return {
            path
            for path, status in self.files.items()
            for moment in status[-2:]
            if is_same_tick(moment, self._taken_at)
        }

    def _walk(self, folder: str, status: _Status) -> None:
        shallow = folder.count("/") <= _MAX_DEPTH
        entries = _entries(self._project.place(folder)) if shallow else None
        if entries is None:
            self._refused[folder] = status
            return
        if self._project.files and folder == SHARED_FOLDER:  # it may hold much else of the person's
            entries = {
                name: inner
                for name, inner in entries.items()
                if name in _OWN_FOLDERS or (_is_memory(name) and not S_ISDIR(inner[0]))
            }
        self._folders[folder] = entries
        for name in [name for name, inner in entries.items() if S_ISDIR(inner[0])]:
            self._walk(f"{folder}/{name}", entries[name])


def checksum(text: str) -> int:
    return crc32(text.encode("utf-8", "surrogatepass"))


def checksum_in(stamp: str) -> int:
    """That of the file's path."""
    return int(stamp.split(":")[1])


def stamp_of(path: str, status: _Status = ()) -> str:
    return f"{FORMAT}:{checksum(path)}:{hash(status)}"


def _entries(place: str) -> dict[str, _Status] | None:
    """The status of each name in a folder, or None if it cannot be listed."""
    for _ in range(_ATTEMPTS):
        try:
            if os.scandir not in os.supports_fd:
                return _scan(place)
            # Through a descriptor, the folder's path is not looked up again for every file.
            descriptor = os.open(place, os.O_RDONLY)
            try:
                return _scan(descriptor)
            finally:
                os.close(descriptor)
        except FileNotFoundError:  # git is at work here
            if not os.path.isdir(place):
                return {}
        except OSError:
            break
    return None


def _scan(folder: str | int) -> dict[str, _Status]:
    """Hidden names are left out: editors' lock files, and our own unfinished writes."""
    with os.scandir(folder) as entries:
        return {e.name: _status(e.stat(follow_symlinks=False)) for e in entries if e.name[0] != "."}


def _is_memory(name: str) -> bool:
    name = name.lower()
    return name.endswith(SUFFIXES) and name != "readme.md"
