"""Rules that a prompt states for all of the person's projects, which the personal store keeps."""

from __future__ import annotations

from contextlib import closing, suppress

from ..lessons import candidates
from ..model.errors import StoreError
from ..model.records import Record
from ..project import location
from ..store.tombstones import Tombstones
from ..store.workspace import Workspace
from .hearing import Hearing


def take(ws: Workspace, said: Record, *, copy: bool, dry_run: bool) -> list[Record] | None:
    """The new records. None if the store cannot be used, and then the project keeps the words."""
    # A branch and a commit mean nothing outside the project.
    said = said.replace(provenance=said.provenance.replace(branch=None, commit=None))
    with suppress(StoreError), closing(_opened(ws)) as own:
        tombstones = Tombstones(own.db)
        hearing = Hearing(own, tombstones, dry_run=dry_run)
        if tombstones.without(said.text) != said.text:
            return []
        if dry_run:
            hearing.rule(said, copy=copy)
        else:
            with own.write():
                hearing.rule(said, copy=copy)
        return list(hearing.learned.values())
    return None


def has_heard(ws: Workspace, text: str) -> bool:
    with suppress(StoreError), closing(_opened(ws)) as own:
        return bool(candidates.earlier(own, text)) or Tombstones(own.db).cover(text)
    return False


def take_back(ws: Workspace, session: str, since: int) -> bool:
    if location.has_personal(ws.project.home):
        with suppress(StoreError), closing(_opened(ws)) as own, own.write():
            return Hearing(own, Tombstones(own.db)).take_back(session, since)
    return False


def _opened(ws: Workspace) -> Workspace:
    place = location.personal(ws.project.home)
    return Workspace(place, ws.actor, clock=ws.now, deadline=ws.deadline)
