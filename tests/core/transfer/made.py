"""Other tools' databases, and purges, made for a test."""

import sqlite3
from contextlib import closing

from core.upkeep.purge import purging
from tests.core.transfer.seen import entry


def database(path, **tables):
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA journal_mode = WAL")
        for table, rows in tables.items():
            names = list(dict.fromkeys(name for row in rows for name in row))
            db.execute(f"CREATE TABLE {table} ({', '.join(names)})")
            marks = ", ".join("?" * len(names))
            values = [[row.get(name) for name in names] for row in rows]
            db.executemany(f"INSERT INTO {table} VALUES ({marks})", values)
        db.commit()
    return path


def context_entry(project, body, **more):
    return {"project": project, "type": "decision", "title": "Queue", "body": body} | more


def purge(memory, words):
    purging.purge(memory.ws, entry(memory, words).id)
