"""Decisions about a stored record: such as accepting, pinning or forgetting it, in one store."""

from __future__ import annotations

from ..model.drafts import Draft
from ..model.entries import Entry, Receipt
from ..model.errors import BadInput, NotAllowed
from ..model.records import Action, Event, Kind, Origin, Status
from ..share import policy, publishing
from ..store import duplicates, lookup
from ..store.commit import commit, new_event
from ..store.workspace import Workspace
from ..text import redaction
from . import dismissal, editing, predecessors, succession
from .duplicates import flag_alike
from .write import needs_review, took_over, write

_WITHDRAWN = frozenset({Status.FORGOTTEN, Status.EVICTED, Status.DONE, Status.REJECTED})
_LIVE = frozenset({Status.CURRENT, Status.SCHEDULED})
#: For each action, the statuses it applies to, and those in which it has nothing left to do.
_RULES = {
    Action.ACCEPT: ({Status.PROPOSED, Status.REJECTED}, _LIVE),
    Action.REJECT: ({Status.PROPOSED}, {Status.REJECTED}),
    Action.PIN: (_LIVE | {Status.SUPERSEDED}, set()),
    Action.UNPIN: (set(Status), set()),
    Action.DONE: (_LIVE, {Status.DONE}),
    Action.FORGET: (set(Status), {Status.FORGOTTEN}),
    Action.RESTORE: (_WITHDRAWN, _LIVE | {Status.PROPOSED}),
}
_ADVICE = {
    Action.ACCEPT: "Only a proposal can be accepted.",
    Action.REJECT: "Only a proposal can be rejected; to withdraw this, forget it.",
    Action.PIN: "Accept or restore it first.",
    Action.DONE: "Only a current todo, handoff or progress note can be done.",
    Action.RESTORE: "To make it current again, save it as a new version.",
}
_FOR_A_PERSON = (Action.ACCEPT, Action.FORGET, Action.PIN, Action.UNPIN, Action.RESTORE)
_CAN_BE_DONE = (Kind.TODO, Kind.HANDOFF, Kind.PROGRESS, Kind.NOTE)


def decide(ws: Workspace, prefix: str, action: Action, reason: str | None = None) -> Receipt:
    """Append one decision. On a side of a dispute, accept keeps it and reject forgets it."""
    id = lookup.full_id(ws, prefix, action)
    with ws.write():
        entry = lookup.one(ws, id)
        if entry.state.rivals and action is Action.REJECT:
            action = Action.FORGET
        _require_allowed(ws, entry, action)
        if entry.state.rivals and action is Action.ACCEPT:
            return revise(ws, id, Draft())
        if not _has_effect(entry, action):
            return Receipt(entry, "unchanged")
        relatives = {other.id: other for other in lookup.history(ws, id) if other.is_current}
        done = publishing.save(ws, [_event(ws, entry, action, reason)])
        if action in (Action.REJECT, Action.FORGET) and _is_open_candidate(entry):
            dismissal.withdraw(ws, entry.record)
        elif action in (Action.RESTORE, Action.ACCEPT) and entry.record.is_candidate:
            dismissal.reinstate(ws, id)
        replaced = took_over(ws, entry.record, relatives)
        after, warnings = _pass_on(ws, entry, action, list(relatives.values()))
        warnings += redaction.notice(done.secrets) + _consequences(ws, after, action)
        warnings += policy.override_notices(after, replaced)
        return Receipt(lookup.one(ws, after.id), action.value, tuple(replaced), tuple(warnings))


def accept_and_share(ws: Workspace, prefix: str) -> Receipt:
    """Give a record to the team. Whoever shares a candidate has accepted it by doing so."""
    id = lookup.full_id(ws, prefix)
    with ws.write():
        if not _is_open_candidate(lookup.one(ws, id)):
            return publishing.share(ws, id)
        accepted = decide(ws, id, Action.ACCEPT)
        shared = publishing.share(ws, accepted.entry.id)
    notes = [*accepted.warnings, *shared.warnings]
    # It is private no longer, so what was said of replacing a shared record alone does not hold.
    untrue = policy.override_notices(accepted.entry, accepted.replaced)
    warnings = tuple(note for note in notes if note not in untrue)
    return shared.replace(replaced=accepted.replaced, warnings=warnings)


def _pass_on(
    ws: Workspace, entry: Entry, action: Action, were_current: list[Entry]
) -> tuple[Entry, list[str]]:
    """Keep a slot's pin, key and guards through a decision on `entry`.

    Returns the record that now stands for it, and what to tell.
    """
    after = lookup.one(ws, entry.id)
    if action in (Action.PIN, Action.UNPIN):
        later = [
            e for e in succession.scheduled_after(ws, after) if e.state.pinned != after.state.pinned
        ]
        commit(ws, events=[new_event(ws, action, each.id) for each in later])
    elif action is Action.FORGET and entry.is_current:
        if rivals := lookup.by_ids(ws, entry.state.rivals):
            return after, [told for rival in rivals for told in _succeed(ws, rival, [entry])[1]]
        return after, [f"The guard {guard} ended with it." for guard in entry.guards]
    elif action in (Action.ACCEPT, Action.RESTORE) and after.status in _LIVE:
        record = after.record
        ended = [
            old
            for old in were_current
            if old.id in record.supersedes or old.record.slot == record.slot
            if old.id not in after.state.rivals
        ]
        return _succeed(ws, after, ended)
    return after, []


