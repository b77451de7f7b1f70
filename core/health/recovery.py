"""Replacing a damaged store by its last backup and all that can still be read of it.

Purges are applied again from their ledger. A running server can stay up, and its next save goes to
the new file. On Windows the swap is expected to fail while another process has the store open.
"""

from __future__ import annotations

import os
import shutil
import struct
from contextlib import closing, contextmanager, nullcontext, suppress
from typing import TYPE_CHECKING

from ..model import serial, times
from ..model.errors import BadInput, StoreDamaged, StoreError
from ..model.records import Actor, Event, Kind, Record, Scope, value_of
from ..model.value import Value
from ..store import keyword_index, meta, migrations, older_learning, states, tombstones
from ..store import rows as records
from ..store.commit import commit, overwrite, replace_derived
from ..store.database import Database, write_lock
from ..store.rows import AMONG, listed
from ..store.workspace import Workspace
from ..upkeep import backups, maintenance
from ..upkeep.backups import Backup
from ..upkeep.purge.scrubbing import DAMAGED, STAGING

if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping


#: A damaged row can hold anything, so building a value from it can fail in any of these ways.
UNREADABLE = (StoreError, ValueError, TypeError, AttributeError, OverflowError, MemoryError)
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


_LISTED = 10
_ORDINARY = f"{backups.AUTOMATIC}.db"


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
            batch = records.after(db, seq, 1 if seq < careful_until else _BATCH)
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
        return records.all_events(db)
    found = []
    for target in targets:
        with suppress(*UNREADABLE):
            found += records.events_on(db, [target])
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


def carry_over(damaged: Database, to: Database) -> None:
    """Copy the bookkeeping tables that are whole. Call it inside a write on `to`."""
    for table in _CARRIED:
        rows = []
        with suppress(*UNREADABLE):
            if damaged.column(f"PRAGMA integrity_check({table})") == ["ok"]:
                rows = damaged.rows(f"SELECT * FROM {table}")
        if table == "turns":  # the other store has given these seqs to turns of its own
            rows = [(None, *row[1:]) for row in rows]
        if rows:
            to.run_many(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(rows[0]))})", rows)


