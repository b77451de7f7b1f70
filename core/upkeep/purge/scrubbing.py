"""Clearing a purged text out of each of the `places`, in its store and in those that read it."""

from __future__ import annotations

import json
import os
from collections.abc import Callable, Collection, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from typing import Any

from ...model.entries import Entry
from ...model.errors import StoreBusy, StoreError
from ...model.records import Action, Scope
from ...project import location
from ...project.files import remove_unfinished
from ...project.location import Project
from ...recall.search.providers import copies
from ...store import guard_list, journal, keyword_index, logs, lookup, rows, shared, tombstones
from ...store.database import Database
from ...store.loss import LOST
from ...store.tombstones import Tombstones
from ...store.workspace import Workspace
from .. import backups, maintenance
from . import places, tables
from .places import File, Table
from .traces import Traces, erase_from_given

Quotes = Callable[[str], bool]


#: Where a repair keeps the file that it replaced.
DAMAGED = "damaged"
#: Where it builds the new one, which is left behind if it is killed.
STAGING = "recovering"
_READING = "Another process is reading the database; close it."
_BLOCK = 8 * 1024 * 1024


@dataclass(frozen=True)
class Left:
    """What is left of the text in one store, and what went."""

    project: Project
    trouble: str | None = None  #: why the work there could not be finished
    removed: tuple[str, ...] = ()  #: the backups and damaged copies that held the text
    records: tuple[Entry, ...] = ()  #: other records that hold some of it
    tables: tuple[str, ...] = ()
    files: tuple[str, ...] = ()  #: that hold it, and are not for a purge to delete


@dataclass(frozen=True)
class Scrubbed:
    finished: bool  #: False while a busy store or a reader keeps old pages alive
    stores: tuple[Left, ...]  #: its own first


def scrub(ws: Workspace, texts: Sequence[str] = (), quotes: Quotes | None = None) -> Scrubbed:
    """Finish every purge so far, our own or a teammate's.

    The records that quote the purged `texts` are reported. Once those are no longer known,
    `quotes` can tell such records.
    """
    folder, home = ws.project.folder, ws.project.home
    assert folder
    with ws.write() as db:
        pending = tombstones.unscrubbed(db)
        tombstones.write_ledger(folder, events := rows.events_of(db, Action.PURGE))
        keyword_index.compact(db)
        guard_list.update(db)
    traces, readers = Traces(Tombstones(db).without, texts), _readers(ws)
    quotes = traces.are_in if traces.pieces else quotes
    erase_from_given(ws, traces, (each.folder for each in readers if each.folder))
    _clean_files(home, traces)
    if copies.erase(folder):
        ws.warnings.append('The recall provider\'s copy was erased. "backstory sync" remakes it.')
    stores = [_scrub_store(ws, traces, quotes, pending.values())]
    finished = not stores[0].trouble
    for reader in readers:
        with closing(Workspace(reader, ws.actor, clock=ws.now, deadline=ws.deadline)) as other:
            try:
                if Scope.PERSONAL not in (ws.project.scope, reader.scope) and reader.folder:
                    with other.db.exclusive():
                        tombstones.add_linked(reader.folder, (e for e in events if e.shared))
                stores.append(_scrub_store(other, traces, quotes))
                finished = finished and not stores[-1].trouble
            except (StoreError, OSError) as error:
                stores.append(Left(reader, str(error)))
                finished = finished and not isinstance(error, StoreBusy)
            ws.warnings += other.warnings
    if strays := tuple(path for path in places.files(home, None) if _holds(path, traces.pieces)):
        stores[0] = replace(stores[0], files=stores[0].files + strays)
    if finished:
        with ws.write() as db:
            tombstones.mark_scrubbed(db, pending)
    return Scrubbed(finished, tuple(stores))


def _readers(ws: Workspace) -> list[Project]:
    """The other stores whose sessions were given this one's memory, and may have repeated it."""
    home, scope = ws.project.home, ws.project.scope
    names = (name for name in sorted(os.listdir(home)) if name.startswith(location.STORE_PREFIX))
    folders = filter(os.path.isdir, (os.path.join(home, name) for name in names))
    roots = {ws.project.root, *shared.roots(ws.db).values()}
    found = [
        location.of_store(folder)
        for folder in folders
        if folder != ws.project.folder
        and (scope is Scope.PERSONAL or roots.intersection(location.links(folder)))
    ]
    if scope is Scope.PROJECT and location.has_personal(home):
        found.append(location.personal(home))
    return found


