"""Sessions' progress, how far their transcripts are read, and the lines that were skipped."""

from __future__ import annotations

import json

from ..model.ids import derived_id
from ..model.records import AWAY
from ..model.times import SECOND
from ..model.value import Value
from . import entries, meta
from .rows import AMONG, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from typing import Any

    from .database import Database

    #: A branch's names, before and after any renaming. None stands for no branch.
    Branches = Sequence[str | None]

_SKIPPED = "skipped_lines"
_WITH_NOTE = (
    "sessions n CROSS JOIN records r ON r.id = n.note CROSS JOIN states s ON s.seq = r.seq "
    "WHERE +s.status = 'current'"
)
#: A turn that no hook has closed by then was left by a crash.
_LONGEST_TURN = 6 * 3_600 * SECOND


class Bookmark(Value):
    position: int = 0
    mark: int = 0  #: a checksum of the file as it was up to `position`
    gap_start: int = 0
    gap_end: int = 0


def progress(db: Database, note: str) -> dict[str, Any]:
    return dict(
        json.loads(db.value("SELECT progress FROM sessions WHERE note = ?", [note]) or "{}")
    )


def away(db: Database, session: str) -> str | None:
    """The place of the other repository in which a session last worked, if it is in one."""
    return progress(db, derived_id("session", session)).get("away") or None


def last_active(db: Database, note: str) -> int:
    return int(db.value("SELECT at FROM sessions WHERE note = ?", [note]) or 0)


def save(
    db: Database, note: str, branch: str | None, at: int, worked: bool, state: Mapping[str, Any]
) -> None:
    row = (note, branch, at, worked, state["next_at"], json.dumps(state, ensure_ascii=False))
    db.run("REPLACE INTO sessions VALUES (?, ?, ?, ?, ?, ?)", row)


def amend(db: Database, note: str, state: Mapping[str, Any], *, worked: bool = False) -> None:
    """Change a session's progress without making it the latest."""
    row = (json.dumps(state, ensure_ascii=False), worked, note)
    db.run("UPDATE sessions SET progress = ?, worked = max(worked, ?) WHERE note = ?", row)


def next_moment(db: Database, now: int) -> int:
    """Now, or just after the last session or handoff if the clock has been set back since."""
    last = db.value(
        "SELECT max(ifnull((SELECT max(at) FROM sessions), 0), ifnull((SELECT max(valid_from) "
        "FROM states WHERE status = 'current' AND kind = 'handoff'), 0))"
    )
    return max(now, int(last) + 1)


def working(
    db: Database, branches: Branches, since: int, limit: int
) -> list[tuple[str, str | None, int, dict[str, Any]]]:
    """The note, branch, time and progress of the branch's latest sessions that did work."""
    sql = (
        f"SELECT n.note, n.branch, n.at, n.progress FROM {_WITH_NOTE} AND n.branch IS ? "
        "AND n.worked = 1 AND n.at > ? ORDER BY n.at DESC LIMIT ?"
    )
    rows = [row for branch in branches for row in db.rows(sql, (branch, since, limit))]
    return [(*row[:3], json.loads(row[3])) for row in sorted(rows, key=lambda row: -row[2])]


def recent_branches(db: Database, limit: int) -> list[str]:
    """Those of the last `limit` sessions and handoffs, the latest first."""
    return db.column(
        "SELECT branch FROM (SELECT * FROM (SELECT branch, at FROM sessions ORDER BY at DESC "
        "LIMIT ?1) UNION ALL SELECT * FROM (SELECT r.branch, s.valid_from FROM states s "
        "CROSS JOIN records r ON r.seq = s.seq WHERE s.status = 'current' AND s.kind = 'handoff' "
        "ORDER BY s.valid_from DESC LIMIT ?1)) WHERE branch IS NOT NULL "
        "GROUP BY branch ORDER BY max(at) DESC",
        [limit],
    )


def handoffs(
    db: Database, view: int, branches: Branches, status: str, limit: int = 1
) -> list[entries.Stored]:
    """The latest handoffs of this status that were written on this branch, or on none."""
    where = (
        f"s.status = ? AND s.kind = 'handoff' AND (r.branch {AMONG} OR r.branch IS NULL) "
        "ORDER BY s.valid_from DESC LIMIT ?"
    )
    named = listed(filter(None, branches))
    return entries.select(db, view, where, (status, named, limit), by_state=True)


def finish(db: Database, steps: Iterable[str], at: int) -> None:
    db.run_many("REPLACE INTO finished_steps VALUES (?, ?)", [(step, at) for step in steps])


def finished(db: Database, steps: Iterable[str], since: int) -> set[str]:
    sql = f"SELECT step FROM finished_steps WHERE step {AMONG} AND at > ?"
    return set(db.column(sql, (listed(steps), since)))


def asking(db: Database, session: str) -> tuple[str, int] | None:
    """The episode and time of the prompt that a session is answering."""
    return db.row("SELECT episode, at FROM open_turns WHERE session = ?", [session])


def set_asking(db: Database, session: str, prompt: tuple[str, int] | None) -> None:
    if prompt:
        db.run("REPLACE INTO open_turns VALUES (?, ?, ?)", (session, *prompt))
    else:
        db.run("DELETE FROM open_turns WHERE session = ?", [session])


def being_answered(db: Database, now: int) -> set[int]:
    """The seqs of the prompts that sessions are answering now."""
    sql = "SELECT r.seq FROM open_turns t CROSS JOIN records r ON r.id = t.episode WHERE t.at > ?"
    return set(db.column(sql, [now - _LONGEST_TURN]))


def captured_in(db: Database, view: int, session: str) -> list[entries.Stored]:
    where = "r.session = ? AND r.kind IN ('episode', 'session') AND r.origin = 'hook'"
    return entries.select(db, view, where, [session])


def said_away(db: Database, view: int, session: str, limit: int) -> list[entries.Stored]:
    """The session's latest prompts in other repositories."""
    where = (
        "r.session = ? AND r.place LIKE ? AND r.kind = 'episode' AND instr(r.tags, 'prompt') "
        "AND +s.status = 'current' ORDER BY r.seq DESC LIMIT ?"
    )
    return entries.select(db, view, where, (session, f"{AWAY}%", limit))


def note_edits(db: Database, paths: Iterable[str], episode: str) -> None:
    db.run_many("INSERT OR IGNORE INTO edits VALUES (?, ?)", [(path, episode) for path in paths])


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


def note_id(session: str | None) -> str:
    """The id of a session's rolling note, under which its progress is kept too."""
    return derived_id("session", session or "")
