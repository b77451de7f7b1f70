"""Views, what each holds, and what is remembered of its shared files."""

from __future__ import annotations

import json

from ..model.value import Value
from . import entries, meta
from .rows import AMONG, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any

    from .database import Database

_BY_VIEW = ("states", "totals", "held_records", "held_events", "shared_files", "shared_folders")


class Reading(Value):
    """What one file was found to hold. A tombstone's file has both a record and an event."""

    stamp: str
    id: str | None = None
    revision: str | None = None
    recorded_at: int = 0
    event: str | None = None
    target: str | None = None
    problem: str | None = None
    provisional: bool = False  #: it could read otherwise next time, with the same stamp


class Departure(Value):
    """A file that has left a checkout: the record `id`, or an event on it."""

    path: int  #: a checksum, since a name is made of words that a purge would have to erase
    id: str
    event: str | None
    at: int
    told: bool = False


def departures(db: Database, view: int) -> list[Departure]:
    return [Departure(*each) for each in json.loads(meta.get(db, f"departed {view}") or "[]")]


def set_departures(db: Database, view: int, found: Iterable[Departure]) -> None:
    meta.put(db, f"departed {view}", json.dumps([[*each.as_dict().values()] for each in found]))


def settle_departures(
    db: Database, view: int, examined: list[int], lost: list[dict[str, Any]]
) -> None:
    """Of the departures at the `examined` paths, keep only those whose fields are in `lost`."""
    since = [each for each in departures(db, view) if each.path not in examined]
    set_departures(db, view, [*(Departure(**fields) for fields in lost), *since])


def last_seen(db: Database, root: str) -> tuple[str | None, dict[str, str]] | None:
    """The folder's signature and its problems by stamp, or None for a checkout with no view."""
    row = db.row(
        "SELECT signature, problems FROM views LEFT JOIN shared_folders USING (view) "
        "WHERE root = ?",
        [root],
    )
    return None if row is None else (row[0], json.loads(row[1] or "{}"))


def set_seen(db: Database, view: int, signature: str | None, problems: Mapping[str, str]) -> None:
    db.run(
        "INSERT INTO shared_folders (view, signature, problems) VALUES (?1, ?2, ?3) "
        "ON CONFLICT (view) DO UPDATE SET signature = ?2, problems = ?3",
        (view, signature, json.dumps(problems)),
    )


def last_reminder(db: Database, view: int) -> tuple[str | None, set[int]]:
    row = db.row("SELECT reminded_at, reminded_of FROM shared_folders WHERE view = ?", [view])
    return (row[0], set(json.loads(row[1] or "[]"))) if row else (None, set())


def set_reminder(db: Database, view: int, signature: str, paths: Iterable[int]) -> None:
    db.run(
        "UPDATE shared_folders SET reminded_at = ?, reminded_of = ? WHERE view = ?",
        (signature, listed(paths), view),
    )


def own_view(db: Database, root: str) -> int:
    """The checkout's view. A new one holds nothing yet, so it starts as the bare view."""
    view = entries.view_of(db, root)
    if view == entries.BARE_VIEW:
        view = db.run("INSERT INTO views (root) VALUES (?)", [root])
        names = [column[1] for column in db.rows("PRAGMA table_info(states)")]
        copied = ", ".join("?" if name == "view" else name for name in names)
        db.run(
            f"INSERT INTO states SELECT {copied} FROM states WHERE view = ?",
            (view, entries.BARE_VIEW),
        )
    return view


def roots(db: Database) -> dict[int, str]:
    return dict(db.rows("SELECT view, root FROM views WHERE root IS NOT NULL"))


def drop_view(db: Database, view: int) -> None:
    for table in (*_BY_VIEW, "views"):
        db.run(f"DELETE FROM {table} WHERE view = ?", [view])
    set_departures(db, view, ())


def readings(db: Database, view: int) -> dict[str, Reading]:
    rows = db.rows("SELECT * FROM shared_files WHERE view = ?", [view])
    return {row[1]: Reading(*row[1:]) for row in rows}


def add_readings(db: Database, view: int, new: Iterable[Reading]) -> None:
    db.run_many(
        "REPLACE INTO shared_files VALUES (?,?,?,?,?,?,?,?,?)",
        [(view, *reading.as_dict().values()) for reading in new],
    )


def drop_readings(db: Database, view: int, stamps: Iterable[str]) -> None:
    db.run(f"DELETE FROM shared_files WHERE view = ? AND stamp {AMONG}", (view, listed(stamps)))


def drop_all_readings(db: Database) -> None:
    """Have every checkout read each of its files again."""
    db.run("DELETE FROM shared_files")
    db.run("UPDATE shared_folders SET signature = NULL")


def held_records(db: Database, view: int) -> dict[str, tuple[str, int]]:
    """The revision that the view holds of each id, and when that was recorded."""
    rows = db.rows(
        "SELECT id, revision, recorded_at FROM held_records CROSS JOIN records USING (seq) "
        "WHERE view = ?",
        [view],
    )
    return {id: (revision, recorded_at) for id, revision, recorded_at in rows}


def held_events(db: Database, view: int) -> dict[str, str]:
    """The target of each event that the view holds."""
    query = "SELECT id, target FROM held_events CROSS JOIN events USING (id) WHERE view = ?"
    return dict(db.rows(query, [view]))


def hold_record(db: Database, view: int, id: str, revision: str | None) -> None:
    """Hold this revision in place of any other, or with None hold no revision."""
    db.run(
        "DELETE FROM held_records WHERE view = ? AND seq IN (SELECT seq FROM records WHERE id = ?)",
        (view, id),
    )
    db.run(
        "INSERT INTO held_records SELECT seq, ? FROM records WHERE id = ? AND revision = ?",
        (view, id, revision),
    )


def hold_event(db: Database, view: int, id: str, held: bool = True) -> None:
    if held:
        db.run("REPLACE INTO held_events VALUES (?, ?)", (id, view))
    else:
        db.run("DELETE FROM held_events WHERE id = ? AND view = ?", (id, view))


def is_held(db: Database, view: int, id: str) -> bool:
    query = "SELECT 1 FROM records CROSS JOIN held_records USING (seq) WHERE id = ? AND view = ?"
    return db.row(query, (id, view)) is not None