def _scrub_store(
    ws: Workspace, traces: Traces, quotes: Quotes | None, ids: Collection[str] | None = None
) -> Left:
    """`ids` are of the purged records, if this is their own store."""
    folder, db = ws.project.folder, ws.db
    assert folder
    with journal.working(folder, db.wait):
        for path in places.files(folder, File.JOURNAL):
            _rewrite(path, traces)
    with backups.lock(folder, db.wait):
        dropped: list[str] = []
        with db.write():
            _clean_tables(db, traces, dropped)
            remove_unfinished(folder, guard_list.FILE)
            _clean_files(folder, traces)
        # First, since it reads the whole store: a damaged one must keep its backups.
        trouble = _READING if db.path and not maintenance.squeeze(db) else None
        image = maintenance.image(db.path).lower() if db.path and traces.pieces else b""
        live = {p: tables.holding(db, p) for p in traces.pieces if _bytes(p) in image}
        # A word that the store still uses does not show that a copy ever had the text.
        signs = [*dropped, *(piece for piece in traces.pieces if not live.get(piece))]
        phrases = [piece for piece in traces.pieces if " " in piece] or traces.pieces
        removed, kept = _remove_copies(ws, signs, [] if ids is None else [*ids, *phrases])
    if removed:  # the store only ever grows, so one new copy has all else that they had
        try:
            backups.take(ws, backups.AUTOMATIC)
        except (StoreError, OSError) as error:
            ws.warnings.append(f'No new backup was made ({error}). Run "backstory backup".')
    if not (trouble or all(live.values())):
        trouble = f"They were found again in {location.DATABASE}."
    holders = tables.records_where(db, quotes) if quotes else []
    in_tables = {
        t for each in live.values() for t in each if places.of_table(t) is not Table.NO_TEXT
    }
    return Left(
        ws.project,
        trouble,
        removed=tuple(removed),
        records=tuple(lookup.by_ids(ws, holders)),
        tables=() if holders else tuple(sorted(in_tables)),
        files=(*kept, *(p for p in places.files(folder, None) if _holds(p, traces.pieces))),
    )


def _remove_copies(
    ws: Workspace, signs: Sequence[str], proofs: Sequence[str]
) -> tuple[list[str], list[str]]:
    """Returns the copies that went, and those that stay although they have a sign of the text.

    A copy of a damaged or lost store may have what no other has, so it goes only for `proofs` that
    it had the purged record itself.
    """
    folder, signs = ws.project.folder or "", [*signs, *proofs]
    spare = {each.path for each in backups.existing(folder) if ws.db.path and each.sort != LOST}
    held = [path for path in places.files(folder, File.COPY) if _holds(path, signs)]
    removed = [path for path in held if path in spare or _holds(path, proofs)]
    for path in removed:
        os.remove(path)
    kept = [path for path in held if path not in removed]
    return removed, kept + [path for path in backups.elsewhere(folder) if _holds(path, signs)]


def _clean_tables(db: Database, traces: Traces, dropped: list[str]) -> None:
    """The phrases for which a row or an entry went are added to `dropped`, to find in backups."""

    def or_dropped(text: str) -> str | None:
        found = [each for each in _strings(_parsed(text)) if traces.touch(each)]
        dropped.extend(each for each in found if " " in each)
        return None if found else text

    def blanked(value: Any) -> Any:
        if isinstance(value, dict):
            return {name: blanked(each) for name, each in value.items()}
        if isinstance(value, list):
            staying = (
                v for v in value if not isinstance(v, dict | list) or or_dropped(json.dumps(v))
            )
            return list(map(blanked, staying))
        return traces.without(value) if isinstance(value, str) else value

    def cut(text: str) -> str:
        if (clean := blanked(value := _parsed(text))) == value:
            return text
        return clean if isinstance(clean, str) else json.dumps(clean, ensure_ascii=False)

    ways = {Table.DROPPED: or_dropped, Table.BLANKED: cut}
    for table in tables.names(db):
        if way := ways.get(places.of_table(table) or Table.BLANKED):
            tables.rewrite(db, table, way)


def _parsed(text: str) -> Any:
    """The list or object that a text spells in JSON, or else the text."""
    with suppress(ValueError, RecursionError):
        return json.loads(text) if text.startswith(("{", "[")) else text
    return text


def _strings(value: Any) -> list[str]:
    if isinstance(value, dict | list):
        inner = value.values() if isinstance(value, dict) else value
        return [text for each in inner for text in _strings(each)]
    return [value] if isinstance(value, str) else []


def _clean_files(folder: str, traces: Traces) -> None:
    for path in places.files(folder, File.CACHE):
        with suppress(FileNotFoundError):
            os.remove(path)
    for path in places.files(folder, File.LOG):
        _rewrite(path, traces)


def _rewrite(path: str, traces: Traces) -> None:
    """A file of JSON lines. What was searched for goes whatever it says, as it may be any part."""

    def field(name: str, value: Any) -> Any:
        if isinstance(value, dict):
            return cleaned(value)
        if isinstance(value, list):
            return [field(name, each) for each in value]
        return traces.without(value) if _is_prose(name, value) else value

    def cleaned(fields: dict[str, Any]) -> dict[str, Any]:
        return {name: field(name, value) for name, value in fields.items() if name != "query"}

    with suppress(FileNotFoundError):  # its writer has just renamed it
        logs.rewrite(path, cleaned)


def _is_prose(name: str, value: object) -> bool:
    """The other fields are our own vocabulary, ids and paths, which must go on working."""
    is_path = name in ("root", "place", "transcript")
    is_text = name in ("text", "error", "line", "output", "paths")
    return isinstance(value, str) and not is_path and (is_text or " " in value)


def _holds(path: str, pieces: Sequence[str]) -> bool:
    """Whether a file that is not in use has any of these texts in it, in either case."""
    wanted = list(map(_bytes, pieces))
    overlap, tail = max(map(len, wanted), default=0), b""
    with suppress(FileNotFoundError), open(path, "rb") as file:
        while wanted and (block := file.read(_BLOCK)):
            window = tail + block.lower()
            if any(piece in window for piece in wanted):
                return True
            tail = window[-overlap:]
    return False


def _bytes(piece: str) -> bytes:
    return piece.encode().lower()
