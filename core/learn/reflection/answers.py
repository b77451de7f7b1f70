"""Taking in a model's answers, whether we asked for them or they were made elsewhere."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

from ...lessons.watching import watch_programs
from ...model.entries import Entry
from ...model.errors import BadInput, Unreadable, quoted
from ...model.records import Status
from ...store import lookup, turns
from ...store.turns import Turn
from ...store.workspace import Workspace
from ...text.json_objects import objects
from . import conversations, outcomes, work
from .adopting import Adopting
from .grounding import MALFORMED, Dropped, evidence_for, grounded
from .requests import MOST_LESSONS

#: Lessons past this in one answer are not even checked.
_MOST_CHECKED = 50
TOO_MANY = f"over {MOST_LESSONS} in one answer"


@dataclass
class Outcome:
    answered: int = 0
    lessons: list[Entry] = field(default_factory=list)
    replaced: list[str] = field(default_factory=list)  #: ids of the captured items that gave way
    dropped: Counter[str] = field(default_factory=Counter)  #: by reason
    problems: list[str] = field(default_factory=list)
    waiting: int = 0  #: requests that are still unanswered

    def as_json(self) -> dict[str, Any]:
        return {
            **vars(self),
            "kept": len(self.lessons),
            "lessons": [entry.as_json() for entry in self.lessons],
            "dropped": self.dropped.total(),
            "dropped_for": dict(self.dropped),
        }


def parsed(reply: str) -> dict[str, Any] | None:
    """A model that was given no schema may put prose or a code fence around its JSON."""
    with suppress(ValueError, RecursionError):
        found = json.loads(reply[reply.find("{") : reply.rfind("}") + 1], strict=False)
        return dict(found) if isinstance(found.get("lessons"), list) else None
    return None


def apply(ws: Workspace, text: str) -> Outcome:
    """One answer a line. A line that cannot be used is named, and never holds up the next."""
    outcome = Outcome()
    try:
        for number, answer in objects(text):
            try:
                if isinstance(answer, Unreadable):
                    raise answer
                id, lessons = answer.get("id"), answer.get("lessons")
                if not (isinstance(id, str) and isinstance(lessons, list)):
                    raise BadInput('it needs "id", as text, and "lessons", as a list')
                take(ws, id.strip(), answer, outcome)
            except BadInput as error:
                outcome.problems.append(f"Line {number} was skipped: {error}.")
    except Unreadable as error:
        outcome.problems.append(f"The answers could not be read to their end: {error}.")
    outcome.waiting = sum(1 for _ in conversations.waiting(ws))
    return outcome


def take(ws: Workspace, id: str, answer: dict[str, Any], outcome: Outcome) -> None:
    """The conversation is read again here, as it may have lost text since the request was made."""
    if (session := turns.session_of(ws.db, id)) is None:
        raise BadInput(f'no request has the id {quoted(id)}; "reflect --dry-run" lists them')
    with ws.write() as db:
        talk = conversations.turns_of(ws, session)
        last = next(at for at, turn in enumerate(talk) if turn.id == id)
        read, adopting = conversations.part_ending(talk, last), Adopting(ws, session)
        dropped = _adopt(adopting, answer, talk[: last + 1])
        if read:
            adopting.drop_guesses(read[0].at, read[-1].at)
            work.take(ws, read, answer.get("work"))
            turns.mark_read(db, session, (turn.id for turn in read))
            outcomes.clear_attempts(db, (turn.id for turn in read))
        watch_programs(ws)
        kept = [e for e in lookup.by_ids(ws, adopting.added) if e.status is Status.PROPOSED]
        outcomes.count(db, answers=1, kept=len(kept), dropped=dropped.total())
    outcome.answered += 1
    outcome.lessons += kept
    outcome.replaced += dict.fromkeys(adopting.replaced)
    outcome.dropped += dropped


def _adopt(adopting: Adopting, answer: dict[str, Any], talk: Sequence[Turn]) -> Counter[str]:
    """Returns the number of items that were dropped, by reason."""
    given = answer["lessons"]
    dropped = Counter({TOO_MANY: max(len(given) - _MOST_CHECKED, 0)})
    for each in given[:_MOST_CHECKED]:
        with _counting(dropped):
            lesson = grounded(each, talk)
            if len(adopting.added) == MOST_LESSONS:
                raise Dropped(TOO_MANY)
            adopting.add(lesson)
    for name in ("repeated", "retired"):
        verdicts = answer.get(name)
        for each in verdicts[:_MOST_CHECKED] if isinstance(verdicts, list) else ():
            with _counting(dropped):
                if not isinstance(each, dict):
                    raise Dropped(MALFORMED)
                found = evidence_for(each.get("quote"), talk)
                if name == "repeated":
                    adopting.repeat(each.get("id"), found, each.get("guard"))
                else:
                    adopting.retire(each.get("id"), found)
    return +dropped


@contextmanager
def _counting(dropped: Counter[str]) -> Iterator[None]:
    try:
        yield
    except Dropped as reason:
        dropped[str(reason)] += 1
