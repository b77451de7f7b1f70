"""The life of a candidate: said again, kept, dismissed or outdated."""

from __future__ import annotations

from ..model.entries import Entry
from ..model.records import LASTING_KINDS, Action, Kind, Record, Status
from ..model.times import DAY
from ..store import lookup, rows, sayings, usage
from ..store.commit import commit, new_event
from ..store.workspace import Workspace
from ..text import likeness
from ..text.likeness.wording import NOT, gist
from ..text.old_values import states_old_value

#: Days of use after which a habit or an observation that no model has read lapses, if it was not
#: needed. A plain rule never does.
LAPSE_DAYS = 60

UNNEEDED = "a guess, and not needed"
_STANDING = (Status.PROPOSED, Status.CURRENT)
_MOST_TERMS = 12
_MOST_ALIKE = 20
_MOST_WAITING = 200
_COMPARED = 2000


def earlier(ws: Workspace, text: str) -> list[Entry]:
    """The records that have stood for this statement, and current ones that make it."""
    found = [e for e in filed_under(ws, text) if not likeness.replaces(text, e.record.text)]
    if terms := [term for term in gist(text) if term != NOT][:_MOST_TERMS]:
        found += lookup.to_entries(
            ws,
            (
                (seq, record, state)
                for seq, record, state in sayings.holding(ws.db, ws.view, terms, _MOST_ALIKE)
                if (state.status in _STANDING or record.is_candidate)
                and likeness.states(record.text[:_COMPARED], text)
            ),
        )
    return found


def filed_under(ws: Workspace, text: str) -> list[Entry]:
    """The records under its key. "No, always squash" has the key of "Never squash"."""
    return lookup.by_ids(ws, sayings.ids_with_gist(ws.db, likeness.key(text)))


def standing(ws: Workspace, text: str, known: list[Entry]) -> Entry | None:
    """The record among `known`, or the rewording of one, that stands for the statement now."""
    for entry in known:
        if entry.status in _STANDING:
            return entry
    for entry in known:
        for heir in lookup.by_ids(ws, entry.state.successors):
            if heir.is_current and likeness.rewords(heir.record.text, text):
                return heir
    return None


def was_dismissed(ws: Workspace, entry: Entry) -> bool:
    """Rejected or forgotten while it was a candidate. Lapsing is not a verdict."""
    if not entry.record.is_candidate or entry.status in _STANDING:
        return False
    actions = {event.action for event in rows.events_on(ws.db, [entry.id])}
    return Action.ACCEPT not in actions and bool(actions & {Action.REJECT, Action.FORGET})


def ended_at(ws: Workspace, entry: Entry) -> int:
    """When a record that no longer stands was last replaced or decided on."""
    events = rows.events_on(ws.db, [entry.id])
    heirs = lookup.by_ids(ws, entry.state.successors)
    times = [event.at for event in events] + [heir.record.recorded_at for heir in heirs]
    return max(times, default=entry.record.recorded_at)


def lapse(ws: Workspace, limit: int = 200, *, dry_run: bool = False) -> list[str]:
    """Let up to `limit` long-unneeded guesses lapse, and return their ids."""
    days = usage.active_days(ws.db)
    if len(days) <= LAPSE_DAYS:
        return []
    before = days[-LAPSE_DAYS] * DAY
    ids = sayings.unneeded_since(ws.db, ws.view, before, limit)
    if ids and not dry_run:
        with ws.write() as db:
            # Again, since a review may have come first.
            ids = sayings.unneeded_since(db, ws.view, before, limit)
            reason = f"{UNNEEDED} in {LAPSE_DAYS} days of use"
            commit(ws, events=[new_event(ws, Action.LAPSE, id, reason) for id in ids])
    return ids


def lapse_outdated(ws: Workspace, replaced: list[Record], successor: Record) -> None:
    """Let candidates lapse that state a value which `successor` has just superseded."""
    old = [record.text for record in replaced if record.kind in (*LASTING_KINDS, Kind.NOTE)]
    waiting = lookup.newest(ws, [Status.PROPOSED], LASTING_KINDS, _MOST_WAITING) if old else []
    events = [
        new_event(ws, Action.LAPSE, entry.id, f"outdated by {successor.id}")
        for entry in waiting
        if entry.record.is_candidate
        and (entry.record.quote or not entry.record.is_lesson)
        and entry.id != successor.id
        and any(states_old_value(entry.record.text, text, successor.text) for text in old)
    ]
    if events:
        commit(ws, events=events)
