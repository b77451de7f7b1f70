"""Guards worth setting: for a rule that names a command, and for a command that keeps failing."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from ..learn.objections import occasions_of, stops_wanted_work
from ..model.entries import Entry
from ..model.records import LASTING_KINDS, Kind, Status
from ..model.times import DAY
from ..share.scopes import outer
from ..store import entries, guards, lessons, lookup
from ..store.guards import Failing
from ..store.workspace import Workspace
from ..text.calls import CommandLine
from .avoided import SIGNS, avoided_in, patterns_for
from .in_force import in_force

#: Sessions in which a command must have failed, and how lately the last of them.
_SEVERAL, _LATELY = 2, 30 * DAY
_MOST_RULES = 500
_LIVE = (Status.CURRENT, Status.PROPOSED)


@dataclass(frozen=True)
class Suggestion:
    patterns: tuple[str, ...]
    why: str
    text: str  #: what a refusal would give as its reason
    entry: Entry | None = None  #: the record of that text, if there is one yet

    @property
    def command(self) -> str:
        """The one command that takes it."""
        if self.entry:
            options = ["--"] if any(each.startswith("-") for each in self.patterns) else []
            return shlex.join(["backstory", "guard", self.entry.short_id, *options, *self.patterns])
        options = [word for pattern in self.patterns for word in ("--guard", pattern)]
        return shlex.join(["backstory", "note", self.text, "--kind", Kind.GOTCHA, *options])

    @property
    def declining(self) -> str:
        """The command after which it is never suggested again."""
        return shlex.join(["backstory", "guard", f"--decline={self.patterns[0]}"])

    def as_json(self) -> dict[str, Any]:
        return {
            "id": self.entry.id if self.entry else None,
            "patterns": list(self.patterns),
            "why": self.why,
            "text": self.text,
            "command": self.command,
        }


def suggestions(ws: Workspace) -> list[Suggestion]:
    """There is none for a record whose guards a person has decided on, or for what is guarded."""
    offered = _undecided(ws, (*_from_failures(ws), *_from_rules(ws)))
    if outer.has_personal(ws):
        with (own := outer.personal(ws)).spared():
            offered += _undecided(own, _from_rules(own))
    taken = [guard.pattern for entry in in_force(ws) for guard in entry.guards]
    found = []
    for each in (each for each in offered if each.patterns):
        is_taken = any(map(CommandLine(each.patterns[0].replace("*", "x")).matches, taken))
        if not (is_taken or any(guards.is_declined(ws.db, one) for one in each.patterns)):
            found.append(each)
            taken += each.patterns
    return found


def _undecided(ws: Workspace, offered: Iterable[Suggestion]) -> list[Suggestion]:
    decided = guards.of(ws.db, ws.view)
    return [each for each in offered if not (each.entry and each.entry.id in decided)]


def _from_rules(ws: Workspace) -> Iterator[Suggestion]:
    stored = entries.holding_any(ws.db, ws.view, _LIVE, LASTING_KINDS, SIGNS, _MOST_RULES)
    named = {seq: avoided_in(record.text) for seq, record, _ in stored if not record.is_lesson}
    for entry in lookup.to_entries(ws, (row for row in stored if named.get(row[0]))):
        occasions = occasions_of(ws, entry)
        if patterns := [p for p in named[entry.seq] if not stops_wanted_work(ws, p, occasions)]:
            why = "it names a command to avoid"
            yield Suggestion(tuple(patterns), why, entry.record.text, entry)


def _from_failures(ws: Workspace) -> Iterator[Suggestion]:
    for failing in guards.failing(ws.db, ws.now() - _LATELY, _SEVERAL):
        known = lessons.on_error(ws.db, ws.view, failing.signature)
        live = [row for row in known if row[2].status in _LIVE]
        if live or not any(state.status is Status.FORGOTTEN for _, _, state in known):
            yield _against(failing, next(iter(lookup.to_entries(ws, live[:1])), None))


def _against(failing: Failing, lesson: Entry | None) -> Suggestion:
    """Its patterns spare whatever the lesson saw working."""
    why = f"`{failing.command}` failed the same way in {failing.sessions} sessions"
    text = lesson.record.text if lesson else f'`{failing.command}` fails with "{failing.error}".'
    cure = lesson.record.lesson.cure if lesson and lesson.record.lesson else None
    # A lesson that a model or an earlier release wrote has its cure only in its text.
    cures = [cure] if cure else re.findall("`([^`]+)`", text)[1:] if lesson else []
    return Suggestion(tuple(patterns_for(failing.command.split(), cures)), why, text, lesson)
