"""What a new version has seen and replaces, which keeps it out of a false dispute."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from ..model.drafts import Draft
from ..model.entries import Entry
from ..model.ids import derived_id
from ..model.records import Status
from ..model.resolver import Resolution, View
from ..store import contexts, rows, states
from ..store.workspace import Workspace
from ..text.topics import terms_of
from ..work.last_state import current_handoffs

_UNSEEN = (Status.PROPOSED, Status.REJECTED, Status.ELSEWHERE)
_WAITING = (Status.SCHEDULED, Status.PROPOSED)


@dataclass(frozen=True)
class Sight:
    saw: tuple[str, ...]
    start: int  #: where an undated version begins: now, unless what it saw began later
    in_force: tuple[str, ...]  #: the slot's current versions, the latest last
    waiting: tuple[str, ...]  #: its scheduled and proposed versions
    last: tuple[str, ...]  #: the one that was written last, if it has any


def look(ws: Workspace, slot: str | None, supersedes: Sequence[str] = ()) -> Sight:
    """Survey a slot, and the records to be superseded with whatever replaced them before.

    `saw` names the fewest versions through which all of those can be reached, whatever their
    dates, so writes made one after another never dispute. Shared versions are covered on
    their own as well, since a teammate has none of the private ones in between.
    """
    now, view = ws.now(), ws.view
    in_slot = rows.ids_in_slot(ws.db, slot) if slot else []
    saw: list[str] = []
    start, in_force = now, []
    waiting: list[str] = []
    last: tuple[str, ...] = ()
    for family in states.load(ws.db, [*in_slot, *supersedes]):
        chosen, events, hidden = family.in_view(view)
        versions = [revision.version for revision in chosen.values()]
        resolution = Resolution(versions, events, View(now, hidden=hidden))
        resolved = resolution.states()
        seen = [
            version
            for version in sorted(versions, key=lambda v: (v.recorded_at, chosen[v.id].seq))
            if resolved[version.id].status not in _UNSEEN
        ]
        newest_first = [version.id for version in reversed(seen)]
        saw += resolution.ancestry.cover(newest_first)
        saw += resolution.ancestry.cover(id for id in newest_first if chosen[id].shared)
        waiting += (v.id for v in versions if v.slot == slot and resolved[v.id].status in _WAITING)
        last = next(((v.id,) for v in reversed(seen) if v.slot == slot), last)
        for version in seen:
            state = resolved[version.id]
            if version.slot == slot and not version.dated:
                start = max(start, state.valid_from)
            if version.slot == slot and state.status is Status.CURRENT:
                in_force.append((state.valid_from, version.recorded_at, version.id))
    current = tuple(id for *_, id in sorted(in_force))
    return Sight(tuple(dict.fromkeys(saw)), start, current, tuple(waiting), last)


def filed(ws: Workspace, draft: Draft) -> tuple[str, list[str]]:
    """The key of a handoff that was given none, and the ids of those it replaces under others."""
    branch, session = ws.branches[0], ws.provenance().session
    usual = f"handoff/{branch}" if branch else "handoff"
    names = [f"handoff/{name}" if name else "handoff" for name in ws.branches]
    place = ws.provenance().place or ""
    standing = [
        entry
        for entry in current_handoffs(ws, ws.branches, place)
        if (entry.record.key or "").partition(" ")[0] in names
    ]
    continued = _continued(ws, draft, standing, session)
    # No branch has a space in its name.
    usual += f" in {place}" if place else ""
    key = usual
    if any(entry.record.key == usual for entry in standing if entry not in continued):
        key = f"{usual} {derived_id(session or '')[:6]}"
    return key, [entry.id for entry in continued if entry.record.key != key]


def _continued(
    ws: Workspace, draft: Draft, standing: list[Entry], session: str | None
) -> list[Entry]:
    """A session carries on its own handoff, or else the one that it was given and is most like."""
    if own := [
        entry for entry in standing if session and entry.record.provenance.session == session
    ]:
        return own
    if session:
        given = contexts.given(ws.db, session)
        standing = [e for e in standing if e.id in given or not e.record.provenance.session]
    if len(standing) < 2:
        return standing
    terms = terms_of(f"{draft.text} {draft.next or ''}")

    def likeness(entry: Entry) -> int:
        return len(terms & terms_of(f"{entry.record.text} {entry.record.next or ''}"))

    closest = max(standing, key=likeness)
    return [closest] if likeness(closest) or not session else []
