"""Which records cite which paths, and the cache of what became of their anchors."""

from __future__ import annotations

import json
import os

from ..model.entries import Condition, Sighting
from ..model.records import Anchor
from ..model.value import Value
from ..project import paths
from .entries import in_view
from .rows import AMONG, listed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from .database import Database


class Seen(Value):
    """A row of `sightings`."""

    id: str
    checkout: int
    anchor: int
    condition: str
    path: str
    symbol: str | None
    line: int | None
    stamp: str
    content: int | None
    surroundings: str
    searched_at: int = 0
    rest_until: int = 0


def refresh(db: Database, ids: Iterable[str]) -> None:
    """Derive `citations` again for records that were stored, confirmed or purged."""
    among = [listed(ids)]
    cited = db.rows(
        f"SELECT id, anchors FROM records WHERE id {AMONG} AND anchors IS NOT NULL", among
    )
    pairs = {(id, anchor["path"]) for id, anchors in cited for anchor in json.loads(anchors)}
    confirms = f"SELECT target, data FROM events WHERE target {AMONG} AND +action = 'confirm'"
    for id, data in db.rows(confirms, among):
        pairs.update((id, anchor.path) for anchor in _confirmed(data) or ())
    db.run(f"DELETE FROM citations WHERE id {AMONG}", among)
    db.run(f"DELETE FROM sightings WHERE id {AMONG}", among)
    db.run_many("INSERT INTO citations (id, path) VALUES (?, ?)", sorted(pairs))


def rebuild(db: Database) -> None:
    db.run("DELETE FROM citations")
    db.run("DELETE FROM sightings")
    refresh(db, db.column("SELECT DISTINCT id FROM records"))


def confirmed(db: Database, view: int, ids: Iterable[str]) -> dict[str, tuple[Anchor, ...]]:
    """The anchors of each record's latest `confirm` event in view, if it has one."""
    rows = db.rows(
        f"SELECT target, data FROM events e WHERE target {AMONG} AND +action = 'confirm' AND "
        "(NOT shared OR EXISTS (SELECT 1 FROM held_events h WHERE h.id = e.id AND h.view = ?)) "
        "ORDER BY +at, +id",
        (listed(ids), view),
    )
    return {id: anchors for id, data in rows if (anchors := _confirmed(data)) is not None}


def citing(db: Database, checkout: int, paths: Iterable[str]) -> list[str]:
    """Records that cite one of `paths`, or whose code was last seen in one."""
    among = listed(paths)
    return db.column(
        f"SELECT id FROM citations WHERE path {AMONG} "
        f"UNION SELECT id FROM sightings WHERE checkout = ? AND path {AMONG}",
        (among, checkout, among),
    )


def cited_by(db: Database, paths: Iterable[str], limit: int) -> list[str]:
    """The latest records that were anchored to one of `paths`."""
    sql = f"SELECT id FROM citations WHERE path {AMONG} ORDER BY rowid DESC LIMIT ?"
    return db.column(sql, (listed(paths), limit))


def any_cites(db: Database, ids: Iterable[str]) -> bool:
    return bool(db.row(f"SELECT 1 FROM citations WHERE id {AMONG} LIMIT 1", [listed(ids)]))


def seen_in(db: Database, checkout: int, paths: Iterable[str]) -> list[str]:
    sql = f"SELECT id FROM sightings WHERE checkout = ? AND path {AMONG}"
    return db.column(sql, (checkout, listed(paths)))


def in_doubt(db: Database, checkout: int, view: int) -> list[str]:
    """Records that may be stale although their files are as they were: found so before, moved,
    or current and not yet examined here."""
    return db.column(
        "SELECT id FROM sightings WHERE +checkout = ?1 "
        "AND (condition IN ('changed', 'gone') OR surroundings != '') "
        "UNION SELECT c.id FROM citations c WHERE NOT EXISTS "
        "(SELECT 1 FROM sightings g WHERE g.id = c.id AND g.checkout = ?1) AND EXISTS "
        "(SELECT 1 FROM records r CROSS JOIN states s ON s.seq = r.seq "
        f"WHERE r.id = c.id AND {in_view(view)} AND +s.status = 'current')",
        [checkout],
    )


