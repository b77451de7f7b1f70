"""The queries behind `why`: what cites, names or changed a file. They scan, and no hook asks."""

from __future__ import annotations

from collections.abc import Iterable

from ..store.database import Database
from ..store.rows import AMONG, listed

#: `path` is one of the listed files, or lies in a listed folder.
_WITHIN = "EXISTS (SELECT 1 FROM json_each(?1) w WHERE instr({0} || '/', w.value || '/') = 1)"


def citing_within(db: Database, checkout: int, paths: Iterable[str]) -> list[str]:
    within = _WITHIN.format("c.path")
    return db.column(
        f"SELECT id FROM citations c WHERE {within} "
        f"UNION SELECT id FROM sightings c WHERE checkout = ?2 AND {within}",
        (listed(paths), checkout),
    )


def naming(db: Database, name: str) -> list[str]:
    """Records that cite nothing, conversation aside, with `name` somewhere in their text."""
    return db.column(
        "SELECT id FROM records WHERE kind NOT IN ('episode', 'session') AND anchors IS NULL "
        "AND instr(text, ?)",
        [name],
    )


def from_commits(db: Database, source: str, hashes: Iterable[str]) -> list[str]:
    sql = f"SELECT id FROM records WHERE source = ? AND ref {AMONG}"
    return db.column(sql, (source, listed(hashes)))


def changers(db: Database, paths: Iterable[str]) -> list[str]:
    """The notes of live sessions that changed one of `paths`, and the prompts of mined ones."""
    file = _WITHIN.format("replace(f.value, '\\', '/')")
    return db.column(
        f"SELECT note FROM sessions s, json_each(s.progress, '$.files') f WHERE {file} "
        f"UNION SELECT episode FROM edits e WHERE {_WITHIN.format('e.path')}",
        [listed(paths)],
    )
