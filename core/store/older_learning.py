"""What formats 1 and 2 learned, in today's terms. Each step can be run again on any store."""

from __future__ import annotations

import re
from collections import defaultdict

from ..model.records import Kind, Lesson, Reach, Record
from ..text import clarity, everywhere, rules
from . import rows
from .connection import Connection

_READ = "SELECT episode FROM reflections WHERE done"
#: How a guess at a cure names its error.
_ERROR = re.compile(r' failed with "(.+?)"\.')


def keep_sessions(db: Connection) -> None:
    """Open work stays open, and the episodes that no model has read go on waiting for one."""
    # Without its commit, nothing would show that a session's next steps are still to be done.
    db.run(
        "UPDATE sessions SET progress = json_insert(json_remove(progress, '$.lessons'), "
        "'$.commit', (SELECT commit_hash FROM records WHERE id = sessions.note), "
        "'$.loose', json(ifnull(json_extract(progress, '$.files'), '[]'))) "
        "WHERE json_valid(progress)"
    )
    db.run(
        "INSERT OR IGNORE INTO turns (id, session, host, at, role, episode, read) SELECT "
        """id, session, host, valid_from, iif(tags = '["prompt"]', 'user', 'agent'), id, 0 """
        "FROM records WHERE session IS NOT NULL AND kind = 'episode' AND origin = 'hook' "
        """AND tags IN ('["prompt"]', '["reply"]') ORDER BY seq"""
    )
    db.run(f"UPDATE turns SET read = 1 WHERE NOT read AND id IN ({_READ})")
    db.run("DELETE FROM reflections WHERE done")


def keep_lessons(db: Connection, *, is_personal: bool) -> None:
    """A model's lessons are still given, and those guesses that would be made today.

    The others are left without a lesson, so they can be searched for and are never pushed.
    """
    accepted = set(db.column("SELECT target FROM events WHERE action = 'accept'"))
    by_session: defaultdict[str | None, list[int]] = defaultdict(list)
    for session, seq in db.rows(
        "SELECT session, seq FROM records "
        "WHERE origin = 'hook' AND proposed AND lesson IS NULL AND text != ''"
    ):
        by_session[session].append(seq)
    for session, seqs in by_session.items():
        moments = _moments(db, session)
        for seq, record in rows.by_seqs(db, seqs).items():
            beside = moments[record.valid_from] or [record]
            if record.is_lesson:
                holds = record.quote or record.id in accepted
                lesson = _observed(record, beside) if holds else None
            else:
                holds = record.quote or _is_a_rule(record, beside, is_personal=is_personal)
                lesson = Lesson(Reach.ALWAYS) if holds else None
            if stored := rows.lesson_as_stored(lesson):
                db.run("UPDATE records SET lesson = ? WHERE seq = ?", (stored, seq))


def _moments(db: Connection, session: str | None) -> defaultdict[int, list[Record]]:
    """What hooks took from a session, by time. A record has the time of what it came from."""
    seqs = db.column("SELECT seq FROM records WHERE session = ? AND origin = 'hook'", [session])
    found = defaultdict(list)
    for _seq, record in sorted(rows.by_seqs(db, seqs).items()):
        found[record.valid_from].append(record)
    return found


def _observed(record: Record, beside: list[Record]) -> Lesson:
    """A model was shown a failure as the guess that was made from it."""
    shown = (each.text for each in beside if each.is_lesson and not each.quote)
    named = _ERROR.search(next((text for text in shown if (record.quote or "") in text), ""))
    return Lesson(Reach.TOPIC, error=named[1].rstrip("…") if named else None)


def _is_a_rule(guess: Record, beside: list[Record], *, is_personal: bool) -> bool:
    """It is judged within its prompt, since the "never" of a long plan is about one feature."""
    text = guess.text
    if is_personal:  # that store has no prompts, but only the sentences that crossed from one
        said = everywhere.found_in(" ".join(each.text for each in beside))
        is_named = any(each.startswith(text) for each in said)
        return is_named or text in everywhere.found_in(text)
    if guess.supersedes and rules.changes_mind(text) and not rules.lifts(text):
        return clarity.is_clear(text)
    prompts = (each.text for each in beside if each.kind is Kind.EPISODE and text in each.text)
    return text.rstrip(".!") in (r.rstrip(".!") for r in rules.plain_rules(next(prompts, text)))
