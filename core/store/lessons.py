"""The lessons that can be given, and the guesses that stand."""

from __future__ import annotations

from ..model.records import Lesson, Reach
from ..model.value import Value
from . import entries
from .rows import lesson_from

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .database import Database

#: Only so many of the latest are looked at, to keep a hook quick however old the project is.
#: A lesson that holds always, was needed again or had its reach chosen is never crowded out.
MOST = 600
_WITH_STATE = "FROM records r INDEXED BY records_with_lesson CROSS JOIN states s ON s.seq = r.seq"
_IS_CHOSEN = "json_extract(r.lesson, '$[7]')"


class Live(Value):
    """As much of a lesson's record as it takes to tell whether to give it."""

    seq: int
    id: str
    lesson: Lesson
    ref: str | None  #: an observation has one: its error's signature, if it is about an error
    is_read: bool  #: a model wrote it
    is_accepted: bool
    changed: int  #: the cursor at which it came
    needed: int  #: sessions in which it was said or its error was met


def live(db: Database, view: int) -> list[Live]:
    """The latest first."""
    select = (
        "SELECT r.seq, r.id, r.lesson, r.ref, r.source IS NOT NULL, s.status = 'current', "
        "s.changed, (SELECT count(DISTINCT session) FROM sayings WHERE id = r.id) AS needed "
        f"{_WITH_STATE} WHERE r.lesson IS NOT NULL AND {entries.in_view(view)} "
        "AND (+s.status = 'current' OR (+s.status = 'proposed' AND +r.origin = 'hook'))"
    )
    latest = "ORDER BY r.seq DESC LIMIT ?"
    rows = db.rows(f"{select} {latest}", [MOST])
    if len(rows) == MOST:
        lasting = f"instr(r.lesson, '[\"{Reach.ALWAYS}\"') = 1 OR needed > 1"
        lasting += f" OR {_IS_CHOSEN}"
        rows += db.rows(f"{select} AND r.seq < ? AND ({lasting}) {latest}", [rows[-1][0], MOST])
    return [Live(seq, id, lesson_from(lesson), *rest) for seq, id, lesson, *rest in rows]


def exist(db: Database) -> bool:
    return db.row("SELECT 1 FROM records WHERE lesson IS NOT NULL LIMIT 1") is not None


def held_and_ended(db: Database, view: int, context: str, cursor: int, reason: str) -> list[str]:
    """The ids of those that a context holds, and that lapsed after `cursor` for such a reason."""
    return db.column(
        "SELECT r.id FROM injections i CROSS JOIN records r ON r.id = i.id "
        "CROSS JOIN states s ON s.seq = r.seq WHERE i.context = ? AND i.held "
        f"AND {entries.in_view(view)} AND +s.status = 'rejected' AND +s.changed > ? "
        "AND EXISTS (SELECT 1 FROM events WHERE target = r.id AND instr(reason, ?) = 1)",
        (context, cursor, reason),
    )


def on_error(db: Database, view: int, signature: str) -> list[entries.Stored]:
    """Every lesson on this error, whatever became of it. The latest first."""
    seqs = "SELECT seq FROM records INDEXED BY records_with_lesson WHERE lesson IS NOT NULL"
    return entries.select(
        db, view, f"r.seq IN ({seqs} AND ref = ?) ORDER BY r.seq DESC", [signature]
    )


def guesses_in(db: Database, view: int, session: str) -> list[entries.Stored]:
    """What stands of all that was taken from a session with no model."""
    where = "r.session = ? AND r.origin = 'hook' AND r.source IS NULL AND +s.status = 'proposed'"
    return entries.select(db, view, where, [session])
