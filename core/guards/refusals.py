"""Stopping a command or an edit that a guard matches, with the record as the reason.

A refusal counts once for each context: a subagent has not read the reason, so it is refused too.
"""

from __future__ import annotations

from contextlib import suppress

from ..hosts.host import Payload
from ..model.errors import StoreError
from ..model.guards import NEVER, guard_data
from ..model.ids import derived_id
from ..model.limits import storable
from ..model.records import Action, Scope
from ..model.times import SECOND
from ..model.value import Value
from ..recall import page
from ..recall.injections import Window
from ..store import guards
from ..store.commit import commit, new_event
from ..store.guards import Attempt
from ..text.calls import matcher
from ..text.quoting import as_data
from .in_force import in_force
from .screening import edited_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..model.entries import Entry
    from ..model.guards import Guard
    from ..store.workspace import Workspace

_ROOM, _MOST_QUOTED = 2_400, 3
#: Some hosts run their hooks one after another, and each may take its whole timeout.
_SAME_CALL = 10 * SECOND
#: A model sends several edits of a file at once. It cannot have answered a refusal this soon.
_SAME_BATCH = 2 * SECOND
#: The times that an agent overrides a learned guard before it ends.
_OVERRIDES = 2
_ONCE = "Follow it, or if this {0} is right after all, {1} the same {0} again."
_ALWAYS = (
    "The guard is enforced, so the {0} will be stopped each time. Follow the memory, or "
    "tell the user if it is wrong."
)


class Call(Value):
    """A command or an edit that is about to be made, as one wiring reports it."""

    command: str
    files: tuple[str, ...] = ()  #: from the checkout's root
    change: str = ""  #: tells one edit of them from another
    powershell: bool = False
    agent: str | None = None
    id: str | None = None  #: the host's, for the tool call
    wiring: str = "-"

    def matcher(self) -> Callable[[str], bool]:
        return matcher(self.command, self.files, powershell=self.powershell)


def rule_on(ws: Workspace, payload: Payload, *, can_note: bool = True) -> str:
    """Why the call must not be made, or "" if it may.

    Where no note of it can be kept, a refusal that is meant for once would come every time. Then
    only enforced guards refuse.
    """
    what = payload.command or "", edited_files(ws.project, payload), payload.change
    call = Call(*what, payload.powershell, payload.agent, payload.call, payload.wiring)
    matching = [
        (entry, guard)
        for entry, guard in _matching(ws, call.matcher())
        if (_stops(ws, call, entry, guard) if can_note else guard.enforced)
    ]
    return _reason(ws, call, matching[:_MOST_QUOTED]) if matching else ""


def _matching(ws: Workspace, matches: Callable[[str], bool]) -> list[tuple[Entry, Guard]]:
    """Each current record that has a matching guard, the enforced first."""
    entries = in_force(ws, lambda guard: matches(guard.pattern))
    pairs = [(entry, max(entry.guards, key=lambda guard: guard.enforced)) for entry in entries]
    return sorted(pairs, key=lambda pair: not pair[1].enforced)


def _stops(ws: Workspace, call: Call, entry: Entry, guard: Guard) -> bool:
    """Every wiring that reports one call gives the same answer, and it counts once."""
    now, actor = ws.now(), ws.actor
    what = storable(call.command).split() or map(storable, call.files)
    attempt = derived_id(actor.session or "", call.agent or "", *what)
    attempt += f"/{call.change}" if call.files else ""
    if last := _latest(ws, attempt, entry.id):
        is_exact = last.attempt == attempt
        may_be_same = is_exact and (call.id == last.call or not (call.id and last.call))
        is_recent = abs(now - last.at) < _SAME_CALL and not last.repeated
        if may_be_same and is_recent and call.wiring not in last.wirings.split():
            ws.note(guards.put, last.replace(wirings=f"{last.wirings} {call.wiring}").as_dict())
            return True
        is_answer = is_exact or last.repeated or abs(now - last.at) >= _SAME_BATCH
        if is_answer and not guard.enforced:
            ws.note(guards.put, last.replace(repeated=True).as_dict())
            _end_if_overridden(ws, entry, guard, attempt)
            return False
    who = actor.session, call.agent, actor.host
    refused = Attempt(entry.id, now, *who, guard.enforced, False, attempt, call.id, call.wiring)
    ws.note(guards.put, refused.as_dict())
    return True


def _latest(ws: Workspace, attempt: str, id: str) -> Attempt | None:
    """The latest refusal of this very call, or else of another edit of its files."""
    alike = attempt.partition("/")[0]
    noted = [Attempt(**fields) for (fields,) in ws.noted(guards.put)]
    known = guards.attempts(ws.db, attempt, id)
    known += (each for each in noted if each.id == id and each.attempt.startswith(alike))
    return max(reversed(known), key=lambda each: (each.attempt == attempt, each.at), default=None)


def _end_if_overridden(ws: Workspace, entry: Entry, guard: Guard, attempt: str) -> None:
    if not (guard.learned and entry.scope is Scope.PROJECT):
        return
    noted = [fields for (fields,) in ws.noted(guards.put) if fields["id"] == entry.id]
    overridden = [attempt, *(fields["attempt"] for fields in noted if fields["repeated"])]
    overridden += guards.overridden(ws.db, entry.id)
    if len({each.partition("/")[0] for each in overridden}) >= _OVERRIDES:
        data = guard_data([guard.pattern], NEVER, entry.anchors)
        with suppress(StoreError), ws.catching_up():  # the next override tries again
            commit(ws, events=[new_event(ws, Action.GUARD, entry.id, "overridden twice", data)])


def _reason(ws: Workspace, call: Call, matching: list[tuple[Entry, Guard]]) -> str:
    entries, guard = [entry for entry, _ in matching], matching[0][1]
    sections: dict[str, list[Entry]] = {}
    for entry in entries:
        section = page.MEMORIES if entry.is_current else page.section_of(entry)
        sections.setdefault(page.OUTER.get(entry.scope, section), []).append(entry)
    quoted = Window(ws, call.agent).offer(
        "before-command", _ROOM, sections, guard.pattern, {entry.id for entry in entries}
    )
    what, verb = ("command", "run") if call.command else ("edit", "make")
    opening = f"Backstory stopped this {what}: it matches the guard `{as_data(guard.pattern)}`."
    return "\n".join((opening, quoted, (_ALWAYS if guard.enforced else _ONCE).format(what, verb)))
