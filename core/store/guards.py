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
_ATTEMPT = "id, at, session, agent, host, enforced, repeated, attempt, call, wirings"
_UNTOLD = "untold guards"


class Attempt(Refusal):
    """A refusal, with what tells the call from others."""

    attempt: str  #: an edit's has a slash, and then what tells it from other edits of its files
    call: str | None
    wirings: str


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


def attempts(db: Database, attempt: str, id: str) -> list[Attempt]:
    """A record's refusals of this command, or of any edit of these files, the oldest first."""
    rows = db.rows(
        f"SELECT {_ATTEMPT} FROM refusals WHERE attempt BETWEEN ?1 AND ?1 || '0' AND id = ?2 "
        "ORDER BY seq",
        (attempt.partition("/")[0], id),
    )
    return [Attempt(*row) for row in rows]


def overridden(db: Database, id: str) -> list[str]:
    """The attempts that were made again after a record's guard had refused them."""
    return db.column("SELECT attempt FROM refusals WHERE id = ? AND repeated", [id])


def put(db: Database, fields: dict[str, Any]) -> None:
    """Add an `Attempt`, or bring it up to date."""
    same = "attempt = :attempt AND id = :id AND at = :at"
    if db.row(f"SELECT 1 FROM refusals WHERE {same}", fields):
        db.run(f"UPDATE refusals SET repeated = :repeated, wirings = :wirings WHERE {same}", fields)
    else:
        values = _ATTEMPT.replace(", ", ", :")
        seq = db.run(f"INSERT INTO refusals ({_ATTEMPT}) VALUES (:{values})", fields)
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
