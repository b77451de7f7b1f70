"""Which episodes a model has read, which attempts failed, and what came of the answers."""

from __future__ import annotations

import json
from collections import Counter
from typing import TYPE_CHECKING

from core.base.value import Value
from core.records import READING
from core.storage import entries, meta
from core.storage.records import AMONG, listed

if TYPE_CHECKING:
    from collections.abc import Iterable

    from core.storage.database import Database

_TOTALS = "reflection totals"
_READ = "SELECT episode FROM reflections WHERE done"
_TALK = (
    "r.session IS NOT NULL AND r.kind = 'episode' AND r.origin = 'hook' AND +s.status = 'current' "
    """AND r.tags IN ('["prompt"]', '["reply"]')"""
)


class Unread(Value):
    """A session with episodes that no model has read."""

    session: str
    host: str | None
    at: int  #: when it was last active
    is_open: bool  #: its hooks have run, and none has reported its end
    is_followed: bool  #: another session has been active since


class Attempts(Value):
    tries: int = 0
    at: int = 0
    error: str | None = None


def unread(db: Database, view: int) -> list[Unread]:
    """The latest first."""
    rows = db.rows(
        "SELECT u.session, u.host, max(u.at, ifnull(c.at, 0)) AS active, c.ended IS 0, "
        "EXISTS (SELECT 1 FROM contexts WHERE at > max(u.at, ifnull(c.at, 0)) "
        "AND instr(context, '/') = 0) "
        "FROM (SELECT r.session, r.host, max(r.valid_from) AS at FROM records r "
        f"CROSS JOIN states s ON s.seq = r.seq WHERE {entries.in_view(view)} AND {_TALK} "
        f"AND r.id NOT IN ({_READ}) GROUP BY r.session) u "
        "LEFT JOIN contexts c ON c.context = u.session ORDER BY active DESC"
    )
    return [Unread(*row) for row in rows]


def talk(db: Database, view: int, session: str) -> list[entries.Stored]:
    """A session's prompts and replies in order, among the lessons that its commands left."""
    observed = (
        "r.origin = 'hook' AND r.ref IS NOT NULL AND r.source IS NULL AND +s.status = 'proposed'"
    )
    where = f"r.session = ? AND ({_TALK} OR {observed}) ORDER BY r.valid_from, r.seq"
    return entries.select(db, view, where, [session])


def withdrawn(db: Database, view: int, limit: int) -> list[entries.Stored]:
    """What was last superseded, forgotten or dismissed, or has lapsed."""
    where = (
        "s.status IN ('superseded', 'forgotten', 'rejected') AND r.text != '' "
        "AND s.kind NOT IN ('handoff', 'session', 'episode') ORDER BY s.changed DESC LIMIT ?"
    )
    return entries.select(db, view, where, [limit], by_state=True)


def readings(db: Database, view: int) -> list[entries.Stored]:
    """Every lesson that a model gave, whatever became of it."""
    return entries.select(db, view, "instr(r.source, ?) = 1", [READING])


def already_read(db: Database, episodes: Iterable[str]) -> set[str]:
    return set(db.column(f"{_READ} AND episode {AMONG}", [listed(episodes)]))


def mark_read(db: Database, episodes: Iterable[str], now: int) -> None:
    rows = [(episode, now) for episode in episodes]
    db.run_many("REPLACE INTO reflections VALUES (?, 1, 0, ?, NULL)", rows)


def attempts(db: Database, episode: str) -> Attempts:
    row = db.row("SELECT tries, at, error FROM reflections WHERE episode = ?", [episode])
    return Attempts(*row) if row else Attempts()


def save_attempts(db: Database, episode: str, made: Attempts) -> None:
    db.run(
        "INSERT INTO reflections VALUES (?1, 0, ?2, ?3, ?4) ON CONFLICT (episode) "
        "DO UPDATE SET tries = ?2, at = ?3, error = ?4 WHERE NOT done",
        (episode, *made.as_dict().values()),
    )


def totals(db: Database) -> Counter[str]:
    return Counter(json.loads(meta.get(db, _TOTALS) or "{}"))


def count(db: Database, **more: int) -> None:
    meta.put(db, _TOTALS, json.dumps(totals(db) + Counter(more)))
