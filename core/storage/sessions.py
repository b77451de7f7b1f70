"""Sessions' progress, how far their transcripts are read, and the lines that were skipped."""

from __future__ import annotations

import json

from core.base.value import Value
from core.storage import entries, meta

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any

    from core.storage.database import Database

_SKIPPED = "skipped_lines"
_WITH_NOTE = (
    "sessions n CROSS JOIN records r ON r.id = n.note CROSS JOIN states s ON s.seq = r.seq "
    "WHERE s.status = 'current' AND n.branch IS ?"
)


class Bookmark(Value):
    position: int = 0
    mark: int = 0  #: a checksum of the file as it was up to `position`
    gap_start: int = 0
    gap_end: int = 0


def progress(db: Database, note: str) -> dict[str, Any]:
    return dict(
        json.loads(db.value("SELECT progress FROM sessions WHERE note = ?", [note]) or "{}")
    )


def save(
    db: Database, note: str, branch: str | None, at: int, worked: bool, state: Mapping[str, Any]
) -> None:
    row = (note, branch, at, worked, state["next_at"], json.dumps(state, ensure_ascii=False))
    db.run("REPLACE INTO sessions VALUES (?, ?, ?, ?, ?, ?)", row)


def amend(db: Database, note: str, state: Mapping[str, Any]) -> None:
    """Change a session's progress without making it the latest."""
    row = (json.dumps(state, ensure_ascii=False), note)
    db.run("UPDATE sessions SET progress = ? WHERE note = ?", row)


def latest_note(db: Database, branch: str | None, *, worked: bool) -> str | None:
    """The id of the branch's latest current note, among sessions that did or did not work."""
    sql = f"SELECT n.note FROM {_WITH_NOTE} AND n.worked = ? ORDER BY n.at DESC LIMIT 1"
    note: str | None = db.value(sql, (branch, worked))
    return note


def latest_next(db: Database, branch: str | None) -> tuple[int, str, str | None] | None:
    """When a session on this branch last stated next steps, its note's id, and the steps."""
    return db.row(
        f"SELECT n.next_at, n.note, r.next FROM {_WITH_NOTE} AND n.next_at IS NOT NULL "
        "ORDER BY n.next_at DESC LIMIT 1",
        [branch],
    )


def handoffs(db: Database, view: int, branch: str | None, status: str) -> list[entries.Stored]:
    """The latest handoff of this status that was written on this branch, or on none."""
    where = (
        "s.status = ? AND s.kind = 'handoff' AND (r.branch IS ? OR r.branch IS NULL) "
        "ORDER BY s.valid_from DESC LIMIT 1"
    )
    return entries.select(db, view, where, (status, branch), by_state=True)


def captured_in(db: Database, view: int, session: str) -> list[entries.Stored]:
    where = "r.session = ? AND r.kind IN ('episode', 'session') AND r.origin = 'hook'"
    return entries.select(db, view, where, [session])


def bookmark(db: Database, transcript: str) -> Bookmark:
    row = db.row("SELECT * FROM bookmarks WHERE transcript = ?", [transcript])
    return Bookmark(*row[1:]) if row else Bookmark()


def save_bookmark(db: Database, transcript: str, place: Bookmark) -> None:
    db.run("REPLACE INTO bookmarks VALUES (?, ?, ?, ?, ?)", (transcript, *place.as_dict().values()))


def skipped(db: Database) -> dict[str, int]:
    """How many transcript lines the hooks have passed over, by reason."""
    return dict(json.loads(meta.get(db, _SKIPPED) or "{}"))


def count_skipped(db: Database, more: Mapping[str, int]) -> None:
    if more:
        counts = skipped(db)
        counts.update({reason: counts.get(reason, 0) + count for reason, count in more.items()})
        meta.put(db, _SKIPPED, json.dumps(counts))
