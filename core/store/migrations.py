"""The store's formats, in order. A released migration is never edited: add the next one."""

from __future__ import annotations

import _sqlite3 as sqlite3
import os
from contextlib import suppress

from ..model import times
from ..project import files
from ..project.location import BACKUPS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from .connection import Connection


def create_format_1(db: Connection) -> None:
    _run_scripts(db, "format1")


def add_learning(db: Connection) -> None:
    _run_scripts(db, "format2")


def add_reading(db: Connection) -> None:
    _run_scripts(db, "format3")
    if db.row(
        "SELECT 1 FROM records LIMIT 1"
    ):  # a new store has nothing to convert, and skips the import
        from . import older_learning

        # A copy that is being repaired lies further down in its store's folder.
        folders = reversed((db.path or "").split(os.sep))
        owner = next((name for name in folders if name.startswith(("personal", "proj_"))), None)
        older_learning.keep_sessions(db)
        older_learning.keep_lessons(db, is_personal=owner == "personal")


MIGRATIONS: list[Callable[[Connection], None]] = [create_format_1, add_learning, add_reading]


def latest() -> int:
    return len(MIGRATIONS)


def apply(db: Connection, version: int) -> None:
    """Run what follows `version`, inside the caller's transaction."""
    for migration in MIGRATIONS[version:]:
        migration(db)
    db.run(f"PRAGMA user_version = {latest()}")


def back_up(db: Connection, path: str, version: int) -> None:
    """Keep the store as the previous format left it."""
    folder = os.path.join(os.path.dirname(path), BACKUPS)
    os.makedirs(folder, mode=0o700, exist_ok=True)
    # A hook can be stopped halfway, and must leave nothing that passes for a backup.
    with suppress(FileNotFoundError):
        os.remove(scratch := os.path.join(folder, "migrating"))
    db.run("VACUUM INTO ?", [scratch])
    files.replace(scratch, os.path.join(folder, f"{times.now()}-format{version}.db"))


def _run_scripts(db: Connection, name: str) -> None:
    """Statement by statement, since `executescript` would commit the open transaction."""
    folder = os.path.join(os.path.dirname(__file__), name)
    for script in sorted(name for name in os.listdir(folder) if name.endswith(".sql")):
        statement = ""
        with open(os.path.join(folder, script), encoding="utf-8") as lines:
            for line in lines:
                # SQLite keeps the text of the schema, and each connection parses it again.
                statement += line.partition("--")[0].strip() + " "
                if sqlite3.complete_statement(statement):
                    db.run(statement)
                    statement = ""
