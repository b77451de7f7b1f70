"""Noticing that one rule was taught in several projects, so that it can be made personal.

Other projects' stores are only asked whether they say the same. None of their words come back.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from contextlib import closing, suppress
from dataclasses import dataclass

from ..lessons import candidates
from ..model.entries import Entry
from ..model.errors import StoreError
from ..model.records import Kind, Origin, Reach, Status
from ..project import location
from ..project.files import write_atomically
from ..project.location import DATABASE, OFFER, STORE_PREFIX, Project
from ..share.scopes import outer
from ..share.scopes.queries import has_todays_format
from ..store import lookup, sayings
from ..store.workspace import Workspace

#: A decision or a fact is about its project, however many have the same.
_KINDS = (Kind.PREFERENCE, Kind.CONSTRAINT, Kind.PROCEDURE, Kind.NOTE)
_LIVE = (Status.CURRENT, Status.PROPOSED)
_MOST_STORES, _MOST_RULES, _LONGEST = 20, 100, 400
_HOOK_RESERVE_SECONDS = 0.5
_MOST_SAID = 10


@dataclass(frozen=True)
class Offer:
    entry: Entry
    projects: int  #: in which it was taught, this one included

    def __str__(self) -> str:
        return (
            f"{self.entry.short_id} was taught in {self.projects} projects. If it holds in all of "
            f'yours, run "backstory move {self.entry.short_id} --to personal".'
        )


def pending(ws: Workspace) -> list[Offer]:
    return among(ws, lookup.newest(ws, _LIVE, _KINDS, _MOST_RULES))


def among(ws: Workspace, entries: Iterable[Entry]) -> list[Offer]:
    rules = [entry for entry in entries if _was_taught(entry)]
    counts = dict.fromkeys((entry.id for entry in rules), 1)
    for project in _latest_others(ws.project) if rules else ():
        if (left := ws.time_left()) is not None and left < _HOOK_RESERVE_SECONDS:
            break
        if not has_todays_format(project.database or ""):
            continue
        other = Workspace(project, ws.actor, clock=ws.now, deadline=ws.deadline)
        with closing(other), suppress(StoreError, OSError):  # its own doctor reports it
            for entry in rules:
                counts[entry.id] += any(map(_was_taught, _saying(other, entry)))
    offers = [Offer(entry, counts[entry.id]) for entry in rules if counts[entry.id] > 1]
    if offers and outer.has_personal(ws):
        with (own := outer.personal(ws)).spared():
            return [offer for offer in offers if not _saying(own, offer.entry)]
    return offers


def _saying(ws: Workspace, entry: Entry) -> list[Entry]:
    return [each for each in candidates.earlier(ws, entry.record.text) if each.status in _LIVE]


def _was_taught(entry: Entry) -> bool:
    """By the person, and not by a file that two clones both have."""
    record = entry.record
    if record.shared or record.is_lesson or record.provenance.origin is Origin.IMPORT:
        return False
    lesson = record.lesson if entry.status in _LIVE else None
    is_rule = entry.is_current or bool(lesson and lesson.reach is Reach.ALWAYS and not lesson.habit)
    return is_rule and record.kind in _KINDS and len(record.text) <= _LONGEST and not record.anchors


def _latest_others(project: Project) -> list[Project]:
    written = {}
    with suppress(OSError):
        for name in os.listdir(project.home):
            folder = os.path.join(project.home, name)
            if name.startswith(STORE_PREFIX) and folder != project.folder:
                with suppress(OSError):
                    written[folder] = os.stat(os.path.join(folder, DATABASE)).st_mtime
    latest = sorted(written, key=written.__getitem__, reverse=True)[:_MOST_STORES]
    return [location.of_store(folder) for folder in latest]


def prepare(ws: Workspace) -> None:
    """At a session's end: if it taught what another project was taught, say so next time."""
    session = ws.actor.session
    said = sayings.ids_in_session(ws.db, session, _MOST_SAID) if session else []
    if said and ws.project.folder:
        for offer in among(ws, lookup.by_ids(ws, said))[:1]:
            with suppress(OSError):
                path = os.path.join(ws.project.folder, OFFER)
                write_atomically(path, f"{offer.entry.id} {offer}", durable=False)
