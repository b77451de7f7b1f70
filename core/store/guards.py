"""The guards of records, the times that they stopped a command, and commands that keep failing."""

from __future__ import annotations

import json

from ..model.guards import Refusal, guards_after
from ..model.ids import derived_id
from ..model.value import Value
from . import meta
from .rows import AMONG, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from ..model.guards import Guard
    from .database import Database

_MOST_REFUSALS = 5_000
_UNTOLD = "untold guards"


class Attempt(Value):
    """The latest refusal of one call, in one context, for one record."""

    seq: int
    at: int
    repeated: bool
    call: str | None
    wirings: str
    is_exact: bool  #: otherwise it was another edit of the same files


def of(db: Database, view: int, ids: Iterable[str] | None = None) -> dict[str, tuple[Guard, ...]]:
    """For each of these records, or of all, that has a `guard` event in view. Any status counts."""
    changes: dict[str, list[dict[str, Any]]] = {}
    for target, data in db.rows(
        "SELECT target, data FROM events e INDEXED BY events_by_action WHERE action = 'guard' "
        f"AND data IS NOT NULL {'' if ids is None else f'AND target {AMONG}'} AND (NOT shared OR "
        f"EXISTS (SELECT 1 FROM held_events WHERE id = e.id AND view = {view:d})) ORDER BY at, id",
        [] if ids is None else [listed(ids)],
    ):
        changes.setdefault(target, []).append(json.loads(data))
    return {id: guards_after(data) for id, data in changes.items()}


def was_decided(db: Database, pattern: str, id: str) -> bool:
    """Whether the record has had this guard, or it was ever taken off one or declined."""
    sql = (
        "SELECT 1 FROM events e, json_each(e.data, '$.patterns') p WHERE e.action = 'guard' "
        "AND p.value = ? AND (e.target = ? OR json_extract(e.data, '$.refuse') = 'never')"
    )
    return bool(db.row(sql, (pattern, id))) or is_declined(db, pattern)


def decline(db: Database, pattern: str) -> None:
    meta.put(db, f"declined/{derived_id(pattern)}", 1)


def is_declined(db: Database, pattern: str) -> bool:
    return bool(meta.get(db, f"declined/{derived_id(pattern)}"))


def tell_later(db: Database, id: str) -> None:
    meta.put(db, _UNTOLD, " ".join({*untold(db), id}))


def untold(db: Database) -> list[str]:
    """The records that have gained a guard which the person has not heard of."""
    return str(meta.get(db, _UNTOLD) or "").split()


def mark_told(db: Database) -> None:
    meta.put(db, _UNTOLD, "")


def latest_attempt(db: Database, attempt: str, id: str) -> Attempt | None:
    """An edit's `attempt` has a slash, after which comes what tells it from others of its files."""
    row = db.row(
        "SELECT seq, at, repeated, call, wirings, attempt = ?1 AS is_exact FROM refusals "
        "WHERE attempt BETWEEN ?2 AND ?2 || '0' AND id = ?3 "
        "ORDER BY is_exact DESC, seq DESC LIMIT 1",
        (attempt, attempt.partition("/")[0], id),
    )
    return Attempt(*row) if row else None


def times_overridden(db: Database, id: str) -> int:
    attempts = db.column("SELECT attempt FROM refusals WHERE id = ? AND repeated", [id])
    return len({attempt.partition("/")[0] for attempt in attempts})


def amend(db: Database, attempt: Attempt) -> None:
    sql = "UPDATE refusals SET repeated = ?, wirings = ? WHERE seq = ?"
    db.run(sql, (attempt.repeated, attempt.wirings, attempt.seq))


def add(db: Database, refusal: Refusal, attempt: str, call: str | None, wiring: str) -> None:
    row = (*refusal.as_dict().values(), attempt, call, wiring)
    seq = db.run("INSERT INTO refusals VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
    db.run("DELETE FROM refusals WHERE seq <= ?", [seq - _MOST_REFUSALS])


def refusals(
    db: Database, ids: Iterable[str] | None, session: str | None, since: int, limit: int | None
) -> list[Refusal]:
    rows = db.rows(
        "SELECT id, at, session, agent, host, enforced, repeated FROM refusals "
        f"WHERE (id {AMONG} OR ?2) AND (?3 IS NULL OR session = ?3) AND at >= ?4 "
        "ORDER BY seq DESC LIMIT ?5",
        (listed(ids or ()), ids is None, session, since, -1 if limit is None else limit),
    )
    return [Refusal(*row).replace(enforced=bool(row[5]), repeated=bool(row[6])) for row in rows]


class Failing(Value):
    command: str
    signature: str
    error: str
    sessions: int


def note_failure(
    db: Database, command: str, signature: str, session: str, error: str, at: int
) -> None:
    row = (command, signature, session, error, at)
    db.run("REPLACE INTO failed_commands VALUES (?, ?, ?, ?, ?)", row)


def note_success(db: Database, commands: Iterable[str], at: int) -> None:
    db.run(f"DELETE FROM failed_commands WHERE command {AMONG} AND at <= ?", (listed(commands), at))


def failing(db: Database, since: int, fewest_sessions: int) -> list[Failing]:
    rows = db.rows(
        "SELECT command, signature, error, count(*) FROM failed_commands "
        "GROUP BY command, signature HAVING count(*) >= ? AND max(at) >= ? ORDER BY 4 DESC",
        (fewest_sessions, since),
    )
    return [Failing(*row) for row in rows]
