"""Clearing the bytes of blanked records out of the index, the file, the WAL, logs and copies."""

from __future__ import annotations

import json
import os
from typing import TYPE_CHECKING

from core.base.files import remove_unfinished, write_atomically
from core.base.value import Value
from core.capture.lessons import watching
from core.commit import given_text
from core.commit.tombstones import Tombstones
from core.errors import StoreError
from core.records import Action, Scope
from core.scopes import cards
from core.search.providers import copies
from core.storage import guard_list, journal, keyword_index, maintenance, purges, records
from core.storage.migrations import BACKUPS
from core.upkeep import backups
from core.upkeep.purge import ledger

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from core.workspace import Workspace


#: Where a repair keeps the file that it replaced.
DAMAGED = "damaged"
#: Where it builds the new one, which is left behind if it is killed.
STAGING = "recovering"
_LOGS = (journal.ACTIVITY, journal.FAILURES)
_BLOCK = 8 * 1024 * 1024


class Scrubbed(Value):
    finished: bool  #: False while a reader keeps old pages alive
    removed: tuple[str, ...] = ()  #: the backups and damaged copies that held the text


def scrub(ws: Workspace, pieces: Sequence[str] = ()) -> Scrubbed:
    """Finish every purge so far, our own or a teammate's. `pieces` are of the text, if known."""
    folder = ws.project.folder
    assert folder
    given_text.warn_hooks(ws)
    with backups.lock(folder):
        with ws.write() as db:
            pending = purges.unscrubbed(db)
            ledger.write(folder, records.events_of(db, Action.PURGE))
            keyword_index.compact(db)
            guard_list.update(db)
            logs = (log for name in _LOGS for log in journal.files("", name))
            remove_unfinished(folder, cards.FILE, guard_list.FILE, *logs)
        # First, since it reads the whole store: a damaged one must keep its backups.
        finished = maintenance.squeeze(db)
        _clean_logs(ws, folder, pieces)
        given_text.erase(ws, pieces)
        watching.forget_all(folder)
        if copies.erase(folder):
            ws.warnings.append(
                'The recall provider\'s copy was erased. "backstory sync" remakes it.'
            )
        # One word in common does not show that a copy ever had the record.
        signs = [*pending.values(), *([piece for piece in pieces if " " in piece] or pieces)]
        removed = [path for path in _copies(folder) if _holds(path, signs)]
        for path in removed:
            os.remove(path)
        if finished:
            with ws.write() as db:
                purges.mark_scrubbed(db, pending)
    if removed:  # the store only ever grows, so one new copy has all else that they had
        try:
            backups.take(ws, backups.AUTOMATIC)
        except (StoreError, OSError) as error:
            ws.warnings.append(f'No new backup was made ({error}). Run "backstory backup".')
    return Scrubbed(finished, tuple(removed))


def _holds(path: str, pieces: Sequence[str]) -> bool:
    """Whether a file that is not in use has any of these texts in it, in either case."""
    wanted = [piece.encode().lower() for piece in pieces]
    overlap, tail = max(map(len, wanted), default=0), b""
    with open(path, "rb") as file:
        while wanted and (block := file.read(_BLOCK)):
            window = tail + block.lower()
            if any(piece in window for piece in wanted):
                return True
            tail = window[-overlap:]
    return False


def _copies(folder: str) -> Iterator[str]:
    for name in (BACKUPS, DAMAGED, STAGING):
        for parent, _folders, files in os.walk(os.path.join(folder, name)):
            yield from (os.path.join(parent, file) for file in files)


def _clean_logs(ws: Workspace, folder: str, pieces: Sequence[str]) -> None:
    tombstones = Tombstones(ws.db)
    lowered = [piece.lower() for piece in pieces]

    def cleaned(line: str) -> str:
        try:
            fields = dict(json.loads(line))
        except (ValueError, TypeError):
            return ""  # a torn line, which nothing reads
        # A log cuts its texts short, so a part of the purged one may be all there is to find.
        for name, value in fields.items():
            if isinstance(value, str) and (name in ("query", "error") or " " in value):
                quotes = any(piece in value.lower() for piece in lowered)
                is_part = name == "query" and any(value.lower() in piece for piece in lowered)
                if quotes or is_part or tombstones.without(value) != value:
                    fields[name] = "[purged]"
        return json.dumps(fields, separators=(",", ":")) + "\n"

    home, folders = ws.project.home, [folder]
    if ws.project.scope is Scope.PERSONAL:  # it is searched from every project
        folders = [os.path.join(home, name) for name in os.listdir(home)]
    logs = [*((each, name) for each in folders for name in _LOGS), (home, journal.FAILURES)]
    for path in filter(os.path.isfile, (path for log in logs for path in journal.files(*log))):
        with open(path, encoding="utf-8", errors="replace") as log:
            lines = list(log)
        if (clean := list(map(cleaned, lines))) != lines:
            write_atomically(path, "".join(clean))
