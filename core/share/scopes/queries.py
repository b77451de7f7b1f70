"""The queries by which one scope's records meet another's."""

from __future__ import annotations

import _sqlite3 as sqlite3
from contextlib import closing, suppress

from ...store import migrations
from ...store.database import untouched
from ...store.entries import in_view
from ...store.rows import AMONG, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ...model.records import Kind
    from ...store.connection import Row
    from ...store.database import Database

_JOINED = "records r CROSS JOIN states s ON s.seq = r.seq"
#: Current, or a candidate. A proposal that awaits review is given to nobody.
_LIVE = (
    "(+s.status = 'current' OR "
    "(+s.status = 'proposed' AND r.lesson IS NOT NULL AND +r.origin = 'hook'))"
)


def has_todays_format(path: str) -> bool:
    """Opening a store migrates it, which is for its own project to do."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(untouched(path), uri=True)) as db:
        return bool(db.execute("PRAGMA user_version").fetchone()[0] == migrations.latest())
    return False


def live(db: Database, view: int, kinds: Iterable[Kind], first: Iterable[Kind]) -> list[Row]:
    """The seq, id, slot and size of each: pins, then by importance, `first` kinds and time."""
    return db.rows(
        f"SELECT r.seq, r.id, r.slot, r.size FROM {_JOINED} "
        f"WHERE {in_view(view)} AND {_LIVE} AND r.kind {AMONG} "
        f"ORDER BY s.pinned DESC, r.importance DESC, r.kind {AMONG} DESC, s.valid_from DESC, r.id",
        [listed(kinds), listed(first)],
    )


def superseded(db: Database, view: int, limit: int) -> dict[int, str]:
    """The latest ids, by their seqs."""
    where = f"{in_view(view)} AND +s.status = 'superseded' ORDER BY r.seq DESC LIMIT ?"
    return dict(db.rows(f"SELECT r.seq, r.id FROM {_JOINED} WHERE {where}", [limit]))


def next_due(db: Database) -> int | None:
    found: int | None = db.value("SELECT min(due) FROM states WHERE due IS NOT NULL")
    return found


def taken(db: Database, view: int, slots: Iterable[str], values: Iterable[str]) -> set[str]:
    """Those of these slots and values that a live record has."""
    return set(
        db.column(
            f"SELECT r.slot FROM {_JOINED} WHERE r.slot {AMONG} AND {in_view(view)} AND {_LIVE} "
            f"UNION ALL SELECT r.value FROM {_JOINED} WHERE r.value {AMONG} "
            f"AND r.subject IS NULL AND {in_view(view)} AND {_LIVE}",
            [listed(slots), listed(values)],
        )
    )


def without_files(db: Database, view: int, limit: int) -> list[str]:
    """The ids of the private records that hold now or will."""
    return db.column(
        "SELECT r.id FROM states s CROSS JOIN records r ON r.seq = s.seq "
        f"WHERE s.status IN ('current', 'scheduled') AND {in_view(view)} AND r.revision = '' "
        "AND s.kind NOT IN ('session', 'episode') ORDER BY r.seq LIMIT ?",
        [limit],
    )
