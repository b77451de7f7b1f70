"""The full export, with every record and event as it is stored, and restoring from one.

How often each lesson was needed is left out, and so is what a model has yet to read.
"""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass

from ..model import dates, limits, serial
from ..model.errors import BadInput, NotAllowed, Unreadable, quoted
from ..model.ids import is_id
from ..model.records import Action, Event, Record, Scope
from ..notes.write import needs_review
from ..project.location import SHARED_FOLDER
from ..share import outgoing
from ..share.contents import Content
from ..store import duplicates, older_learning, rows
from ..store.commit import commit
from ..store.database import Database
from ..store.tombstones import Tombstones
from ..store.workspace import Workspace
from ..text import redaction
from ..text.likeness import Likeness
from . import storing
from .reports import Progress, Report
from .rows import Skip
from .source import Item, Source

FORMAT = "backstory-export"
VERSION = 1


@dataclass(frozen=True)
class Export:
    records: list[Record]
    events: list[Event]
    #: The shared records (id, revision) and events (id, "") whose files the checkout had.
    held: set[tuple[str, str]]
    pairs: list[tuple[str, str, str]]  #: flagged as possible duplicates: newer, older, likeness


def lines(ws: Workspace) -> Iterator[str]:
    taken = _snapshot(ws.db, ws.view)
    header = {
        "format": FORMAT,
        "version": VERSION,
        "project": ws.project.name,
        "exported_at": dates.iso(ws.now()),
        "records": len(taken.records),
        "events": len(taken.events),
    }
    yield json.dumps(header)
    resembles: dict[str, dict[str, str]] = {}
    for newer, older, likeness in taken.pairs:
        resembles.setdefault(newer, {})[older] = likeness
    for seq, record in taken.records.items():
        flags = {"resembles": resembles[record.id]} if record.id in resembles else {}
        held = {"held": seq in taken.held} if record.shared else {}
        yield json.dumps({"type": "record", **serial.to_json(record), **held, **flags})
    for event in taken.events:
        held = {"held": event.id in taken.held} if event.shared else {}
        yield json.dumps({"type": "event", **serial.to_json(event), **held})


def detect(source: Source) -> bool:
    return any(
        item.fields.get("format") == FORMAT or item.fields.keys() >= {"provenance", "valid_from"}
        for item in source.sample_items
    )


def read(source: Source) -> Export:
    """A history with a hole in it would mislead, so any fault refuses the whole export."""
    items = source.items()
    header = _header(next(items))
    export = Export([], [], set(), [])
    for item in items:
        with source.skipping(item.where):
            match item.fields.get("type"):
                case "record":
                    export.records.append(record := _within_limits(serial.record_from(item.fields)))
                    export.pairs.extend(_pairs(record.id, item))
                    name = record.id, record.revision
                case "event":
                    export.events.append(event := serial.event_from(item.fields))
                    name = event.id, ""
                case other:
                    raise Unreadable(f"its type is {quoted(other)}, not record or event")
            if item.fields.get("held") is True:
                export.held.add(name)
    if source.skips:
        first = source.skips[0]
        raise BadInput(f"{first.where}: {first.reason.rstrip('.')}. Nothing was imported.")
    purged = {event.target for event in export.events if event.action is Action.PURGE}
    if blank := next((r.id for r in export.records if not r.text and r.id not in purged), None):
        raise Unreadable(f"the record {blank} has no text, and was not purged")
    found = len(export.records), len(export.events)
    if found != (header.number("records"), header.number("events")):
        raise Unreadable(
            f"it has {found[0]:,} records and {found[1]:,} events, which is not what its header "
            "says, so it is cut short or was edited"
        )
    return export


def _header(item: Item) -> Item:
    if item.fields.get("format") != FORMAT:
        raise Unreadable("it holds exported records, but does not open with their header line")
    if item.number("version") != VERSION:
        raise Unreadable(
            f"it is an export of version {quoted(item.text('version'))}, and this Backstory reads "
            f"version {VERSION}; upgrade Backstory"
        )
    return item


def _pairs(id: str, item: Item) -> list[tuple[str, str, str]]:
    """Flags are derived, so one that makes no sense is dropped and can be found again."""
    found = item.within("resembles").fields.items() if "resembles" in item.fields else ()
    return [(id, older, how) for older, how in found if is_id(older) and how in list(Likeness)]


def _within_limits(record: Record) -> Record:
    # Redaction can leave a stored text somewhat longer than was allowed in.
    if len(record.text) > 2 * limits.TEXT or len(record.tags) > limits.ITEMS:
        raise Unreadable(
            f"it is over the limit of {limits.TEXT // 1024} KB of text or {limits.ITEMS:,} tags"
        )
    return record


