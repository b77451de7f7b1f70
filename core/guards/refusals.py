"""Stopping a command or an edit that a guard matches, with the record as the reason.

A refusal counts once for each context: a subagent has not read the reason, so it is refused too.
"""

from __future__ import annotations

from ..model.errors import StoreError
from ..model.guards import NEVER, Refusal, guard_data
from ..model.ids import derived_id
from ..model.limits import storable
from ..model.records import Action, Scope
from ..model.times import SECOND
from ..model.value import Value
from ..recall import page
from ..recall.injections import Window
from ..store import guards
from ..store.commit import commit, new_event
from ..text.calls import matcher
from ..text.quoting import as_data
from .in_force import in_force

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


class Ruling(Value):
    reason: str  #: empty when the command may run
    failure: StoreError | None = None  #: the refusal could not be noted


def rule_on_call(ws: Workspace, call: Call) -> Ruling:
    matching = _matching(ws, call.matcher())
    failure = None
    try:
        if matching:
            with ws.write():
                matching = [pair for pair in matching if _stops(ws, call, *pair)]
    except StoreError as error:
        # With no note of it, a refusal that is meant for once would come every time.
        matching, failure = [pair for pair in matching if pair[1].enforced], error
    return Ruling(_reason(ws, call, matching[:_MOST_QUOTED]) if matching else "", failure)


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
    if last := guards.latest_attempt(ws.db, attempt, entry.id):
        may_be_same = last.is_exact and (call.id == last.call or not (call.id and last.call))
        is_recent = abs(now - last.at) < _SAME_CALL and not last.repeated
        if may_be_same and is_recent and call.wiring not in last.wirings.split():
            guards.amend(ws.db, last.replace(wirings=f"{last.wirings} {call.wiring}"))
            return True
        is_answer = last.is_exact or last.repeated or abs(now - last.at) >= _SAME_BATCH
        if is_answer and not guard.enforced:
            guards.amend(ws.db, last.replace(repeated=True))
            _end_if_overridden(ws, entry, guard)
            return False
    refusal = Refusal(entry.id, now, actor.session, call.agent, actor.host, guard.enforced, False)
    guards.add(ws.db, refusal, attempt, call.id, call.wiring)
    return True


def _end_if_overridden(ws: Workspace, entry: Entry, guard: Guard) -> None:
    is_ours = guard.learned and entry.scope is Scope.PROJECT
    if is_ours and guards.times_overridden(ws.db, entry.id) >= _OVERRIDES:
        data = guard_data([guard.pattern], NEVER, entry.anchors)
        commit(ws, events=[new_event(ws, Action.GUARD, entry.id, "overridden twice", data=data)])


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
