"""The agent's latest commands and edits in outline, each under the prompt that it answered."""

from __future__ import annotations

from collections.abc import Sequence

from .database import Database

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
