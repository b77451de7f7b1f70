"""A pin, a key and guards belong to the slot, so they pass to whatever replaces their record."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ..model.entries import Entry
from ..model.errors import NotAllowed, quoted
from ..model.guards import ALWAYS, LEARNED, MOST, ONCE, Guard, guard_data, passed_notice
from ..model.records import SESSION_KINDS, Action, Kind, Status
from ..share import publishing
from ..store import guards, lookup
from ..store.commit import commit, new_event
from ..store.entries import BARE_VIEW
from ..store.workspace import Workspace

STANDING = (Status.CURRENT, Status.SCHEDULED, Status.PROPOSED)


def require_a_person(ws: Workspace) -> None:
    if ws.actor.through_tools:
        raise NotAllowed('A guard is for a person to set: "backstory guard ID PATTERN".')


def put(
    ws: Workspace, entry: Entry, wanted: Sequence[Guard], *, private: bool = False
) -> list[Guard]:
    """Returns those that were new. Of two with one pattern, the later counts."""
    new = [g for g in {g.pattern: g for g in wanted}.values() if g not in entry.guards]
    for mode in (ONCE, ALWAYS, LEARNED):
        change(ws, entry, [g.pattern for g in new if g.mode == mode], mode, private=private)
    return new


def change(
    ws: Workspace, entry: Entry, patterns: Sequence[str], mode: str, *, private: bool = False
) -> None:
    """It holds for the versions that are scheduled to follow `entry`, too."""
    for each in (entry, *scheduled_after(ws, entry)) if patterns else ():
        for start in range(0, len(patterns), MOST):
            data = guard_data(patterns[start : start + MOST], mode, each.anchors)
            events = [new_event(ws, Action.GUARD, each.id, data=data)]
            if private or mode == LEARNED or not entry.record.shared:
                commit(ws, events=events, deliberate=True)
            else:
                publishing.save(ws, events)


def heirs(ws: Workspace, id: str) -> list[Entry]:
    """The current records that stand in its place."""
    return lookup.by_ids(ws, lookup.heirs(id, lookup.states_at(ws, [id], None, None)))


def scheduled_after(ws: Workspace, entry: Entry) -> list[Entry]:
    """The versions that wait to take its place, one after another."""
    line = [entry]
    for later in lookup.history(ws, entry.id) if entry.state.valid_to is not None else ():
        if later.status is Status.SCHEDULED and any(_follows(later, each) for each in line):
            line.append(later)
    return line[1:]


def _follows(later: Entry, entry: Entry) -> bool:
    is_later = later.state.valid_from > entry.state.valid_from
    in_slot = is_later and later.record.slot == entry.record.slot
    return in_slot or entry.id in later.record.supersedes


def keyed(replaced: Iterable[Entry], kind: Kind | None, *, to_team: bool) -> Entry | None:
    """The record whose key a successor of this kind takes, if it has none of its own."""
    for old in replaced:
        record = old.record
        names_work = record.kind in SESSION_KINDS or (
            record.kind is Kind.HANDOFF and kind not in (None, Kind.HANDOFF)
        )
        is_secret = to_team and not record.shared
        if old.is_current and record.key and not (record.triple or names_work or is_secret):
            return old
    return None


def hand_over(ws: Workspace, id: str, givers: Sequence[Entry], *, shares: bool = False) -> None:
    """Give `id` the pin and guards of these entries.

    A guard that only this person has stays theirs, unless the new version `shares` its record.
    """
    if any(old.state.pinned for old in givers) and not lookup.one(ws, id).state.pinned:
        publishing.save(ws, [new_event(ws, Action.PIN, id)])
    for old in (old for old in givers if old.guards):
        heir = lookup.one(ws, id)
        private = () if shares else guards.of(ws.db, BARE_VIEW, [old.id]).get(old.id, ())
        strict = {guard.pattern for guard in heir.guards if guard.enforced}
        passing = [guard for guard in old.guards if guard.pattern not in strict]
        put(ws, heir, [guard for guard in passing if guard in private], private=True)
        put(ws, heir, [guard for guard in passing if guard not in private])


def notices(heir: Entry, givers: Iterable[Entry]) -> list[str]:
    """What to tell whoever made `heir` replace these entries."""
    told = []
    for old in givers:
        key = old.record.key
        if key and old.record.kind is not Kind.HANDOFF and old.record.slot != heir.record.slot:
            told.append(f"The key {quoted(key)} does not pass on, and ends with {old.short_id}.")
        told += guard_notices(heir, old)
    return told


def guard_notices(heir: Entry, old: Entry) -> list[str]:
    """One for each guard that has passed to a record which says something else."""
    return [
        passed_notice(guard, old.short_id, heir.short_id)
        for guard in old.guards
        if guard in heir.guards and old.record.text.split() != heir.record.text.split()
    ]
