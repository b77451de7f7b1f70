import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

import pytest

from core.health import doctor
from core.model.drafts import Draft
from core.model.errors import NewerFormat, StoreBusy, StoreDamaged, StoreError
from core.store import database, meta, migrations
from core.store.database import Database
from tests.scratch import FROM_SOURCE

WRITER = """
import sys
from core.api import Memory
from core.model.drafts import Draft
for number in range(50):
    with Memory(sys.argv[1]) as memory:
        text = f"writer{sys.argv[2]}x{number}"
        memory.write(Draft(text, key="log", append=True) if number % 5 == 0 else Draft(text))
"""

MIGRATOR = """
import sys
from core.store import database, migrations
migrations.MIGRATIONS.append(lambda db: db.run("CREATE TABLE added (x)"))
database.Database(sys.argv[1]).close()
"""


@pytest.fixture
def path(tmp_path):
    return tmp_path / "memory.db"


def together(script, arguments):
    runs = [
        subprocess.Popen([sys.executable, "-c", FROM_SOURCE + script, *map(str, a)])
        for a in arguments
    ]
    assert [run.wait(timeout=300) for run in runs] == [0] * len(runs)


def test_eight_processes_making_fifty_writes_each_lose_none(project, open_memory, home):
    together(WRITER, [(project, writer) for writer in range(8)])
    entries = open_memory(project).entries()
    lines = [line for entry in entries for line in entry.record.text.split()]
    assert sorted(lines) == sorted(f"writer{w}x{n}" for w in range(8) for n in range(50))
    assert not any(entry.state.rivals for entry in entries)
    assert len(list(home.glob("proj_*"))) == 1


def test_new_file_that_another_connection_holds_is_waited_for(path):
    with closing(sqlite3.connect(path, isolation_level=None, check_same_thread=False)) as other:
        other.execute("BEGIN IMMEDIATE")
        release = threading.Timer(0.3, other.execute, ["ROLLBACK"])
        release.start()
        with closing(Database(str(path))) as db:
            assert (db.value("PRAGMA journal_mode"), db.value("PRAGMA user_version")) == (
                "wal",
                migrations.latest(),
            )
        release.join()


def test_wal_is_not_used_on_a_network_filesystem(path, monkeypatch):
    monkeypatch.setattr(database, "mounts", lambda: [("/", "ext4"), (str(path.parent), "nfs4")])
    with closing(Database(str(path))) as db:
        assert db.value("PRAGMA journal_mode") == "delete"


@pytest.mark.parametrize("damage", [lambda raw: b"x" * 100 + raw[100:], lambda raw: b""])
def test_damage_is_reported_as_damage_and_the_file_is_kept(path, damage):
    Database(str(path)).close()
    damaged = damage(path.read_bytes())
    path.write_bytes(damaged)
    with pytest.raises(StoreDamaged, match="doctor --fix"):
        Database(str(path))
    assert path.read_bytes() == damaged


def test_newer_format_is_refused_untouched(path):
    with closing(Database(str(path))) as db:
        db.run(f"PRAGMA user_version = {migrations.latest() + 1}")
    before = path.read_bytes()
    with pytest.raises(NewerFormat, match="Upgrade"):
        Database(str(path))
    assert path.read_bytes() == before


def test_four_processes_migrate_once_after_one_backup(memory, home):
    memory.write(Draft("kept"))
    memory.close()
    together(MIGRATOR, [[memory.project.database]] * 4)
    with closing(sqlite3.connect(memory.project.database)) as db:
        assert db.execute("PRAGMA user_version").fetchall() == [(migrations.latest() + 1,)]
        assert db.execute("SELECT text FROM records").fetchall() == [("kept",)]
    assert len(list(home.glob("proj_*/backups/*.db"))) == 1


def test_failed_migration_leaves_the_old_format_whole(path, monkeypatch):
    Database(str(path)).close()

    def broken(db):
        db.run("DROP TABLE events")
        raise RuntimeError("half way")

    with monkeypatch.context() as patch:
        patch.setattr(migrations, "MIGRATIONS", [*migrations.MIGRATIONS, broken])
        with pytest.raises(RuntimeError):
            Database(str(path))
    with closing(Database(str(path))) as db:
        assert db.rows("SELECT * FROM events") == []


def test_failed_write_leaves_nothing_and_frees_the_lock(path):
    with closing(Database(str(path))) as db, closing(Database(str(path), wait=0.05)) as other:
        with pytest.raises(StoreBusy), db.write():
            meta.put(db, "half", 1)
            with other.write():
                pass
        with other.write():
            assert meta.get(other, "half") is None


def test_an_sqlite_that_is_too_old_is_named_by_a_write_and_by_doctor(memory, monkeypatch):
    monkeypatch.setattr("_sqlite3.sqlite_version", "3.26.0")
    with pytest.raises(StoreError, match=r"too old\. Backstory needs 3\.34"):
        memory.ws.create_store()
    assert "too old" in next(c.message for c in doctor.examine(memory.ws) if c.name == "store")


def test_an_sqlite_without_fts5_is_named():
    with closing(Database(None)) as db:
        error = db._explained(sqlite3.OperationalError("no such module: fts5"))
    assert "built without FTS5" in str(error)
