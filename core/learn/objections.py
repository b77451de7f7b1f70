"""A rule that had to be said twice guards itself, if past commands and edits bear the guard out.

A call counts as objected to if the person's next prompt said the rule. Any other was asked for or
let pass, and a pattern that matches one would stop work that they want.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ..model.errors import BadInput
from ..model.guards import EDIT, LEARNED, checked_patterns, guard_data
from ..model.records import Action
from ..store import guards, sayings
from ..store.commit import commit, new_event
from ..text.calls import fits

if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..model.entries import Entry
    from ..store.database import Database
    from ..store.turns import Turn
    from ..store.workspace import Workspace


MOST = 10_000
#: A session and the episode of one of its prompts.
Prompt = tuple[str, str]


def add(db: Database, prompt: Prompt, outlines: Sequence[str]) -> None:
    if outlines:
        rows = [(*prompt, outline) for outline in outlines]
        db.run_many("INSERT OR IGNORE INTO calls VALUES (NULL, ?, ?, ?)", rows)
        db.run("DELETE FROM calls WHERE seq <= (SELECT max(seq) FROM calls) - ?", [MOST])


def answering(db: Database, prompt: Prompt) -> list[str]:
    sql = "SELECT outline FROM calls WHERE session = ? AND prompt = ? ORDER BY seq"
    return db.column(sql, prompt)


def holding(db: Database, text: str) -> list[tuple[Prompt, str]]:
    rows = db.rows("SELECT session, prompt, outline FROM calls WHERE instr(outline, ?)", [text])
    return [((session, prompt), outline) for session, prompt, outline in rows]


def prompts_until(db: Database, session: str, at: int) -> list[Prompt]:
    """The prompt that was the session's latest at that time, and the one before it."""
    sql = "SELECT episode FROM turns WHERE session = ? AND +role = 'user' AND +at <= ? "
    return [(session, id) for id in db.column(sql + "ORDER BY at DESC LIMIT 2", (session, at))]


def learn_guard(ws: Workspace, lesson: Entry, proposed: str, said: Turn) -> None:
    """`said` is the prompt in which the person has just said the lesson."""
    try:
        (pattern,) = checked_patterns([proposed])
    except BadInput:
        return
    if ws.settings.review == "required" or guards.was_decided(ws.db, pattern, lesson.id):
        return
    _, *before = prompts_until(ws.db, said.session, said.at)
    objected = (call for prompt in before for call in answering(ws.db, prompt))
    is_repeat = len({each[0] for each in _sayings(ws, lesson)}) > 1
    is_sound = is_repeat and any(fits(pattern, call) for call in objected)
    if is_sound and not stops_wanted_work(ws, pattern, lesson):
        data = guard_data([pattern], LEARNED, lesson.anchors)
        commit(ws, events=[new_event(ws, Action.GUARD, lesson.id, data=data)])
        guards.tell_later(ws.db, lesson.id)


def stops_wanted_work(ws: Workspace, pattern: str, rule: Entry) -> bool:
    is_on_edits = pattern.startswith(EDIT)
    # Told to leave a file alone, an agent edits it once more to put it back.
    excused = {prompt for each in _sayings(ws, rule) for prompt in each[not is_on_edits :]}
    program = EDIT if is_on_edits else re.split(r"[*?\[ ]", pattern, maxsplit=1)[0]
    others = {call for prompt, call in holding(ws.db, program) if prompt not in excused}
    return any(fits(pattern, call) for call in others)


def _sayings(ws: Workspace, rule: Entry) -> list[list[Prompt]]:
    """For each time that it was said, that prompt and the one before it."""
    saved = rule.record.provenance.session or "", rule.record.valid_from
    moments = sayings.moments(ws.db, rule.id) or [saved]
    return list(filter(None, (prompts_until(ws.db, *moment) for moment in moments)))
