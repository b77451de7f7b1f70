"""The full export: a header line, then every record and event as it is stored."""

from __future__ import annotations

import json
from collections.abc import Iterator

from core import limits, times
from core.errors import BadInput, NotAllowed, quoted
from core.records import Event, Record
from core.storage import records as stored
from core.storage import snapshot
from core.transfer import serial
from core.transfer.importing import Options, with_progress
from core.transfer.reports import Progress, Report
from core.transfer.rows import Skip
from core.transfer.source import Item, Source
from core.transfer.text import Unreadable
from core.workspace import Workspace
from core.writing import scrubbing
from core.writing.commit import commit
from core.writing.tombstones import Tombstones
from core.writing.write import needs_review

FORMAT = "backstory-export"
VERSION = 1


def lines(ws: Workspace) -> Iterator[str]:
    taken = snapshot.take(ws.db, ws.view)
    header = {
        "format": FORMAT,
        "version": VERSION,
        "project": ws.project.name,
        "exported_at": times.iso(ws.now()),
        "records": len(taken.records),
        "events": len(taken.events),
    }
    yield json.dumps(header)
    for seq, record in taken.records.items():
        held = {"held": seq in taken.held} if record.shared else {}
        yield json.dumps({"type": "record", **serial.to_json(record), **held})
    for event in taken.events:
        held = {"held": event.id in taken.held} if event.shared else {}
        yield json.dumps({"type": "event", **serial.to_json(event), **held})


def detect(source: Source) -> bool:
    return any(
        item.fields.get("format") == FORMAT or item.fields.keys() >= {"provenance", "valid_from"}
        for item in source.sample_items
    )


def restore(ws: Workspace, source: Source, options: Options, progress: Progress) -> Report:
    """Add what the store lacks. A history with a hole would mislead, so any fault refuses all."""
    if needs_review(ws) and not options.dry_run:
        raise NotAllowed(
            'This project has review = "required", and an export holds decisions as well as '
            "records. A person must import it at a terminal."
        )
    records, events = _read(source)
    report = Report(options.dry_run, [FORMAT], warnings=source.warnings)
    tombstones = Tombstones(ws.db)
    new = []
    for record in records:
        if stored.seq_of(ws.db, record.id, record.revision) is not None:
            report.unchanged += 1
        elif record.id not in tombstones.ids and tombstones.cover(record.text):
            report.skips.append(Skip(record.id, "purged here earlier", fault=False))
        else:
            new.append(record)
    known = {event.id for event in stored.all_events(ws.db)}
    events = [event for event in events if event.id not in known]
    report.created, report.events = len(new), len(events)
    if not options.dry_run and (new or events):
        # Deliberate, because text that the export holds beside its own purge was saved again.
        done = commit(ws, with_progress(new, progress), events, deliberate=True)
        report.warnings += scrubbing.notice(done.secrets)
    return report


def _read(source: Source) -> tuple[list[Record], list[Event]]:
    items = source.items()
    header = _header(next(items))
    records, events = [], []
    for item in items:
        with source.skipping(item.where):
            match item.fields.get("type"):
                case "record":
                    records.append(_within_limits(serial.record_from(item.fields)))
                case "event":
                    events.append(serial.event_from(item.fields))
                case other:
                    raise Unreadable(f"its type is {quoted(other)}, not record or event")
    if source.skips:
        first = source.skips[0]
        raise BadInput(f"{first.where}: {first.reason.rstrip('.')}. Nothing was imported.")
    promised = header.number("records"), header.number("events")
    if promised != (len(records), len(events)):
        raise Unreadable(
            f"it has {len(records):,} records and {len(events):,} events, which is not what its "
            "header says, so it is cut short or was edited"
        )
    return records, events


def _header(item: Item) -> Item:
    if item.fields.get("format") != FORMAT:
        raise Unreadable("it holds exported records, but does not open with their header line")
    if item.number("version") != VERSION:
        raise Unreadable(
            f"it is an export of version {quoted(item.text('version'))}, and this Backstory reads "
            f"version {VERSION}; upgrade Backstory"
        )
    return item


def _within_limits(record: Record) -> Record:
    # Redaction can leave a stored text somewhat longer than was allowed in.
    if len(record.text) > 2 * limits.TEXT or len(record.tags) > limits.ITEMS:
        raise Unreadable(
            f"it is over the limit of {limits.TEXT // 1024} KB of text or {limits.ITEMS:,} tags"
        )
    return record
