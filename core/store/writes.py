"""Every statement that changes a record or an event. Only `commit` may import this."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Sequence

from ..model.records import Event, Record, value_of
from ..model.resolver import seen_by
from .database import Database
from .rows import AMONG, EVENT_COLUMNS, NAMES, events_on, lesson_as_stored, listed, revisions

_WRITTEN = ["seq", "slot", "value", "size", *NAMES]
_INTO = f"INTO records ({', '.join(_WRITTEN)}) VALUES ({', '.join('?' * len(_WRITTEN))})"
_INSERT, _REPLACE = f"INSERT {_INTO}", f"REPLACE {_INTO}"


def put(db: Database, record: Record, seq: int | None = None) -> int:
    """Insert a record, or with `seq` overwrite that row. Returns its seq."""
    triple = record.triple.as_dict().values() if record.triple else (None, None, None)
    anchors = [anchor.as_dict() for anchor in record.anchors]
    row = [
        *(seq, record.slot, value_of(record.text, record.triple, record.next)),
        len(record.text) + len(record.title or "") + len(record.next or ""),
        *(record.id, record.revision, record.valid_from, record.recorded_at),
        *(
            int(record.dated),
            int(record.proposed),
            " ".join(record.saw),
            " ".join(record.supersedes),
        ),
        *(record.kind.value, record.importance, *record.provenance.as_dict().values()),
        *(record.ref, record.key, *triple, int(record.multi), record.title),
        *(_json(record.tags), _json(anchors), record.next, record.text),
        lesson_as_stored(record.lesson),
    ]
    seq = db.run(_INSERT if seq is None else _REPLACE, row)
    _link(db, record.id, (*record.saw, *record.supersedes))
    return seq


def add_event(db: Database, event: Event) -> bool:
    """Append an event unless it is there already."""
    if db.row("SELECT 1 FROM events WHERE id = ?", [event.id]):
        return False
    row = {**event.as_dict(), "data": _json(event.data)}
    db.run(f"INSERT INTO events ({EVENT_COLUMNS}) VALUES (?,?,?,?,?,?,?,?,?)", [*row.values()])
    _link(db, event.target, seen_by(event))
    return True


def erase_event_details(db: Database, target: str) -> None:
    """Drop what a purged record's events may quote of it. Links between ids stay."""
    db.run(
        "UPDATE events SET reason = NULL, data = iif(action IN ('confirm', 'guard'), NULL, data) "
        "WHERE target = ?",
        [target],
    )


def relink(db: Database, ids: Collection[str]) -> None:
    """Derive these records' links again, after events that added some have gone."""
    db.run(f"DELETE FROM links WHERE source {AMONG}", [listed(ids)])
    for record in revisions(db, ids).values():
        _link(db, record.id, (*record.saw, *record.supersedes))
    for event in events_on(db, ids):
        _link(db, event.target, seen_by(event))


def drop_private_events(db: Database, ids: Iterable[str]) -> None:
    """For events that are being replaced by their shared form, or undone."""
    db.run(f"DELETE FROM events WHERE NOT shared AND id {AMONG}", [listed(ids)])


def _link(db: Database, source: str, targets: Sequence[str]) -> None:
    if targets:
        db.run_many("INSERT OR IGNORE INTO links VALUES (?, ?)", [(id, source) for id in targets])


def _json(value: object) -> str | None:
    return json.dumps(value, ensure_ascii=False) if value else None
