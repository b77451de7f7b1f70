"""Which purges still have bytes to clear, and which rows hold a piece of text."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from collections.abc import Iterable

    from core.storage.database import Database


def unscrubbed(db: Database) -> dict[str, str]:
    """The target of each purge event whose text may still be in a file."""
    return dict(
        db.rows("SELECT id, target FROM events WHERE action = 'purge' AND id NOT IN scrubbed")
    )


def mark_scrubbed(db: Database, events: Iterable[str]) -> None:
    db.run_many("INSERT OR IGNORE INTO scrubbed VALUES (?)", zip(events))


def records_holding(db: Database, piece: str) -> list[str]:
    """Ids of the records with this text in a field, an event or their index terms."""
    return db.column(
        f"SELECT id FROM records WHERE {_holds(db, 'records')} "
        f"UNION SELECT target FROM events WHERE {_holds(db, 'events')} "
        "UNION SELECT id FROM records WHERE seq IN "
        f"(SELECT id FROM search_content WHERE {_holds(db, 'search_content')})",
        [piece],
    )


def tables_holding(db: Database, piece: str) -> list[str]:
    """The tables with this text in a live row, the schema's own included."""
    names = db.column("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage")
    return [
        name
        for name in ("sqlite_master", *names)
        if db.row(f'SELECT 1 FROM "{name}" WHERE {_holds(db, name)} LIMIT 1', [piece])
    ]


def _holds(db: Database, table: str) -> str:
    columns = db.column("SELECT name FROM pragma_table_info(?)", [table])
    return " OR ".join(
        f"""(typeof("{name}") = 'text' AND instr(lower("{name}"), lower(?1)))""" for name in columns
    )
