"""Each session's conversation in order, and how much of it a model has read."""

from __future__ import annotations

from enum import StrEnum

from ..model.value import Value
from . import entries
from .rows import AMONG, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from .database import Database

#: Rows of work that are kept, read or not. They hold tool output, which is not worth a long stay.
MOST_STEPS = 2_000
#: A failure stays open for this many steps.
PATIENCE = 12
_COLUMNS = "t.id, t.session, t.host, t.at, t.role, t.episode, {text}, t.output, t.signature, t.read"
#: A turn whose episode was forgotten or purged, or whose work was erased, has no text.
_TEXT = (
    "ifnull(t.text, ifnull((SELECT r.text FROM records r CROSS JOIN states s ON s.seq = r.seq "
    "WHERE r.id = t.episode AND {view} AND +s.status = 'current'), ''))"
)


class Role(StrEnum):
    USER = "user"
    AGENT = "agent"
    FAILED = "failed"
    WORKED = "worked"
    RAN = "ran"  #: a command whose end is not known, as behind a pipe
    REFUSED = "refused"  #: a command or an edit that the person turned down
    EDITED = "edited"


class Turn(Value):
    id: str
    session: str
    host: str | None
    at: int
    role: str
    episode: str | None = None
    text: str = ""
    output: str | None = None
    signature: str | None = None
    read: int = 0  #: by which of its session's readings, or 0


class Unread(Value):
    """A session with a prompt or a failure that no model has read."""

    session: str
    host: str | None
    at: int  #: when it was last active
    is_open: bool  #: its hooks have run, and none has reported its end
    is_followed: bool  #: another session has been active since


def add(db: Database, turns: Sequence[Turn]) -> None:
    rows = [tuple(turn.replace(text=turn.text or None).as_dict().values()) for turn in turns]
    db.run_many("INSERT OR IGNORE INTO turns VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
    if any(turn.role == Role.FAILED for turn in turns):
        steps = "FROM turns INDEXED BY turns_of_work WHERE episode IS NULL"
        oldest = f"SELECT seq {steps} ORDER BY seq DESC LIMIT 1 OFFSET {MOST_STEPS}"
        db.run(f"DELETE {steps} AND seq <= ({oldest})")


def _select(db: Database, view: int, where: str, params: Sequence[object]) -> list[Turn]:
    columns = _COLUMNS.format(text=_TEXT.format(view=entries.in_view(view)))
    return [Turn(*row) for row in db.rows(f"SELECT {columns} FROM turns t WHERE {where}", params)]


def of_session(db: Database, view: int, session: str) -> list[Turn]:
    return _select(db, view, "t.session = ? ORDER BY t.at, t.seq", [session])


def latest_steps(db: Database, session: str, limit: int) -> list[Turn]:
    """Commands and edits, the latest last."""
    where = "t.session = ? AND t.episode IS NULL ORDER BY t.seq DESC LIMIT ?"
    return [turn for turn in reversed(_select(db, 0, where, (session, limit))) if turn.text]


def prompts_in(db: Database, view: int, session: str, limit: int) -> list[Turn]:
    """The latest last."""
    where = "t.session = ? AND +t.role = 'user' ORDER BY t.at DESC LIMIT ?"
    return _select(db, view, where, (session, limit))[::-1]


def prompts_read_after(db: Database, view: int, at: int, limit: int) -> list[Turn]:
    where = "t.role = 'user' AND t.at > ? AND t.read ORDER BY t.at LIMIT ?"
    return _select(db, view, where, (at, limit))


def session_of(db: Database, id: str) -> str | None:
    found: str | None = db.value("SELECT session FROM turns WHERE id = ?", [id])
    return found


def unread(db: Database) -> list[Unread]:
    """The latest first."""
    rows = db.rows(
        "SELECT u.session, u.host, max(u.at, ifnull(c.at, 0)) AS active, c.ended IS 0, "
        "EXISTS (SELECT 1 FROM contexts WHERE at > max(u.at, ifnull(c.at, 0)) "
        "AND instr(context, '/') = 0) FROM (SELECT session, host, max(at) AS at FROM turns "
        "INDEXED BY turns_unread WHERE NOT read GROUP BY session "
        "HAVING max(role IN ('user', 'failed'))) u "
        "LEFT JOIN contexts c ON c.context = u.session ORDER BY active DESC"
    )
    return [Unread(*row) for row in rows]


def unread_sessions_with(db: Database, signature: str) -> list[str]:
    """Those that met this error, less any in which a model has had its say."""
    sql = "SELECT DISTINCT session FROM turns INDEXED BY turns_of_work WHERE episode IS NULL "
    return db.column(sql + "AND signature = ? AND NOT read", [signature])


def commands_with(db: Database, signature: str) -> list[str]:
    """Those that have failed with this error."""
    sql = "SELECT DISTINCT text FROM turns INDEXED BY turns_of_work WHERE episode IS NULL "
    return db.column(sql + "AND signature = ?", [signature])


def times_read(db: Database, session: str) -> int:
    return int(db.value("SELECT ifnull(max(read), 0) FROM turns WHERE session = ?", [session]))


def mark_read(db: Database, session: str, ids: Iterable[str]) -> None:
    number = times_read(db, session) + 1
    db.run(f"UPDATE turns SET read = ? WHERE NOT read AND id {AMONG}", (number, listed(ids)))
