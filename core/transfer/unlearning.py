"""Undoing `init --learn` as a whole. Nothing is erased, so learning again brings it all back."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from ..model import ids
from ..model.entries import Entry
from ..model.records import Action, Event, Origin, Status
from ..share.scopes.outer import Outer
from ..store import lookup, rows
from ..store.commit import commit
from ..store.workspace import Workspace
from . import followed, imported, learned
from .corrections import UNLEARNED
from .history import mining
from .identities import lineage_of

_ADOPTING = (Action.ACCEPT, Action.PIN, Action.CONFIRM, Action.RESTORE)
_STANDING = (Status.CURRENT, Status.PROPOSED, Status.SCHEDULED, Status.EVICTED)


@dataclass(frozen=True)
class Unlearned:
    withdrawn: int
    kept: int  #: somebody has made them their own since, or had imported them before


def undo(ws: Workspace, *, dry_run: bool = False) -> Unlearned:
    if not (noted := learned.ids(ws.db)):
        return Unlearned(0, 0)
    with ws.write() as db:
        leaving, kept = withdraw(ws, noted, dry_run=dry_run)
        if not dry_run:
            # An import comes back as a new version. What a session said is read only once.
            said = {entry.id for entry in leaving if entry.record.provenance.origin is Origin.HOOK}
            learned.mark(db, said, undone=True)
            learned.drop(db, set(noted) - said)
            followed.save(ws, {key: f for key, f in followed.load(ws).items() if not f.learned})
            mining.start_over(ws)
    return Unlearned(len(leaving), kept)


def withdraw(ws: Workspace, noted: list[str], *, dry_run: bool) -> tuple[list[Entry], int]:
    """Those of these records that leave, and how many are kept."""
    with ws.write():
        standing = [entry for entry in lookup.by_ids(ws, noted) if entry.status in _STANDING]
        kept = _adopted(ws, standing) | _imported_before(ws, set(noted))
        leaving = [entry for entry in standing if entry.id not in kept]
        if not dry_run:
            commit(ws, events=[_event(ws, entry.id, _withdrawal(entry)) for entry in leaving])
    return leaving, len(standing) - len(leaving)


def bring_back(ws: Workspace) -> list[Entry]:
    """Restore what had been learned from sessions."""
    if not (undone := learned.ids(ws.db, undone=True)):
        return []
    with ws.write() as db:
        learned.mark(db, undone, undone=False)
        return restore(ws, undone)


def restore(ws: Workspace, undone: list[str]) -> list[Entry]:
    """Those of these records that were withdrawn here, unless something has happened since."""
    with ws.write() as db:
        events = sorted(rows.events_on(db, undone), key=lambda event: event.at)
        last = {event.target: event for event in events}
        back = [id for id, event in last.items() if event.reason == UNLEARNED]
        commit(ws, events=[_event(ws, id, Action.RESTORE, None) for id in back])
    return lookup.by_ids(ws, back)


def _withdrawal(entry: Entry) -> Action:
    """A candidate that was forgotten would count as dismissed, and never be captured again."""
    is_open = entry.record.is_candidate and entry.status is Status.PROPOSED
    return Action.LAPSE if is_open else Action.FORGET


def _event(ws: Workspace, target: str, action: Action, reason: str | None = UNLEARNED) -> Event:
    return Event(ids.new_id(), action, target, ws.now(), Origin.IMPORT, reason=reason)


def _adopted(ws: Workspace, found: Iterable[Entry]) -> set[str]:
    by_id = {entry.id: entry for entry in found}
    # What was learned for personal memory was learned in a project.
    began = learned.began((ws.inner if isinstance(ws, Outer) else ws).db)
    return {
        *(id for id, e in by_id.items() if e.record.shared or e.state.pinned or e.guards),
        *learned.said_again(ws.db, by_id, began),
        *(
            event.target
            for event in rows.events_on(ws.db, by_id)
            if event.action in _ADOPTING and event.origin in (Origin.PERSON, Origin.AGENT)
        ),
    }


def _imported_before(ws: Workspace, noted: set[str]) -> set[str]:
    """Later versions of what had been imported already. Withdrawing one would leave nothing."""
    versions = defaultdict(list)
    for one in imported.everything(ws.db):
        versions[lineage_of(one.id)].append(one.id)
    others = {
        next((id for id in reversed(every) if id not in noted), ""): every[-1]
        for every in versions.values()
        if every[-1] in noted
    }
    events = rows.events_on(ws.db, others)
    withdrawn = {event.target for event in events if event.action is Action.FORGET}
    return {head for id, head in others.items() if id and id not in withdrawn}
