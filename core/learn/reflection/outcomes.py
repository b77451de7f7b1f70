"""What the store holds of reflection: the requests that failed, the totals, and past lessons."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from ...model.records import READING
from ...store import entries, meta
from ...store.database import Database
from ...store.rows import AMONG, listed

_TOTALS = "reflection totals"


@dataclass(frozen=True)
class Attempts:
    """The tries at one request, which are filed under the id of its first turn."""

    tries: int = 0
    at: int = 0
    error: str | None = None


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


def clear_attempts(db: Database, turns: Iterable[str]) -> None:
    db.run(f"DELETE FROM reflections WHERE episode {AMONG}", [listed(turns)])


def attempts(db: Database, turn: str) -> Attempts:
    row = db.row("SELECT tries, at, error FROM reflections WHERE episode = ?", [turn])
    return Attempts(*row) if row else Attempts()


def save_attempts(db: Database, turn: str, made: Attempts) -> None:
    db.run(
        "INSERT INTO reflections VALUES (?1, 0, ?2, ?3, ?4) ON CONFLICT (episode) "
        "DO UPDATE SET tries = ?2, at = ?3, error = ?4 WHERE NOT done",
        (turn, made.tries, made.at, made.error),
    )


def totals(db: Database) -> Counter[str]:
    return Counter(json.loads(meta.get(db, _TOTALS) or "{}"))


def count(db: Database, **more: int) -> None:
    meta.put(db, _TOTALS, json.dumps(totals(db) + Counter(more)))
