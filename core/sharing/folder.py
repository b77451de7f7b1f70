"""Listing a checkout's shared files, fast enough to do before every read.

A folder's own time misses an edit made in place, and git's index misses whatever is not
staged, so each file is asked for its status. None is opened.
"""

from __future__ import annotations

import os
import time
from binascii import crc32

from core.project import SHARED_FOLDER

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.project import Project

    #: Inode, size, and the times of the last write and the last change of status.
    _Status = tuple[int, int, int, int]

#: The newest file format that this version reads, and the one that it writes.
FORMAT = 1
SUFFIXES = (".md", ".markdown")

_MAX_DEPTH = 8
_SECOND = 1_000_000_000
# File times move in ticks: a few milliseconds on most file systems, two seconds on FAT.
_FINE_TICK, _COARSE_TICK = _SECOND // 50, 2 * _SECOND


class Listing:
    """The Markdown files under `.backstory/`, with whatever must be refused in their place."""

    def __init__(self, project: Project) -> None:
        self.paths: list[str] = []  #: from the checkout's root, with forward slashes
        self._statuses: list[_Status] = []
        self._root = project.root
        self._taken_at = time.time_ns()
        top = os.path.join(project.root, SHARED_FOLDER)
        if os.path.islink(top):
            self._add(SHARED_FOLDER, os.lstat(top))
        elif top != project.home and os.path.isdir(top):
            self._walk(SHARED_FOLDER)

    def signature(self) -> str:
        """Changes when any file is added, removed, renamed or written to."""
        # Unlike that of a string, the hash of a tuple of integers is the same in every process.
        return f"{FORMAT}:{checksum('/'.join(self.paths))}:{hash(tuple(self._statuses))}"

    def stamps(self) -> dict[str, str]:
        """Each path, under a stamp that lasts for as long as that file is left alone."""
        return {
            f"{FORMAT}:{checksum(path)}:{hash(status)}": path
            for path, status in zip(self.paths, self._statuses, strict=True)
        }

    def just_written(self) -> set[str]:
        """Files so new that a second write could still get the same time, and so go unseen."""
        recent = set()
        for path, (_inode, _size, *moments) in zip(self.paths, self._statuses, strict=True):
            for moment in moments:
                tick = _FINE_TICK if moment % _SECOND else _COARSE_TICK
                if abs(self._taken_at - moment) < tick:
                    recent.add(path)
        return recent

    def _walk(self, folder: str) -> None:
        place = os.path.join(self._root, folder)
        try:
            inner = self._list(folder, place)
        except (FileNotFoundError, NotADirectoryError):  # git is at work on it
            return
        except OSError:
            self._statuses.append((0, 0, 0, 0))
            self.paths.append(folder)
            return
        for path in inner:
            self._walk(path)

    def _list(self, folder: str, place: str) -> list[str]:
        """Add the folder's files, and return its folders."""
        inner = []
        may_descend = folder.count("/") < _MAX_DEPTH
        with os.scandir(place) as entries:
            for entry in entries:
                name = entry.name
                if name[0] == ".":  # editors' lock files, and our own unfinished writes
                    continue
                is_folder = entry.is_dir(follow_symlinks=False)
                if is_folder and may_descend:
                    inner.append(f"{folder}/{name}")
                elif is_folder or _is_memory(name) or entry.is_symlink():
                    try:
                        self._add(f"{folder}/{name}", entry.stat(follow_symlinks=False))
                    except FileNotFoundError:
                        continue
        return inner

    def _add(self, path: str, found: os.stat_result) -> None:
        self.paths.append(path)
        self._statuses.append((found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns))


def checksum(path: str) -> int:
    return crc32(path.encode("utf-8", "surrogatepass"))


def _is_memory(name: str) -> bool:
    name = name.lower()
    return name.endswith(SUFFIXES) and name != "readme.md"
