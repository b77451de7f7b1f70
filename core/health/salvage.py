"""Reading what can still be read of a damaged store."""

import os
import struct
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from operator import itemgetter

from ..model.errors import StoreError
from ..model.records import Event, Record, Triple, value_of
from ..store import migrations, rows
from ..store.database import Database
from ..store.rows import AMONG, COLUMNS, NAMES, listed, to_record

#: A damaged row can hold anything, so building a value from it can fail in any of these ways.
UNREADABLE = (StoreError, ValueError, TypeError, AttributeError, OverflowError, MemoryError)
#: The columns of a record that have a form of their own.
_FORM = itemgetter(*map(NAMES.index, ("kind", "origin", "tags", "anchors", "lesson")))
_SAID = itemgetter(*map(NAMES.index, ("id", "text", "next", "subject", "relation", "object")))
#: Tables that records and events cannot rebuild, and that name no row by its seq.
_CARRIED = (
    *("uses", "active_days", "sessions", "sayings", "duplicates"),
    *("refusals", "failed_commands"),
    *("finished_steps", "reflections", "edits", "turns", "private_words"),
)
#: The second of each pair names a column that no index has, so that it reads the table.
_LISTINGS = {
    "records": (
        "SELECT id FROM records INDEXED BY sqlite_autoindex_records_1",
        "SELECT id, size FROM records",
    ),
    "events": (
        "SELECT id FROM events INDEXED BY events_by_target",
        "SELECT id, shared FROM events",
    ),
}
_MAGIC = b"SQLite format 3\0"
_USUAL_PAGE_SIZE = 4096
_SMALLEST_ROW = 80
_BATCH = 500


def open_copy(path: str) -> Database:
    """Give the copy a fresh header, which mends an overwritten one and a file cut short."""
    with open(path, "r+b") as file:
        old = file.read(18)
        page_size = int.from_bytes(old[16:]) if old.startswith(_MAGIC) else _USUAL_PAGE_SIZE
        file.seek(0)
        # With no page count or free list, SQLite goes by the size of the file.
        fields = (page_size, 2, 2, 0, 64, 32, 32, 1, 4, 1, migrations.latest())
        file.write(_MAGIC + struct.pack(">H6B16xII8xII36x", *fields))
    db = Database(path)
    db.run("PRAGMA writable_schema = ON")  # so that one broken definition does not hide the rest
    for column in ("lesson", "place"):
        with suppress(StoreError):  # only a store of an earlier format lacks it
            db.run(f"ALTER TABLE records ADD COLUMN {column} TEXT")
    return db


def has_turns(db: Database) -> bool:
    """A store of format 1 or 2 has none."""
    with suppress(*UNREADABLE):
        return db.row("SELECT 1 FROM sqlite_master WHERE name = 'turns'") is not None
    return False


def readable_records(db: Database) -> Iterator[tuple[int, Record]]:
    """In the order they were stored, stepping over those on broken pages."""
    files = [path for path in (db.path, f"{db.path}-wal") if path and os.path.exists(path)]
    last = sum(map(os.path.getsize, files)) // _SMALLEST_ROW
    seq, careful_until = 0, 0
    while seq < last:
        try:
            batch = rows.after(db, seq, 1 if seq < careful_until else _BATCH)
        except UNREADABLE:
            if seq < careful_until:
                seq += 1
            careful_until = seq + _BATCH
            continue
        if not batch and seq >= careful_until:
            return
        yield from batch.items()
        seq = max(seq + 1, *(each for each in (0, *batch) if each <= last))


def readable_events(db: Database, targets: Iterable[str]) -> list[Event]:
    with suppress(*UNREADABLE):
        return rows.all_events(db)
    found = []
    for target in targets:
        with suppress(*UNREADABLE):
            found += rows.events_on(db, [target])
    return found


def listed_ids(db: Database, table: str) -> set[str] | None:
    """The ids that `records` or `events` should hold, by table and by index, if either is whole."""
    found = []
    for listing in _LISTINGS[table]:
        with suppress(*UNREADABLE):
            found.append(db.column(listing))
    return {str(id) for ids in found for id in ids} if found else None


def altered_among(db: Database, by_seq: Mapping[int, Record]) -> list[int]:
    """The seqs whose text no longer matches the hash stored with it, which SQLite cannot notice."""
    hashes: dict[int, str] = dict(
        db.rows(f"SELECT seq, value FROM records WHERE seq {AMONG}", [listed(by_seq)])
    )
    return [s for s, r in by_seq.items() if hashes.get(s) != value_of(r.text, r.triple, r.next)]


def first_altered(db: Database) -> str | None:
    """As `altered_among`, for the whole store. It raises for a row that makes no record."""
    forms, last = set(), 0
    sql = f"SELECT {COLUMNS}, seq, value FROM records r WHERE seq > ? ORDER BY seq LIMIT 1000"
    while batch := db.rows(sql, [last]):
        for row in batch:
            if (form := _FORM(row)) not in forms:  # most rows differ only in plain text
                forms.add(form)
                to_record(row[:-2])
            id, text, steps, subject, relation, object = _SAID(row)
            triple = None if subject is None else Triple(subject, relation, object)
            if row[-1] != value_of(text, triple, steps):
                return str(id)
        last = batch[-1][-2]
    return None


def carry_over(damaged: Database, to: Database) -> None:
    """Copy the bookkeeping tables that are whole. Call it inside a write on `to`."""
    for table in _CARRIED:
        kept = []
        with suppress(*UNREADABLE):
            if damaged.column(f"PRAGMA integrity_check({table})") == ["ok"]:
                kept = damaged.rows(f"SELECT * FROM {table}")
        if table == "turns":  # the other store has given these seqs to turns of its own
            kept = [(None, *row[1:]) for row in kept]
        if kept:
            to.run_many(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(kept[0]))})", kept)
