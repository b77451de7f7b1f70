"""Counters and small facts about the store, by name."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .database import Database


def get(db: Database, name: str) -> Any:
    return db.value("SELECT value FROM meta WHERE name = ?", [name])


def put(db: Database, name: str, value: str | int | None, only_higher: bool = False) -> None:
    condition = "excluded.value > value" if only_higher else "excluded.value IS NOT value"
    db.run(
        "INSERT INTO meta VALUES (?, ?) "
        f"ON CONFLICT (name) DO UPDATE SET value = excluded.value WHERE {condition}",
        (name, value),
    )
