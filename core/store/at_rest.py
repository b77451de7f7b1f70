"""Reading a store that nobody is writing, through a connection that a server keeps.

Opening a store and preparing its queries is a third of a warm hook's work. An ordinary connection
cannot be kept: its WAL would linger, and damage a store that someone replaces by hand. This one
takes the file for unchanging, so it has no lock and no WAL. Each result counts only if the file
really has not changed, and otherwise the query is run again in the ordinary way.
"""

from __future__ import annotations

import os
import sqlite3
import threading
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, suppress
from copy import copy
from functools import cache
from typing import TYPE_CHECKING

from ..project.paths import let_settle, settled, stamp_through_links
from . import migrations
from .connection import ERRORS
from .database import Database, has_unmerged, is_on_network, untouched

if TYPE_CHECKING:
    from .connection import Params, Row

#: The latest so many different queries stay prepared, each with its last result.
_QUERIES, _MOST_ROWS = 100, 2_000
_MOST_IDLE, _CACHE_KILOBYTES = 3, 1_000


class _Reader:
    def __init__(self, path: str, stamp: str) -> None:
        self.path, self.stamp = path, stamp
        self.asked: dict[str, tuple[Params | None, list[Row]]] = {}
        self.connection = sqlite3.connect(untouched(path), uri=True, check_same_thread=False)

    def rows(self, sql: str, params: Params = ()) -> list[Row] | None:
        """None if the store was written to before or during the query, or the query fails."""
        before, rows = self.asked.pop(sql, (None, []))
        if params != before:
            try:
                rows = self.connection.execute(sql, params).fetchall()
            except ERRORS:
                return None
        if _stamp(self.path) != self.stamp:
            return None
        if len(rows) <= _MOST_ROWS:
            self.asked[sql] = copy(params), rows
        if len(self.asked) > _QUERIES:
            del self.asked[next(iter(self.asked))]
        return list(rows)


#: Those that no thread is using, the one that was last used last.
_idle: list[_Reader] = []
_lock = threading.Lock()


class Resting(Database):
    """Becomes an ordinary `Database` at its first write, or at anyone else's."""

    _reader: _Reader | None = None

    def rows(self, sql: str, params: Params = ()) -> list[Row]:
        if self._reader and (rows := self._reader.rows(sql, params)) is not None:
            return rows
        self._wake()
        return super().rows(sql, params)

    def run(self, sql: str, params: Params = ()) -> int:
        self._wake()
        return super().run(sql, params)

    def run_many(self, sql: str, rows: Iterable[Params]) -> None:
        self._wake()
        super().run_many(sql, rows)

    def exclusive(self, wait: float | None = None) -> AbstractContextManager[None]:
        self._wake()
        return super().exclusive(wait)

    def close(self) -> None:
        if self._reader:
            _put_back(self._reader)
            self._reader = None
        elif hasattr(self, "_connection"):
            super().close()

    def _connect(self) -> None:
        if self.path:
            wanted = self.path, _stamp(self.path)
            kept = _taken(lambda reader: (reader.path, reader.stamp) == wanted, 1)
            self._reader = kept[0] if kept else _opened(self.path)
        if not self._reader:
            super()._connect()

    def _wake(self) -> None:
        if self._reader:
            self.close()
            super()._connect()


def renew() -> None:
    """For each store that has changed, prepare again what hooks have asked of it."""
    let_settle()
    for old in _taken(lambda reader: reader.stamp != _stamp(reader.path)):
        if reader := _opened(old.path):
            for sql, (params, _) in old.asked.items():
                reader.rows(sql, params or ())
            _put_back(reader)
        old.connection.close()


def _taken(is_wanted: Callable[[_Reader], bool], most: int | None = None) -> list[_Reader]:
    with _lock:
        found = list(filter(is_wanted, reversed(_idle)))[:most]
        _idle[:] = [reader for reader in _idle if reader not in found]
    return found


def _put_back(reader: _Reader) -> None:
    with _lock:
        _idle.append(reader)
        if len(_idle) > _MOST_IDLE:
            _idle.pop(0).connection.close()


def _opened(path: str) -> _Reader | None:
    if not (stamp := _stamp(path)) or settled(stamp) != stamp or not _is_local(path):
        return None
    with suppress(*ERRORS):
        reader = _Reader(path, stamp)
        reader.connection.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
        if reader.rows("PRAGMA user_version") == [(migrations.latest(),)]:
            return reader
        reader.connection.close()
    return None


def _stamp(path: str) -> str | None:
    """The WAL comes first, since a checkpoint moves what is there into the file."""
    return None if has_unmerged(path) else stamp_through_links(path)


@cache
def _is_local(path: str) -> bool:
    """Over a network, a file's status can be some seconds old."""
    return not is_on_network(os.path.dirname(path))