def restore(ws: Workspace, export: Export, *, dry_run: bool, progress: Progress) -> Report:
    if needs_review(ws) and not dry_run:
        raise NotAllowed(
            'This project has review = "required", and an export holds decisions as well as '
            "records. A person must import it at a terminal."
        )
    report = Report(dry_run, [FORMAT])
    missing = _Missing(ws, export, report)
    if dry_run:
        return report
    storing.in_batches(ws, missing.records, missing.events, missing.store, progress)
    if any(record.is_candidate and not record.lesson for record in export.records):
        with ws.write() as db:  # an earlier release wrote them
            older_learning.keep_lessons(db, is_personal=ws.project.scope is Scope.PERSONAL)
    if export.pairs:
        with ws.write() as db:
            duplicates.add(db, export.pairs)
    report.warnings += redaction.notice(missing.secrets)
    return report


class _Missing:
    """The records, events and shared files to add, counted into `report`.

    A shared record is in view only where its file is, so one that the exporting checkout held
    gets its file back. One that the store already knows, on whatever branch, is left as it is.
    """

    def __init__(self, ws: Workspace, export: Export, report: Report) -> None:
        self.records: list[Record] = []
        self.events: list[Event] = []
        self.files: dict[str, outgoing.File] = {}  #: by the id of a record or an event
        self.secrets: list[str] = []
        self._ws, self._export = ws, export
        self._add_records(report)
        self._add_events()
        report.created, report.events = len(self.records), len(self.events)
        if self.files:
            report.warnings.append(
                f"{len(self.files):,} of these were shared, and "
                f"{'would get' if report.dry_run else 'got'} their files back in {SHARED_FOLDER}/."
            )

    def store(self, records: list[Record], events: list[Event]) -> None:
        # Deliberate, because text that an export holds beside its own purge was saved again.
        self.secrets += commit(self._ws, records, events, deliberate=True).secrets
        ids = [*(record.id for record in records), *(event.id for event in events)]
        if files := [self.files.pop(id) for id in ids if id in self.files]:
            outgoing.publish(self._ws, files)

    def _add_records(self, report: Report) -> None:
        db = self._ws.db
        purged_here, purged_anywhere = Tombstones(db), Tombstones(db, self._export.events)
        known = _names(db)
        known_ids = {id for id, _ in known}
        for record in self._export.records:
            held = (record.id, record.revision) in self._export.held
            if (record.id, record.revision) in known or (held and record.id in known_ids):
                report.unchanged += 1
                continue
            is_tombstone = record.id in purged_anywhere.ids
            admitted = record if is_tombstone else purged_here.admit(record)
            if admitted is None:
                report.skips.append(Skip(record.id, "purged here earlier", fault=False))
            elif held and not is_tombstone:
                file = self._file(Content(admitted), admitted)
                self.files[record.id] = file
                self.records.append(file.content.record or admitted)
            else:
                self.records.append(admitted)

    def _add_events(self) -> None:
        export = self._export
        known = {event.id for event in rows.all_events(self._ws.db)}
        by_holding = sorted(export.records, key=lambda r: (r.id, r.revision) in export.held)
        targets = {record.id: record for record in by_holding}
        for event in export.events:
            if event.id in known:
                continue
            if (event.id, "") in export.held and (target := targets.get(event.target)):
                remains = target if event.action is Action.PURGE else None
                read = self._file(Content(remains, event), target)
                event = read.content.event or event
                if event.id in known:
                    continue
                self.files[event.id] = read
            self.events.append(event)

    def _file(self, content: Content, about: Record) -> outgoing.File:
        content, about = redaction.scrubbed((content, about), self.secrets)
        try:
            return outgoing.file_of(content, about)
        except BadInput as error:
            raise BadInput(f"The export's record {about.id} is not usable. {error}") from None


@dataclass(frozen=True)
class Snapshot:
    """Every record and event, as they stood at one instant."""

    records: dict[int, Record]  #: by seq, in the order they were stored
    events: list[Event]
    held: set[int | str]  #: the seqs and event ids of the shared files that the view holds
    pairs: list[tuple[str, str, str]]  #: the open possible duplicates: newer, older, likeness


def _snapshot(db: Database, view: int) -> Snapshot:
    # One read transaction, so that a writer cannot add an event whose record was missed.
    db.run("SAVEPOINT snapshot")
    try:
        held = db.column(
            "SELECT seq FROM held_records WHERE view = ?1 "
            "UNION ALL SELECT id FROM held_events WHERE view = ?1",
            [view],
        )
        pairs = duplicates.open_pairs(db, view)
        return Snapshot(rows.after(db, 0, -1), rows.all_events(db), set(held), pairs)
    finally:
        db.run("RELEASE snapshot")


def _names(db: Database) -> set[tuple[str, str]]:
    """The id and revision of every stored record."""
    return set(db.rows("SELECT id, revision FROM records"))
