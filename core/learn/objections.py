"""A rule that had to be said twice guards itself, if past commands and edits bear the guard out.

A call counts as objected to if the person's next prompt said the rule. Any other was asked for or
let pass, and a pattern that matches one would stop work that they want.
"""

from __future__ import annotations

import re

from ..model.entries import Entry
from ..model.errors import BadInput
from ..model.guards import EDIT, LEARNED, checked_patterns, guard_data
from ..model.records import Action
from ..store import calls, guards, sayings
from ..store.calls import Prompt
from ..store.commit import commit, new_event
from ..store.turns import Turn
from ..store.workspace import Workspace
from ..text.calls import fits


def learn_guard(ws: Workspace, lesson: Entry, proposed: str, said: Turn) -> None:
    """`said` is the prompt in which the person has just said the lesson."""
    try:
        (pattern,) = checked_patterns([proposed])
    except BadInput:
        return
    if ws.settings.review == "required" or guards.was_decided(ws.db, pattern, lesson.id):
        return
    _, *before = calls.prompts_until(ws.db, said.session, said.at)
    objected = (call for prompt in before for call in calls.answering(ws.db, prompt))
    occasions = occasions_of(ws, lesson)
    is_repeat = len({prompts[0] for prompts in occasions}) > 1
    is_sound = is_repeat and any(fits(pattern, call) for call in objected)
    if is_sound and not stops_wanted_work(ws, pattern, occasions):
        data = guard_data([pattern], LEARNED, lesson.anchors)
        commit(ws, events=[new_event(ws, Action.GUARD, lesson.id, data=data)])
        guards.tell_later(ws.db, lesson.id)


def occasions_of(ws: Workspace, rule: Entry) -> list[list[Prompt]]:
    """For each time that the rule was said, that prompt and the one before it."""
    saved = rule.record.provenance.session or "", rule.record.valid_from
    moments = sayings.moments(ws.db, rule.id) or [saved]
    return list(filter(None, (calls.prompts_until(ws.db, *moment) for moment in moments)))


def stops_wanted_work(ws: Workspace, pattern: str, occasions: list[list[Prompt]]) -> bool:
    """Whether the pattern matches a past call other than those objected to on these occasions."""
    is_on_edits = pattern.startswith(EDIT)
    # Told to leave a file alone, an agent edits it once more to put it back.
    excused = {prompt for each in occasions for prompt in (each if is_on_edits else each[1:])}
    program = EDIT if is_on_edits else re.split(r"[*?\[ ]", pattern, maxsplit=1)[0]
    others = {call for prompt, call in calls.holding(ws.db, program) if prompt not in excused}
    return any(fits(pattern, call) for call in others)
