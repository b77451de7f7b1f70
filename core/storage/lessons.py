"""How each lesson has fared, and the sessions in which each error was met."""

from __future__ import annotations

from core.base.value import Value
from core.storage.entries import in_view
from core.storage.records import AMONG, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from core.storage.database import Database

#: The topics of the lessons that are not about an error, in the order that they are shown.
ROUTINES = ("routine:test", "routine:check", "routine:build", "routine:run")

_WITH_STATE = "CROSS JOIN records r ON r.id = l.id CROSS JOIN states s ON s.seq = r.seq"


class Fared(Value):
    """A row of `lessons`."""

    id: str
    topic: str
    score: float
    at: int
    cure: str | None
    standing: int


def save(db: Database, row: Fared) -> None:
    db.run("REPLACE INTO lessons VALUES (?, ?, ?, ?, ?, ?)", tuple(row.as_dict().values()))


def on(db: Database, view: int, topics: Iterable[str]) -> list[tuple[Fared, str]]:
    """Every lesson on these topics with its status, the latest first."""
    rows = db.rows(
        f"SELECT l.*, s.status FROM lessons l {_WITH_STATE} "
        f"WHERE l.topic {AMONG} AND {in_view(view)} ORDER BY l.at DESC",
        [listed(topics)],
    )
    return [(Fared(*row[:-1]), row[-1]) for row in rows]


def best(db: Database, view: int, least: float, limit: int) -> list[str]:
    """The ids of the live lessons from this score up, the highest and then the latest first."""
    return db.column(
        f"SELECT l.id FROM lessons l INDEXED BY lessons_by_score {_WITH_STATE} "
        f"WHERE l.score >= ? AND {in_view(view)} AND +s.status = 'proposed' "
        "ORDER BY l.score DESC, l.at DESC LIMIT ?",
        (least, limit),
    )


def meet(db: Database, signature: str, session: str) -> bool:
    """Note that a session met an error. False if it had before."""
    known = db.row("SELECT 1 FROM errors WHERE signature = ? AND session = ?", (signature, session))
    db.run("INSERT OR IGNORE INTO errors VALUES (?, ?)", (signature, session))
    return known is None


def sessions_that_met(db: Database, signature: str) -> int:
    return int(db.value("SELECT count(*) FROM errors WHERE signature = ?", [signature]))
