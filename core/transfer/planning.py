"""Turn matched rows into the records and events to commit."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from ..model import ids
from ..model.errors import quoted
from ..model.records import Action, Event, Origin, Record, Status, Version
from ..model.resolver import Ancestry, families
from ..notes import predecessors
from ..notes.write import needs_review
from ..store import lookup, rows, states
from ..store.workspace import Workspace
from . import returns
from .corrections import RESTATED
from .identities import Arrival, lineage_of
from .reimports import Matching

_WITHDRAWN = (Status.FORGOTTEN, Status.EVICTED, Status.DONE, Status.REJECTED)
# Here only a proposal can be accepted or rejected. Some tools allow both at any time.
_ONCE_ACCEPTED = {Action.REJECT: Action.FORGET, Action.ACCEPT: Action.RESTORE}
_FOR_A_PERSON = (Action.ACCEPT, Action.PIN)


def new_records(ws: Workspace, matching: Matching, *, in_sight: bool) -> list[Record]:
    """In the order of the source, which is how a session's episodes keep theirs."""
    now, proposing = ws.now(), needs_review(ws)
    made = {}
    for position, one in enumerate(matching.arrivals):
        if one.is_new:
            head = matching.heads.get(one.lineage)
            # An edit that its source did not date is something we learn only now.
            learned_now = one.unrecorded or (head and head.recorded_at >= one.record.recorded_at)
            made[one.id] = one.record.replace(
                id=one.id,
                valid_from=now if one.undated else one.record.valid_from,
                # A microsecond apart, since untangling many ties by sight alone is quadratic.
                recorded_at=now + position if learned_now else one.record.recorded_at,
                proposed=one.record.proposed or proposing,
                supersedes=tuple(dict.fromkeys(matching.targets.get(one, ()))),
            )
    if in_sight:
        _put_in_sight(ws, made, {one.id for one in matching.arrivals if one.undated})
    return list(made.values())


def _put_in_sight(ws: Workspace, made: dict[str, Record], undated: set[str]) -> None:
    """Let related records see what is stored and then each other, so that none disputes another."""
    tied = {
        id
        for r in made.values()
        if r.key or r.triple or r.supersedes
        for id in (r.id, *r.supersedes)
    }
    slots = {made[id].slot for id in tied if id in made and (made[id].key or made[id].triple)}
    near = [
        *(tied - made.keys()),
        *(id for slot in slots for id in rows.ids_in_slot(ws.db, slot)),
    ]
    stored = [one.version for family in states.load(ws.db, near) for one in family.revisions]
    arriving = [record.version() for id, record in made.items() if id in tied]
    for family, _ in families(stored + arriving, ()):
        old = [version for version in family if version.id not in made]
        saw = predecessors.look(ws, None, [version.id for version in old]).saw if old else ()
        starts: dict[str, int] = {}
        for version in old:
            if not version.dated:
                starts[version.slot] = max(version.valid_from, starts.get(version.slot, 0))
        for version in _superseded_first([v for v in family if v.id in made]):
            start = version.valid_from
            if version.id in undated:
                start = max(start, starts.get(version.slot, start))
            made[version.id] = made[version.id].replace(saw=saw, valid_from=start)
            saw = (version.id,)


def _superseded_first(versions: list[Version]) -> Iterator[Version]:
    """In the given order, except that a row referred to ahead of its place is moved up."""
    waiting = {version.id: version for version in versions}
    for first in versions:
        path = [(first, iter(first.supersedes))] if waiting.pop(first.id, None) else []
        while path:
            target = next((waiting.pop(id) for id in path[-1][1] if id in waiting), None)
            if target is None:
                yield path.pop()[0]
            else:
                path.append((target, iter(target.supersedes)))


