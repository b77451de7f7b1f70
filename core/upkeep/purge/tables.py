"""Finding a text in any table of a store, and rewriting it there."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from ...store.database import Database

_PAGE = 500


def records_where(db: Database, holds: Callable[[str], bool]) -> list[str]:
    """Ids of the records whose fields, or whose events' fields, pass this test."""
    events = db.rows("SELECT target, reason, iif(action = 'purge', NULL, data) FROM events")
    found = [row[0] for row in events if holds(_joined(row[1:]))]
    last = 0
    while rows := db.rows(
        "SELECT seq, id, text, title, next, tags, anchors, key, subject, relation, object, ref, "
        "source, branch FROM records WHERE seq > ? ORDER BY seq LIMIT ?",
        [last, _PAGE],
    ):
        found += [row[1] for row in rows if holds(_joined(row[2:]))]
        last = rows[-1][0]
    return list(dict.fromkeys(found))


def names(db: Database) -> list[str]:
    """Those that have rows of their own, which a virtual one does not."""
    return db.column("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage")


def holding(db: Database, piece: str) -> list[str]:
    """The tables with this text in a live row, the schema's own included."""

    def holds(table: str) -> bool:
        tests = (
            f"""(typeof("{name}") = 'text' AND instr(lower("{name}"), lower(?1)))"""
            for name in _columns(db, table)
        )
        return bool(db.row(f'SELECT 1 FROM "{table}" WHERE {" OR ".join(tests)} LIMIT 1', [piece]))

    return list(filter(holds, ("sqlite_master", *names(db))))


def rewrite(db: Database, table: str, clean: Callable[[str], str | None]) -> None:
    """Pass each text in a table through `clean`, where None drops its row."""
    for name in _columns(db, table):
        column = f'"{name}"'
        where = f"typeof({column}) = 'text'"
        for text in db.column(f'SELECT DISTINCT {column} FROM "{table}" WHERE {where}'):
            if (new := clean(text)) is None:
                db.run(f'DELETE FROM "{table}" WHERE {column} = ?', [text])
            elif new != text:
                sql = f'UPDATE OR REPLACE "{table}" SET {column} = ? WHERE {column} = ?'
                db.run(sql, [new, text])


def _columns(db: Database, table: str) -> list[str]:
    return db.column("SELECT name FROM pragma_table_info(?)", [table])


def _joined(fields: Iterable[object]) -> str:
    return "\n".join(field for field in fields if isinstance(field, str))