def foremost(db: Database, view: int, ids: Iterable[str], limit: int) -> list[int]:
    """The seqs of those that are current: pins first, then by importance, then the newest."""
    return db.column(
        "SELECT s.seq FROM records r CROSS JOIN states s ON s.seq = r.seq "
        f"WHERE r.id {AMONG} AND {in_view(view)} AND +s.status = 'current' "
        "ORDER BY s.pinned DESC, s.importance DESC, s.valid_from DESC LIMIT ?",
        (listed(ids), limit),
    )


def cited_after(db: Database, number: int, limit: int = -1) -> list[tuple[int, str]]:
    rows = db.rows(
        "SELECT number, id FROM citations WHERE number > ? ORDER BY number LIMIT ?", (number, limit)
    )
    return [(number, id) for number, id in rows]


def stamps(db: Database, checkout: int) -> list[tuple[str, str]]:
    """Each file that holds cited code, as it was when last examined."""
    rows = db.rows("SELECT DISTINCT path, stamp FROM sightings WHERE checkout = ?", [checkout])
    return [(path, stamp) for path, stamp in rows]


def lost_symbols(db: Database, checkout: int) -> list[tuple[str, str]]:
    rows = db.rows(
        "SELECT id, symbol FROM sightings INDEXED BY sightings_gone "
        "WHERE checkout = ? AND condition = 'gone' AND symbol IS NOT NULL",
        [checkout],
    )
    return [(id, symbol) for id, symbol in rows]


def seen(db: Database, checkout: int, ids: Iterable[str]) -> dict[tuple[str, int], Seen]:
    rows = db.rows(
        f"SELECT * FROM sightings WHERE id {AMONG} AND +checkout = ?", (listed(ids), checkout)
    )
    return {(row[0], row[2]): Seen(*row) for row in rows}


def remember(db: Database, rows: Iterable[Seen]) -> None:
    # A record purged since it was read has no citations, and must leave no path behind.
    db.run_many(
        f"REPLACE INTO sightings SELECT {', '.join('?' * 12)} "
        "WHERE EXISTS (SELECT 1 FROM citations WHERE id = ?1)",
        [list(row.as_dict().values()) for row in rows],
    )


def forget(db: Database, checkout: int, keys: Iterable[tuple[str, int]]) -> None:
    db.run_many(
        "DELETE FROM sightings WHERE id = ? AND anchor = ? AND checkout = ?",
        [(*key, checkout) for key in keys],
    )


def update(
    db: Database, checkout: int, outdated: Iterable[tuple[str, int]], found: list[dict[str, Any]]
) -> None:
    """`found` are the fields of each new `Seen`."""
    forget(db, checkout, outdated)
    remember(db, (Seen(**fields) for fields in found))


def surroundings(root: str, found: Sighting) -> str:
    """Stamps of the places, apart from the code's own file, whose change calls for a new look."""
    marks = [paths.stamp(root, found.anchor.path)] if found.path != found.anchor.path else []
    if found.condition is Condition.GONE:
        try:
            marks.append(str(os.stat(os.path.dirname(f"{root}/{found.path}")).st_mtime_ns))
        except (OSError, ValueError):
            marks.append(paths.ABSENT)
    return "|".join(marks)


def _confirmed(data: str | None) -> tuple[Anchor, ...] | None:
    """None unless the event names anchors. Its data may come from a file that someone edited."""
    cited = (json.loads(data) if data else {}).get("anchors")
    if not isinstance(cited, list):
        return None
    return tuple(
        Anchor(path, _text(each, "symbol"), _text(each, "fingerprint"), bool(each.get("inferred")))
        for each in cited
        if isinstance(each, dict) and (path := _text(each, "path"))
    )


def _text(fields: dict[str, object], name: str) -> str | None:
    value = fields.get(name)
    return value if isinstance(value, str) else None
