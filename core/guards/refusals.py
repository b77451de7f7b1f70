"""Stopping a command or an edit that a guard matches, with the record as the reason.

A refusal counts once for each context: a subagent has not read the reason, so it is refused too.
"""

from __future__ import annotations

from contextlib import suppress

from ..hosts.host import Payload
from ..model.entries import Entry
from ..model.errors import StoreError
from ..model.guards import NEVER, Guard, Refusal, guard_data
from ..model.ids import derived_id
from ..model.limits import storable
from ..model.records import Action, Scope
from ..model.times import SECOND
from ..recall import page
from ..recall.injections import Window
from ..recall.offering import offer
from ..share.scopes import outer
from ..store import guards, lookup
from ..store.guards import Attempt
from ..store.workspace import Workspace
from ..text.calls import matcher
from ..text.quoting import as_data
from .in_force import in_force
from .screening import edited_files

_ROOM, _MOST_QUOTED = 2_400, 3
#: Reports of one call can be this far apart, since some hosts run their hooks one after another.
_SAME_CALL = 10 * SECOND
#: A model sends several edits of a file at once. It cannot have answered a refusal this soon.
_SAME_BATCH = 2 * SECOND
#: A learned guard ends once agents have overridden it for this many calls.
_OVERRIDES = 2
_ONCE = "Follow it, or if this {0} is right after all, {1} the same {0} again."
_ALWAYS = (
    "The guard is enforced, so the {0} will be stopped each time. Follow the memory, or "
    "tell the user if it is wrong."
)


def rule_on(ws: Workspace, payload: Payload, *, can_note: bool = True) -> str:
    """Why the call must not be made, or "" if it may.

    A refusal that cannot be noted would come every time, so then only enforced guards refuse.
    """
    files = edited_files(ws.project, payload)
    if not (matching := _matching(ws, payload, files)):
        return ""
    if can_note and _has_store_for_notes(ws):
        attempt = _attempt_id(ws, payload, files)
        matching = [pair for pair in matching if _stops(ws, payload, attempt, *pair)]
    else:
        matching = [(entry, guard) for entry, guard in matching if guard.enforced]
    return _reason(ws, payload, matching[:_MOST_QUOTED]) if matching else ""


def times_refused(
    ws: Workspace,
    *,
    id: str | None = None,
    session: str | None = None,
    since: int = 0,
    limit: int | None = None,
) -> list[Refusal]:
    """The times that a guard stopped a call in this project, the latest first.

    An `id` stands for all versions of its memory, so that an edit does not reset the count.
    """
    ids = [each.id for each in lookup.history(outer.holder(ws, id), id)] if id else None
    return guards.refusals(ws.db, ids, session, since, limit)


def _matching(ws: Workspace, payload: Payload, files: tuple[str, ...]) -> list[tuple[Entry, Guard]]:
    """Each current record that has a matching guard, the enforced first."""
    matches = matcher(payload.command or "", files, powershell=payload.powershell)
    entries = in_force(ws, lambda guard: matches(guard.pattern))
    pairs = [(entry, max(entry.guards, key=lambda guard: guard.enforced)) for entry in entries]
    return sorted(pairs, key=lambda pair: not pair[1].enforced)


def _has_store_for_notes(ws: Workspace) -> bool:
    """A personal guard can match in a project that has no store yet, so one is made."""
    with suppress(StoreError, OSError), ws.catching_up():
        ws.create_store()
    return ws.project.has_store


def _attempt_id(ws: Workspace, payload: Payload, files: tuple[str, ...]) -> str:
    """It names the context and the command or files. After a "/" comes an edit's change."""
    what = storable(payload.command or "").split() or map(storable, files)
    id = derived_id(ws.actor.session or "", payload.agent or "", *what)
    return f"{id}/{payload.change}" if files else id


def _stops(ws: Workspace, payload: Payload, attempt: str, entry: Entry, guard: Guard) -> bool:
    """Every wiring that reports one call gives the same answer, and the call counts once."""
    now, call, wiring = ws.now(), payload.call, payload.wiring
    if last := _latest(ws, attempt, entry.id):
        is_exact = last.attempt == attempt
        may_be_same = is_exact and (call == last.call or not (call and last.call))
        is_recent = abs(now - last.at) < _SAME_CALL and not last.repeated
        if may_be_same and is_recent and wiring not in last.wirings.split():
            ws.note(guards.put, last.replace(wirings=f"{last.wirings} {wiring}").as_dict())
            return True
        if is_recent and is_exact and call and call == last.call:
            return True  # its hook is running again, after a server has died
        is_override = is_exact or last.repeated or abs(now - last.at) >= _SAME_BATCH
        if is_override and not guard.enforced:
            ws.note(guards.put, last.replace(repeated=True).as_dict())
            _end_if_overridden(ws, entry, guard, attempt)
            return False
    who = ws.actor.session, payload.agent, ws.actor.host
    refused = Attempt(entry.id, now, *who, guard.enforced, False, attempt, call, wiring)
    ws.note(guards.put, refused.as_dict())
    return True


def _latest(ws: Workspace, attempt: str, id: str) -> Attempt | None:
    """The latest refusal of this very call, or else of another edit of its files."""
    alike = attempt.partition("/")[0]
    known = guards.attempts(ws.db, attempt, id)
    known += (each for each in _noted(ws, id) if each.attempt.startswith(alike))
    return max(reversed(known), key=lambda each: (each.attempt == attempt, each.at), default=None)


def _noted(ws: Workspace, id: str) -> list[Attempt]:
    """The session's refusals for this record that are still in the journal."""
    return [Attempt(**fields) for (fields,) in ws.noted(guards.put) if fields["id"] == id]


def _end_if_overridden(ws: Workspace, entry: Entry, guard: Guard, attempt: str) -> None:
    if not (guard.learned and entry.scope is Scope.PROJECT):
        return
    overridden = [attempt, *(each.attempt for each in _noted(ws, entry.id) if each.repeated)]
    overridden += guards.overridden(ws.db, entry.id)
    if len({each.partition("/")[0] for each in overridden}) >= _OVERRIDES:
        from ..store.commit import commit, new_event  # other refusals have no need to load it

        data = guard_data([guard.pattern], NEVER, entry.anchors)
        with suppress(StoreError), ws.catching_up():  # the next override tries again
            commit(ws, events=[new_event(ws, Action.GUARD, entry.id, "overridden twice", data)])


def _reason(ws: Workspace, payload: Payload, matching: list[tuple[Entry, Guard]]) -> str:
    entries, guard = [entry for entry, _ in matching], matching[0][1]
    sections: dict[str, list[Entry]] = {}
    for entry in entries:
        section = page.MEMORIES if entry.is_current else page.section_of(entry)
        sections.setdefault(page.OUTER.get(entry.scope, section), []).append(entry)
    quoted = offer(
        Window(ws, payload.agent),
        "before-command",
        _ROOM,
        sections,
        guard.pattern,
        {entry.id for entry in entries},
    )
    what, verb = ("command", "run") if payload.command else ("edit", "make")
    opening = f"Backstory stopped this {what}: it matches the guard `{as_data(guard.pattern)}`."
    return "\n".join((opening, quoted, (_ALWAYS if guard.enforced else _ONCE).format(what, verb)))
