"""What a host's own memory is compared with, and what came of that."""

from __future__ import annotations

import json

from ..model.records import LASTING_KINDS
from . import meta
from .entries import in_view
from .rows import AMONG, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .database import Database

COMPARED = "own memory/compared"
#: The latest of them are compared. That keeps a hook's work flat, however old the project is.
_MOST = 1_500
#: Word for word the condition of `records_comparable`, or SQLite would not use that index.
_INDEXED = "kind NOT IN ('session', 'episode') AND (origin != 'import' OR source GLOB '*-memory/*')"


def comparable(db: Database, view: int) -> list[tuple[int, str]]:
    """The seq and status of each saved note, lesson and copy of a host's note."""
    return db.rows(
        f"SELECT r.seq, s.status FROM (SELECT * FROM records WHERE {_INDEXED}) r "
        "CROSS JOIN states s ON s.seq = r.seq "
        f"WHERE {in_view(view)} AND +r.kind {AMONG} AND r.size > 0 "
        "AND (+s.status = 'current' OR "
        "CASE r.origin WHEN 'hook' THEN +s.status = 'proposed' AND r.lesson IS NOT NULL "
        "ELSE +s.status = 'superseded' END) ORDER BY r.seq DESC LIMIT ?",
        [listed(LASTING_KINDS), _MOST],
    )


def load(db: Database) -> dict[str, Any]:
    found: dict[str, Any] = json.loads(meta.get(db, COMPARED) or "{}")
    return found
