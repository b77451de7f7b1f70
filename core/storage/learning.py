"""What was learned with nobody saving it, and what became of it, for a person to look at."""

from __future__ import annotations

from core.records import REMARK
from core.storage.database import Database
from core.storage.entries import in_view
from core.storage.records import AMONG, ids_in, listed

_STATE = "CROSS JOIN records r ON r.id = t.id CROSS JOIN states s ON s.seq = r.seq"
_LIVE = "+s.status IN ('proposed', 'current')"


def statements(db: Database, view: int) -> list[tuple[str, int, float, int, int | None, str]]:
    """The id, time, score, start, length and status of each that stands, kept or not.

    Of several in one episode, the best stands for it.
    """
    return db.rows(
        f"SELECT t.id, r.valid_from, max(t.score), t.start, t.length, s.status FROM statements t "
        f"{_STATE} WHERE {in_view(view)} AND {_LIVE} AND +t.score >= ? GROUP BY t.id",
        [REMARK],
    )


def lessons(db: Database, view: int) -> list[tuple[str, int]]:
    """The id and time of each that stands."""
    return db.rows(
        f"SELECT t.id, r.valid_from FROM lessons t {_STATE} WHERE {in_view(view)} AND {_LIVE}"
    )


def givings(db: Database, since: int) -> list[int]:
    """The times at which a statement or a lesson was given to a context."""
    return db.column(
        "SELECT at FROM injections i WHERE at >= ? AND via != 'passage' AND (EXISTS "
        "(SELECT 1 FROM statements WHERE id = i.id) "
        "OR EXISTS (SELECT 1 FROM lessons WHERE id = i.id))",
        [since],
    )


def sessions_given(db: Database) -> dict[str, int]:
    """By id, to how many sessions a record was given. A subagent counts as its session."""
    return dict(
        db.rows(
            "SELECT id, count(DISTINCT substr(context, 1, instr(context || '/', '/'))) "
            "FROM injections WHERE via != 'passage' GROUP BY id"
        )
    )


def returns(db: Database, view: int) -> list[tuple[str, int]]:
    """A standing lesson's id and a session's start, for each later session that met its error.

    One that began before the lesson is left out, since errors are kept without a time.
    """
    return db.rows(
        "SELECT id, began FROM (SELECT t.id, r.valid_from AS learned, ifnull("
        "(SELECT min(valid_from) FROM records WHERE session = e.session), "
        "(SELECT at FROM contexts WHERE context = e.session)) AS began "
        f"FROM lessons t {_STATE} CROSS JOIN errors e ON e.signature = t.topic "
        f"WHERE {in_view(view)} AND {_LIVE} AND e.session IS NOT r.session) WHERE began > learned"
    )


def revised(db: Database, view: int, limit: int, *, against_current: bool = False) -> list[str]:
    """The latest standing statements that name an earlier one, or a memory, as replaced."""
    return db.column(
        f"SELECT t.id FROM statements t INDEXED BY statements_by_time {_STATE} "
        f"WHERE t.length IS NULL AND r.supersedes != '' AND {in_view(view)} AND {_LIVE} "
        "AND (NOT ?1 OR EXISTS (SELECT 1 FROM json_each("
        f"{ids_in('r.supersedes')}) named CROSS JOIN records o ON o.id = named.value "
        f"CROSS JOIN states s ON s.seq = o.seq WHERE {in_view(view)} AND +s.status = 'current')) "
        "ORDER BY t.at DESC LIMIT ?2",
        (against_current, limit),
    )


def prompt_of(db: Database, session: str | None, words: str, at: int) -> str | None:
    """The id of the prompt in that session which has these words, and is nearest in time."""
    found: str | None = db.value(
        "SELECT id FROM records WHERE session = ? AND kind = 'episode' AND instr(text, ?) "
        "ORDER BY abs(valid_from - ?) LIMIT 1",
        (session, words, at),
    )
    return found


def repeats(db: Database, ids: list[str]) -> dict[str, int]:
    """In how many sessions each statement was made."""
    sql = f"SELECT id, count(DISTINCT session) FROM sayings WHERE id {AMONG} GROUP BY id"
    return dict(db.rows(sql, [listed(ids)]))
