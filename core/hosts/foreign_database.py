"""Read another tool's SQLite file, leaving it and its folder as they were."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from ..model.errors import BadInput


def columns(path: Path) -> dict[str, set[str]]:
    """The column names of each ordinary table."""
    with opened(path) as connection:
        found: dict[str, set[str]] = {}
        for table, column in connection.execute(
            "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"
            " WHERE t.type = 'table' AND t.sql NOT LIKE 'CREATE VIRTUAL%'"
        ):
            found.setdefault(table, set()).add(column)
        return found


def rows(path: Path, table: str) -> list[dict[str, Any]]:
    """Every row of `table`, which must be a name from our own code."""
    with opened(path) as connection:
        cursor = connection.execute(f'SELECT * FROM "{table}"')
        names = [column[0] for column in cursor.description]
        return [dict(zip(names, row, strict=True)) for row in cursor]


@contextmanager
def opened(path: Path) -> Iterator[sqlite3.Connection]:
    # Even a read-only connection leaves -wal and -shm files beside a closed WAL database.
    # With no journal there, nobody is writing and the file alone is the whole database.
    path = path.resolve()
    in_use = any(Path(f"{path}-{suffix}").exists() for suffix in ("wal", "journal"))
    address = f"{path.as_uri()}?{'mode=ro' if in_use else 'immutable=1'}"
    try:
        with closing(sqlite3.connect(address, uri=True)) as connection:
            connection.text_factory = lambda data: data.decode("utf-8", "replace")
            yield connection
    except sqlite3.Error as error:
        raise BadInput(
            f"{path.name} cannot be read as a SQLite database ({error}). "
            "Close the tool that owns it, or import one of its backups."
        ) from None
