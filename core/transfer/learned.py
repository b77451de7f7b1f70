"""Which records `init --learn` added, so that it can be undone as a whole."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from ..store import meta
from ..store.database import Database
from ..store.rows import AMONG, listed

_PERSONAL, _BEGAN = "personal rules learned", "learning began"
_LEARNED = "name > 'learned/' AND name < 'learned0'"


@contextmanager
def noting(db: Database) -> Iterator[None]:
    """Note each record that this connection adds, in the transaction that adds it.

    So what hooks store meanwhile is not noted, and an interrupted run is noted as far as it got.
    """
    db.run(
        "CREATE TEMP TRIGGER IF NOT EXISTS learning AFTER INSERT ON main.records "
        "BEGIN REPLACE INTO meta VALUES ('learned/' || new.id, 1); END"
    )
    try:
        yield
    finally:
        db.run("DROP TRIGGER IF EXISTS temp.learning")


def begin(db: Database, now: int) -> None:
    """Note the time, unless an earlier run has yet to be undone."""
    if not ids(db):
        meta.put(db, _BEGAN, now)


def began(db: Database) -> int:
    return int(meta.get(db, _BEGAN) or 0)


def said_again(db: Database, among: Iterable[str], since: int) -> list[str]:
    """Those of these records that the person has repeated after this time."""
    return db.column(
        "SELECT y.id FROM sayings y CROSS JOIN records r ON r.id = y.id "
        f"WHERE y.id {AMONG} AND y.at > max(?, r.valid_from)",
        (listed(among), since),
    )


def ids(db: Database, *, undone: bool = False) -> list[str]:
    return db.column(
        f"SELECT substr(name, 9) FROM meta WHERE {_LEARNED} AND value = ?", [not undone]
    )


def mark(db: Database, marked: Iterable[str], *, undone: bool) -> None:
    names = listed(f"learned/{id}" for id in marked)
    db.run(f"UPDATE meta SET value = ? WHERE name {AMONG}", (not undone, names))


def drop(db: Database, dropped: Iterable[str]) -> None:
    db.run(f"DELETE FROM meta WHERE name {AMONG}", [listed(f"learned/{id}" for id in dropped)])


def personal_ids(db: Database) -> list[str]:
    """What it added to the personal store, from this project's sessions."""
    return str(meta.get(db, _PERSONAL) or "").split()


def add_personal(db: Database, added: Iterable[str]) -> None:
    meta.put(db, _PERSONAL, " ".join(sorted({*personal_ids(db), *added})))
