"""Putting a store into the states that the dashboard shows."""

from core.model import dates, ids
from core.model.drafts import Draft
from core.model.records import Kind, Origin, Provenance, Record, Triple
from core.store.commit import commit

PAGES = (
    "/",
    "/memories",
    "/memories/new",
    "/timeline",
    "/graph",
    "/review",
    "/sessions",
    "/digest",
    "/guards",
    "/health",
    "/learned/rule",
)


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def click_anew(control):
    """Later than the second half of a double click would come."""
    control.page.wait_for_timeout(520)
    control.click()


def refused(complaints, *causes):
    """The browser logs each refused request. These were expected."""
    assert complaints and all(any(str(c) in each for c in causes) for each in complaints)
    complaints.clear()


def texts(memory):
    return [entry.record.text for entry in memory.entries()]


def note(memory, text, **fields):
    return memory.write(Draft(text, **fields)).entry.id


def propose(held, count):
    for number in range(count):
        note(held, f"Van {number} parks in bay {number}.", key=f"van {number}")


def fact(memory, subject, relation, object, at=None, **fields):
    triple = Triple(subject, relation, object)
    return memory.write(Draft(triple=triple, at=at and dates.parse(at), **fields)).entry.id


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
