"""Past sessions from OpenCode's own database, which is only read."""

from __future__ import annotations

from pathlib import Path
from sqlite3 import Connection

from .foreign_database import opened


def sessions(path: Path) -> list[tuple[str, str, int]]:
    """The id, folder and last change in milliseconds of each one that is not a subagent's."""
    with opened(path) as connection:
        sql = "SELECT id, directory, time_updated FROM session WHERE parent_id IS NULL"
        return connection.execute(sql).fetchall()


def transcript(path: Path, session: str) -> bytes:
    """A JSON line for each part of a finished message. These no longer change, so it only grows."""
    with opened(path) as connection:
        rows = connection.execute(
            "SELECT json_set(p.data, '$.role', json_extract(m.data, '$.role'), '$.at', "
            "m.time_created, '$.summary', json_extract(m.data, '$.summary') IS 1, '$.run', ?) "
            "FROM message m JOIN part p ON p.message_id = m.id WHERE m.session_id = ? "
            "AND json_valid(m.data) AND json_valid(p.data) "
            "AND json_extract(p.data, '$.type') IN ('text', 'tool') "
            "AND (json_extract(m.data, '$.role') = 'user' "
            "OR json_extract(m.data, '$.time.completed')) ORDER BY m.time_created, m.id, p.id",
            [_is_scripted(connection, session), session],
        )
        return b"".join(f"{line}\n".encode() for (line,) in rows)


def _is_scripted(connection: Connection, session: str) -> bool:
    """`opencode run` has nobody to ask, so its sessions deny the tool that asks a question."""
    cursor = connection.execute("SELECT * FROM session WHERE id = ?", [session])
    row = dict(
        zip((column[0] for column in cursor.description), cursor.fetchone() or (), strict=False)
    )
    return '{"permission":"question","pattern":"*","action":"deny"}' in str(row.get("permission"))