def cycles(made: list[Record]) -> Iterator[str]:
    """A warning for each record whose `supersedes` leads back to it. The resolver ignores those."""
    by_id = {record.id: record for record in made if record.supersedes}
    for family, _ in families(by_id.values(), ()):
        ancestry = Ancestry({version.id: version.supersedes for version in family})
        for version in family:
            if ancestry.saw(version.id, version.id):
                ref = quoted(by_id[version.id].ref)
                yield f"{ref} is one of several rows that supersede each other in a circle."


def new_events(ws: Workspace, matching: Matching) -> list[Event]:
    """What happened to the rows in their source, and what carries over to a new version."""
    now = ws.now()
    proposals = {id for id, stored in matching.stored.items() if stored.proposed}
    affected = [one for one in matching.arrivals if one.changes or one.id in proposals]
    earlier = defaultdict(list)
    for event in rows.events_on(ws.db, (one.id for one in affected)):
        earlier[event.target].append(event)
    events = list(_carried_over(ws, matching, now))
    corrections = matching.corrections
    events += (
        _event(Action.FORGET, id, None, now, why) for id, why in corrections.withdrawn.items()
    )
    for one in affected:
        proposed = one.record.proposed if one.is_new else one.id in proposals
        known = {event.id for event in earlier[one.id]}
        events += [
            e for e in _from_source(one, proposed, earlier[one.id], now) if e.id not in known
        ]
    if needs_review(ws):
        events = [event for event in events if event.action not in _FOR_A_PERSON]
    returning = (one for one in matching.arrivals if one.is_new)
    for one, action, origin, why in returns.verdicts(ws, returning, matching.stored):
        if action is Action.FORGET or one.record.proposed or needs_review(ws):
            events.append(_event(action, one.id, None, now, why).replace(origin=origin))
    return list({event.id: event for event in events}.values())


def _from_source(one: Arrival, proposed: bool, earlier: list[Event], now: int) -> Iterator[Event]:
    """The events for a row whose record was stored as `proposed`, and has had `earlier` ones."""
    if proposed and not one.record.proposed and all(e.origin is Origin.IMPORT for e in earlier):
        yield _event(Action.ACCEPT, one.id, None, now, "accepted in its source")
    accepted_before = _event(Action.ACCEPT, one.id, None, now).id in {event.id for event in earlier}
    is_its_own = any(action is Action.ACCEPT and at is None for action, at, _ in one.changes)
    accepted = not proposed or (accepted_before and not is_its_own)
    for action, at, reason in one.changes:
        if action is Action.DONE and at is not None and at > now:
            continue  # it would take effect at once; an import after that day will add it
        yield _event(
            _ONCE_ACCEPTED.get(action, action) if accepted else action, one.id, at, now, reason
        )
        accepted = accepted or action is Action.ACCEPT


def _carried_over(ws: Workspace, matching: Matching, now: int) -> Iterator[Event]:
    renewed = {
        matching.heads[one.lineage].id: one
        for one in matching.arrivals
        if one.is_new and one.lineage in matching.heads
    }
    arriving = {one.lineage for one in matching.arrivals}
    for entry in lookup.by_ids(ws, renewed):
        one = renewed[entry.id]
        if entry.status is Status.PROPOSED and (one.record.proposed or needs_review(ws)):
            yield _event(Action.LAPSE, entry.id, None, now, "its source has changed")
        replaced_here = any(lineage_of(id) not in arriving for id in entry.state.successors)
        if one in matching.restated and (entry.status in _WITHDRAWN or replaced_here):
            yield _event(Action.FORGET, one.id, None, now, f"{RESTATED} {entry.id}")


def _event(
    action: Action, target: str, at: int | None, now: int, reason: str | None = None
) -> Event:
    """Its id is derived, so importing again never undoes what a person has decided since."""
    # A period's end may be a bare date, which is another instant in each zone.
    when = "" if at is None or action is Action.DONE else str(at)
    id = ids.derived_id(target, action.value, when)
    return Event(id, action, target, now if at is None else at, Origin.IMPORT, reason=reason)
