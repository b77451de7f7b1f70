"""Watching which paths and variables a piece of work reads, and keeping it from writing any.

Listing an answer's inputs by hand would go wrong whenever a feature gained one. Python cannot
remove an audit hook, so this is only for a process that is about to end.
"""

from __future__ import annotations

import os
import sys
import time
from collections import UserDict
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

from core.project.git import find_checkout
from core.project.paths import is_same_tick
from scripts.hooks import prepared
from scripts.hooks.prepared import CONTENT, EMPTINESS, KIND, SESSION

assert sys.platform != "win32"

_MOST_PATHS = 20_000
_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT
_CHANGES = ("os.remove", "os.rename", "os.mkdir", "os.utime", "os.chmod", "os.symlink")
#: What git's answers rest on, beside the commits and paths that it is asked about.
_GIT_FILES = ("HEAD", "index", "config", "info/exclude", "reftable/tables.list")


class Unfit(BaseException):
    """This start has something to tell only once, so it cannot be answered ahead."""


class Watcher:
    """Refuses every write from the time that it is made, and notes every read from `begin`."""

    def __init__(self, *unwatched: str) -> None:
        self._unwatched = unwatched
        self._is_on, self._began = True, 0
        self._paths: dict[tuple[bytes, int], tuple[int, ...]] = {}
        self._variables: set[str] = set()
        self._originals = os.stat, os.lstat, os.environ
        sys.dont_write_bytecode = True
        sys.addaudithook(self._hear)

    def begin(self) -> None:
        """Python reports opening and listing, but not `stat` or the reading of a variable."""
        self._began = time.time_ns()
        stat, lstat, environ = self._originals
        variables = _Variables(dict(environ), self._variables.add)
        vars(os).update(stat=self._watching(stat), lstat=self._watching(lstat), environ=variables)

    def close(self) -> None:
        self._is_on = False
        vars(os).update(zip(("stat", "lstat", "environ"), self._originals, strict=True))

    def is_settled(self) -> bool:
        """Whether the stamps will show any change to what was read."""
        written = (was[-1] for (_, watch), was in self._paths.items() if watch == CONTENT and was)
        unsure = (at >= self._began or is_same_tick(at, self._began) for at in written)
        has_wal = any(was for (_, watch), was in self._paths.items() if watch == EMPTINESS)
        return len(self._paths) <= _MOST_PATHS and not (has_wal or any(unsure))

    def inputs(self) -> dict[str, Any]:
        paths = self._paths.items()
        names = map(os.fsencode, self._variables)
        return {
            "paths": [
                (path, watch, was)
                for (path, watch), was in paths
                if watch != KIND or (path, CONTENT) not in self._paths
            ],
            "variables": [(name, prepared.variable(name, SESSION)) for name in names],
        }

    def _note(self, path: Any, watch: int) -> None:
        if not (self._is_on and self._began) or isinstance(path, int):
            return
        name = os.path.abspath(os.fsdecode(path))
        if name.endswith("-wal"):  # it comes and goes with every reader
            watch = EMPTINESS
        if not (name.startswith(self._unwatched) or name.endswith("-shm")):
            key = os.fsencode(name), watch
            self._paths.setdefault(key, prepared.stamp(*key))

    def _hear(self, event: str, details: tuple[Any, ...]) -> None:
        if not self._is_on:
            return
        if event == "os.remove" and not prepared.stamp(os.fsencode(details[0]), KIND):
            self._note(details[0], KIND)  # it only finds out that there is no such file
            return
        is_write = event == "open" and details[2] & _WRITING and not _is_no_file(details[0])
        if is_write or event in _CHANGES:
            raise Unfit
        if event in ("open", "os.listdir", "os.scandir") and not _is_no_file(details[0]):
            self._note(details[0], CONTENT)
            if event != "os.listdir":
                self._note_entries(details[0])
        elif event == "sqlite3.connect" and details[0] != ":memory:":
            if str(details[0]).startswith("file:"):  # a store that can only be read
                raise Unfit
            self._note(details[0], CONTENT)
            self._note(f"{details[0]}-wal", EMPTINESS)
        elif event == "subprocess.Popen":
            for path in _read_by_git(details[1], details[2]):
                self._note(path, CONTENT)

    def _note_entries(self, folder: Any) -> None:
        """`scandir` gives the status of each entry by a way that cannot be watched."""
        with suppress(OSError, ValueError):
            for name in os.listdir(folder):
                self._note(os.path.join(folder, name), CONTENT)

    def _watching(self, stat: Callable[..., os.stat_result]) -> Callable[..., _Status]:
        def watched(path: Any, **options: Any) -> _Status:
            self._note(path, KIND)
            return _Status(stat(path, **options), lambda: self._note(path, CONTENT))

        return watched


class _Status:
    """Most callers only ask what kind of thing a path is, and a folder's times change all day."""

    def __init__(self, status: os.stat_result, on_content: Callable[[], None]) -> None:
        self._status, self._on_content = status, on_content

    def __getattr__(self, name: str) -> Any:
        if name not in ("st_mode", "st_ino", "st_dev"):
            self._on_content()
        return getattr(self._status, name)


class _Variables(UserDict[str, str]):
    def __init__(self, values: dict[str, str], on_read: Callable[[str], None]) -> None:
        self.data, self._on_read = values, on_read

    def __getitem__(self, name: str) -> str:
        self._on_read(name)
        return self.data[name]

    def __contains__(self, name: object) -> bool:
        self._on_read(str(name))
        return name in self.data

    def items(self) -> Any:
        """They are only being passed on to git."""
        return self.data.items()


def _is_no_file(path: object) -> bool:
    return path is None or isinstance(path, int) or path == os.devnull


def _read_by_git(arguments: list[str], cwd: str | None) -> Iterator[str]:
    if arguments[0] != "git" or not (cwd and (checkout := find_checkout(cwd))):
        raise Unfit
    for folder in {checkout.git_dir, checkout.common_dir}:
        yield from (os.path.join(folder, name) for name in _GIT_FILES)
    yield os.path.join(checkout.root, ".gitignore")
    if "status" in arguments and "--" in arguments:
        yield from (os.path.join(cwd, path) for path in arguments[arguments.index("--") + 1 :])