def _succeed(ws: Workspace, heir: Entry, ended: list[Entry]) -> tuple[Entry, list[str]]:
    record = heir.record
    # An import that was saved again would no longer follow its source.
    is_free = not (record.key or record.triple or record.provenance.origin is Origin.IMPORT)
    keyed = succession.keyed(ended, record.kind, to_team=record.shared)
    if keyed and is_free and not heir.state.rivals:  # saving it again would settle its dispute
        heir = editing.with_key(ws, heir, keyed.record.key)
    succession.hand_over(ws, heir.id, ended)
    heir = lookup.one(ws, heir.id)
    return heir, succession.notices(heir, ended)


def revise(ws: Workspace, prefix: str, changes: Draft) -> Receipt:
    """Write a new version of a record, keeping whatever `changes` leaves out."""
    entry = lookup.one(ws, prefix)
    record = entry.record
    given = [one for one in entry.sightings if not one.anchor.inferred]
    return write(
        ws,
        changes.replace(
            text=changes.text or (record.text if changes.triple in (None, record.triple) else ""),
            kind=changes.kind or record.kind,
            key=changes.key or record.key,
            title=record.title if changes.title is None else changes.title,
            tags=record.tags if changes.tags is None else changes.tags,
            importance=changes.importance or record.importance,
            triple=changes.triple or record.triple,
            multi=record.multi,
            next=record.next if changes.next is None else changes.next,
            anchors=changes.anchors or tuple(one.place for one in given),
            share=record.shared if changes.share is None else changes.share,
            supersedes=(record.id, *changes.supersedes),
        ),
        edited=record.id,
    )


def _is_open_candidate(entry: Entry) -> bool:
    return entry.status is Status.PROPOSED and entry.record.is_candidate


def _require_allowed(ws: Workspace, entry: Entry, action: Action) -> None:
    if action in _FOR_A_PERSON and ws.actor.through_tools and needs_review(ws):
        raise NotAllowed(
            'This project has review = "required", so that is for a person to decide. '
            f'Ask the user to run "backstory {action} {entry.short_id}".'
        )
    if entry.purged and action is not Action.FORGET:
        raise BadInput(f"{entry.short_id} was purged, and its text is gone. Save it anew.")
    if entry.status is Status.ELSEWHERE:
        raise BadInput(f"{entry.short_id} is shared on another branch. Check that one out first.")


def _has_effect(entry: Entry, action: Action) -> bool:
    applies, already = _RULES[action]
    if entry.status in already:
        return False
    if entry.status not in applies or (
        action is Action.DONE and entry.record.kind not in _CAN_BE_DONE
    ):
        raise BadInput(
            f"{entry.short_id} is a {entry.status} {entry.record.kind}. {_ADVICE[action]}"
        )
    if action in (Action.PIN, Action.UNPIN):
        return entry.state.pinned != (action is Action.PIN)
    return True


def _event(ws: Workspace, entry: Entry, action: Action, reason: str | None) -> Event:
    if action is not Action.ACCEPT:
        return new_event(ws, action, entry.id, reason)
    seen = predecessors.look(ws, entry.record.slot, entry.record.supersedes)
    return new_event(ws, action, entry.id, reason, {"saw": list(seen.saw)}, not_before=seen.start)


def _consequences(ws: Workspace, entry: Entry, action: Action) -> list[str]:
    """What the caller may not have expected."""
    if action in (Action.ACCEPT, Action.RESTORE):
        return flag_alike(ws, lookup.one(ws, entry.id))
    if action is not Action.FORGET:
        return []
    return [
        f"That was an earlier version; {heir.short_id} is still current."
        for heir in succession.heirs(ws, entry.id)
    ]


def mark_distinct(ws: Workspace, prefix: str, other: str | None, reason: str | None) -> Receipt:
    """Record that both hold. With no `other`, that settles every pair the record is in."""
    id = lookup.full_id(ws, prefix)
    named = None if other is None else lookup.one(ws, other)
    if named and named.id == id:
        raise BadInput("Those are the same memory. Name the two that differ.")
    with ws.write() as db:
        entry = lookup.one(ws, id)
        if named is None:
            others = duplicates.partners(db, ws.view, [id]).get(id, ())
        else:
            settled = duplicates.are_distinct(db, entry.record.slot, named.record.slot)
            others = () if settled else (named.id,)
        if not others:
            return Receipt(entry, "unchanged")
        events = [new_event(ws, Action.DISTINCT, id, reason, {"other": each}) for each in others]
        done = publishing.save(ws, events)
        warnings = tuple(redaction.notice(done.secrets))
        return Receipt(lookup.one(ws, id), Action.DISTINCT.value, warnings=warnings)
