"""A person's choice of when a lesson is given. What the lesson says stays, and so does its id."""

from __future__ import annotations

from ..lessons.reach import can_choose, reach_of
from ..model.entries import Receipt
from ..model.errors import BadInput
from ..model.records import Lesson, Reach
from ..store import lookup
from ..store.commit import overwrite
from ..store.workspace import Workspace


def choose(ws: Workspace, prefix: str, reach: Reach) -> Receipt:
    id = lookup.full_id(ws, prefix)
    with ws.write():
        entry = lookup.one(ws, id)
        if (lesson := entry.record.lesson) and lesson.chosen and reach_of(entry) is reach:
            return Receipt(entry, "unchanged")
        return put(ws, id, lesson and lesson.replace(reach=reach, habit=False, chosen=True))


def put(ws: Workspace, id: str, lesson: Lesson | None) -> Receipt:
    with ws.write():
        if not can_choose(entry := lookup.one(ws, id)):
            raise BadInput(
                "Only a lesson that is in force in this project, and is neither shared nor "
                "pinned, has a reach to choose."
            )
        overwrite(ws, entry.seq, entry.record.replace(lesson=lesson))
        return Receipt(lookup.one(ws, id), "reach")
