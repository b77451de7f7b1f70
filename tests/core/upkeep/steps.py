"""Steps that the upkeep tests share."""

from pathlib import Path

from core.model import ids
from core.model.drafts import Draft
from core.model.records import Kind, Origin, Provenance, Record
from core.store import usage
from core.store.commit import commit


def note(memory, text, **fields):
    return memory.write(Draft(text, **fields)).entry


def arrive(memory, *texts, kind=Kind.NOTE, origin=Origin.IMPORT, at=None):
    """Store records as an import or a hook would, unseen by the write guard."""
    at = at or memory.ws.now()
    records = [Record(ids.new_id(), kind, text, at, at, Provenance(origin)) for text in texts]
    commit(memory.ws, records)
    return [record.id for record in records]


def work(memory, clock, days):
    """Let days pass on which the project is used."""
    with memory.ws.write() as db:
        for _ in range(days):
            clock.advance(1)
            usage.mark_active(db, clock())


def status(memory, id):
    return memory.show(id).entry.status


def texts(memory):
    return sorted(entry.record.text for entry in memory.entries())


def files_holding(folder, text):
    """Close every connection first: reading a live database would drop its locks."""
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return [path.name for path in files if text.lower().encode() in path.read_bytes().lower()]
