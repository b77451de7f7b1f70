"""Replacing a damaged store by its last backup and all that can still be read of it.

Purges are applied again from their ledger. A running server can stay up, and its next save goes to
the new file. On Windows the swap is expected to fail while another process has the store open.
"""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace

from ..model import dates, serial, times
from ..model.errors import BadInput, StoreDamaged
from ..model.records import Actor, Event, Kind, Record, Scope
from ..store import entries, keyword_index, meta, older_learning, rows, states, tombstones
from ..store.commit import commit, overwrite, replace_derived
from ..store.database import Database, write_lock
from ..store.workspace import Workspace
from ..upkeep import backups, maintenance
from ..upkeep.backups import Backup
from ..upkeep.purge.scrubbing import DAMAGED, STAGING
from .salvage import (
    UNREADABLE,
    altered_among,
    carry_over,
    has_turns,
    listed_ids,
    open_copy,
    readable_events,
    readable_records,
)

_LISTED = 10
_ORDINARY = f"{backups.AUTOMATIC}.db"


@dataclass(frozen=True)
class Recovered:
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
        when = self.backup and dates.iso(self.backup.at // times.SECOND * times.SECOND)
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
    return replace(recovered, kept=kept)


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
        meta.put(db, "cursor", entries.cursor(damaged), only_higher=True)
    found: list[Record] = []
    for seq, record in readable_records(damaged):
        with suppress(*UNREADABLE, BadInput):
            serial.record_from(serial.to_json(record))
            if not altered_among(damaged, {seq: record}):
                found.append(record)
            elif rows.seq_of(db, record.id, record.revision) is None:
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
