"""Work on the database as a file: checking it, copying it, and squeezing out what was deleted."""

from __future__ import annotations

import os
import sqlite3
from contextlib import closing

from ..model.errors import StoreError
from ..store import migrations
from ..store.database import Database, is_on_network, untouched

#: Milliseconds that a checkpoint waits for readers to finish.
_READER_WAIT = 3_000
_PARTS = (
    "SELECT type || ' ' || name FROM sqlite_master UNION "
    "SELECT 'column ' || m.name || '.' || c.name FROM sqlite_master m, "
    "pragma_table_info(m.name) c WHERE m.rootpage"
)


def faults(db: Database) -> list[str]:
    """What SQLite finds wrong with the file. Reads all of it."""
    found = db.column("PRAGMA integrity_check(3)")
    return [" ".join(fault.rpartition("***")[2].split())[:120] for fault in found if fault != "ok"]


def missing_parts(db: Database) -> list[str]:
    """The tables, columns, indexes and triggers that a new store has and this one lacks."""
    return [f"the {part} is missing" for part in sorted(_lacking(db.column(_PARTS)), reverse=True)]


def _lacking(parts: list[str]) -> set[str]:
    with closing(Database(None)) as new:
        return set(new.column(_PARTS)).difference(parts)


def wrong_totals(db: Database) -> int:
    """How many sums in `totals` differ from the rows of `states` that they stand for."""
    kept = db.rows("SELECT * FROM totals WHERE count OR size")
    true = db.rows("SELECT view, status, kind, count(*), sum(size) FROM states GROUP BY 1, 2, 3")
    return len({row[:3] for row in set(kept) ^ set(true)})


def choose_journal(db: Database) -> None:
    """A copy comes without WAL mode. Call it before anyone else can open the file."""
    if db.path and not is_on_network(os.path.dirname(db.path)):
        db.rows("PRAGMA journal_mode = WAL")


def copy(db: Database, path: str) -> None:
    """A consistent copy without free pages. Writers carry on meanwhile."""
    db.run("VACUUM INTO ?", [path])


def is_sound(path: str) -> bool:
    """Whether the closed file at `path` is a whole store. It is not changed."""
    try:
        with closing(sqlite3.connect(untouched(path), uri=True)) as connection:
            [(version,)] = connection.execute("PRAGMA user_version").fetchall()
            parts = [part for (part,) in connection.execute(_PARTS).fetchall()]
            # An older format is migrated when it is opened.
            if not version or (version >= migrations.latest() and _lacking(parts)):
                return False
            return connection.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]
    except (sqlite3.Error, UnicodeDecodeError):
        return False


def squeeze(db: Database) -> bool:
    """Rewrite the file and empty the WAL. False if a reader is keeping old pages alive."""
    with db.exclusive():
        db.run("VACUUM")
        usual = db.value("PRAGMA busy_timeout")
        db.rows(f"PRAGMA busy_timeout = {_READER_WAIT}")
        try:
            return not db.value("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            db.rows(f"PRAGMA busy_timeout = {usual:d}")


def image(path: str) -> bytes:
    """Every page of a live store, free ones too.

    It is read through SQLite: opening the file itself would drop this process's locks on it.
    """
    try:
        with closing(sqlite3.connect(path)) as connection:
            return connection.serialize()
    except sqlite3.Error as error:
        raise StoreError(f'Cannot read {path} back ({error}). Run "backstory doctor".') from error
