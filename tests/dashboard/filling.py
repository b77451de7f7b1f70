"""Putting a store into the states that the dashboard shows."""

from core.base import ids, times
from core.commit import commit
from core.drafts import Draft
from core.records import Kind, Origin, Provenance, Record, Triple

PAGES = (
    "/",
    "/memories",
    "/memories/new",
    "/timeline",
    "/graph",
    "/review",
    "/sessions",
    "/digest",
)


def note(memory, text, **fields):
    return memory.write(Draft(text, **fields)).entry.id


def fact(memory, subject, relation, object, at=None, **fields):
    triple = Triple(subject, relation, object)
    return memory.write(Draft(triple=triple, at=at and times.parse(at), **fields)).entry.id


def dispute(memory, key, *texts, saw=()):
    """Versions of one note that were written out of each other's sight."""
    now = memory.ws.now()
    sides = [
        Record(
            ids.new_id(), Kind.DECISION, text, now, now, Provenance(Origin.PERSON, author), key=key
        )
        for author, text in zip(("dev-a", "dev-b"), texts, strict=True)
    ]
    commit(memory.ws, [side.replace(saw=saw) for side in sides])
    return [side.id for side in sides]