class Recovered(Value):
    kept: str | None  #: where the damaged file now is
    backup: Backup | None
    records: int
    salvaged: int  #: of those, the ones that no backup had
    #: Ids of the records that are lost, and how many events are; None if that cannot be told.
    missing: tuple[str, ...] | None
    missing_events: int | None
    altered: tuple[str, ...]

    @property
    def lost_nothing(self) -> bool:
        return self.missing == () and self.missing_events == 0 and not self.altered

    def lines(self) -> Iterator[str]:
        when = self.backup and times.iso(self.backup.at // times.SECOND * times.SECOND)
        old = f"{self.records - self.salvaged:,} from the backup of {when}"
        sources = f"{old if when else 'there was no usable backup'}, {self.salvaged:,} read from"
        yield f"Records recovered: {self.records:,} ({sources} the damaged file)."
        since = f"saved after {when}" if when else "saved"
        if self.missing is None:
            yield f"Missing: anything else {since}. The file is too damaged to say what that was."
        elif self.missing:
            yield f"Records missing, all {since}: {len(self.missing):,} ({_short(self.missing)})."
        if self.missing is not None and self.missing_events != 0:
            count = "an unknown number" if self.missing_events is None else self.missing_events
            yield f"Decisions missing, such as pins and forgets, all {since}: {count}."
        if self.altered:
            yield f"The damage changed the text of {_short(self.altered)}. Read and correct it."
        if self.lost_nothing:
            yield "Nothing is missing."
        if self.kept:
            yield f"The damaged file is kept at {self.kept}."


def recover(ws: Workspace, wait: float) -> Recovered:
    """The store is swapped in one step at the end, so a failure leaves it as it was."""
    folder, path = ws.project.folder, ws.project.database
    assert folder and path
    ws.close()
    with backups.lock(folder, wait), write_lock(path, wait), _staging(folder) as staging:
        staged = Workspace(ws.project.replace(folder=staging), Actor(), clock=ws.now)
        with closing(staged):
            recovered = _rebuild(staged, folder, _copy(path, os.path.join(staging, "damaged")))
        kept = _copy(path, os.path.join(folder, DAMAGED, str(ws.now())))
        _swap(os.path.join(staging, os.path.basename(path)), path)
    return recovered.replace(kept=kept)


def bring_back(ws: Workspace, backup: Backup, wait: float) -> int:
    """Add a deleted store's backup to the store that replaced it. Returns the records gained."""
    folder = ws.project.folder
    assert folder
    with backups.lock(folder, wait), _staging(folder) as staging:
        if not maintenance.is_sound(backup.path):
            raise StoreDamaged(f"The backup {backup.path} is damaged. Move it away or delete it.")
        # Opening a store may migrate it.
        with closing(Database(shutil.copy(backup.path, staging))) as earlier, ws.write():
            commit(ws, events=tombstones.read_ledger(folder))
            count = _salvage(ws, earlier, [])
        os.replace(backup.path, backup.path.removesuffix(f"{backup.sort}.db") + _ORDINARY)
    backups.take(ws, backups.AUTOMATIC)
    return count


@contextmanager
def _staging(folder: str) -> Iterator[str]:
    staging = os.path.join(folder, STAGING)
    shutil.rmtree(staging, ignore_errors=True)
    os.mkdir(staging, mode=0o700)
    try:
        yield staging
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def _copy(path: str, folder: str) -> str | None:
    """Copy the store with its WAL or journal, which may hold the latest writes."""
    if not os.path.isfile(path):
        return None
    os.makedirs(folder, mode=0o700)
    # Those first: at any moment a reader may close, move them into the store and remove them.
    for suffix in ("-wal", "-journal"):
        with suppress(FileNotFoundError):
            shutil.copy(path + suffix, folder)
    return shutil.copy(path, folder)


def _swap(new: str, path: str) -> None:
    with open(new, "r+b") as file:
        os.fsync(file.fileno())
    # SQLite would replay the old WAL into the new file. The path itself is never absent, since
    # a process that found it so would start an empty store.
    for suffix in ("-wal", "-shm", "-journal"):
        with suppress(FileNotFoundError):
            os.remove(path + suffix)
    os.replace(new, path)


def _rebuild(staged: Workspace, folder: str, damaged_copy: str | None) -> Recovered:
    backup = next((b for b in backups.existing(folder) if maintenance.is_sound(b.path)), None)
    assert staged.project.database
    if backup:
        shutil.copy(backup.path, staged.project.database)
    purged = tombstones.read_ledger(folder)
    salvaged = 0
    wanted: list[set[str] | None] = [None, None]
    altered: list[str] = []
    with _opened(damaged_copy) as damaged, staged.write() as db:
        # SQLite's own check, which the backup passed, does not look inside the index.
        if keyword_index.check(db):
            keyword_index.rebuild(db)
        commit(staged, events=purged)
        altered += _mend_altered(staged)
        if damaged:
            salvaged = _salvage(staged, damaged, altered)
            wanted = [listed_ids(damaged, table) for table in ("records", "events")]
        states.rebuild(db, staged.now())
        tombstones.mark_scrubbed(db, (event.id for event in purged))
        keyword_index.compact(db)
    maintenance.squeeze(db)
    maintenance.choose_journal(db)
    held = [listed_ids(db, table) or set() for table in ("records", "events")]
    return Recovered(
        kept=None,
        backup=backup,
        records=len(held[0]),
        salvaged=salvaged,
        missing=None if wanted[0] is None else tuple(sorted(wanted[0] - held[0])),
        missing_events=None if wanted[1] is None else len(wanted[1] - held[1]),
        altered=tuple(altered),
    )


@contextmanager
def _opened(copy: str | None) -> Iterator[Database | None]:
    db = None
    with suppress(*UNREADABLE):
        db = open_copy(copy) if copy else None
    with closing(db) if db else nullcontext():
        yield db


def _salvage(staged: Workspace, damaged: Database, altered: list[str]) -> int:
    """Add what the backup lacks, and return how many records that was."""
    db = staged.db
    carry_over(damaged, db)
    with suppress(*UNREADABLE):  # cursors that were handed out must stay in the past
        meta.put(db, "cursor", states.cursor(damaged), only_higher=True)
    found: list[Record] = []
    for seq, record in readable_records(damaged):
        with suppress(*UNREADABLE, BadInput):
            serial.record_from(serial.to_json(record))
            if not altered_among(damaged, {seq: record}):
                found.append(record)
            elif records.seq_of(db, record.id, record.revision) is None:
                found.append(record)
                altered.append(record.id)
    before = listed_ids(db, "records") or set()
    targets = before | {record.id for record in found}
    events = list(filter(_is_whole, readable_events(damaged, targets)))
    commit(staged, found, events, deliberate=True)
    for note in (record for record in found if record.kind is Kind.SESSION):
        replace_derived(staged, note)
    if not has_turns(damaged):
        older_learning.keep_sessions(db)
        older_learning.keep_lessons(db, is_personal=staged.project.scope is Scope.PERSONAL)
    return len(targets - before)


def _is_whole(event: Event) -> bool:
    try:
        serial.event_from(serial.to_json(event))
    except (*UNREADABLE, BadInput):
        return False
    return True


def _mend_altered(staged: Workspace) -> list[str]:
    """A backup may date from after the damage. Its text is then all there is, and is kept."""
    db = staged.db
    found = [(s, record) for s, record in readable_records(db) if altered_among(db, {s: record})]
    for seq, record in found:
        overwrite(staged, seq, record)
    return [record.id for _, record in found]


def _short(ids: tuple[str, ...]) -> str:
    return ", ".join(id[:8] for id in ids[:_LISTED]) + (", …" if len(ids) > _LISTED else "")
