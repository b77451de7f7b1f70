"""A connection that a server keeps never gives what the store no longer holds."""

import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from core.model.errors import NewerFormat, StoreDamaged
from core.project.paths import let_settle
from core.store import at_rest, meta
from core.store.at_rest import Resting
from core.store.database import Database

pytestmark = pytest.mark.skipif(os.name == "nt", reason="no server takes hooks on Windows")


def put(path, value, opened=Database):
    with closing(opened(path)) as db, db.write():
        meta.put(db, "value", value)


def get(path):
    with closing(Resting(path)) as db:
        return meta.get(db, "value")


def beside(path):
    return sorted(Path(path).parent.glob("memory.db-*"))


@pytest.fixture
def path(tmp_path):
    put(path := str(tmp_path / "memory.db"), "first")
    let_settle()
    assert get(path) == "first"
    return path


def test_reading_opens_nothing_again_and_makes_no_wal(path, monkeypatch):
    for module in ("sqlite3", "_sqlite3"):
        monkeypatch.delattr(f"{module}.connect")
    with closing(Resting(path)) as db:
        assert meta.get(db, "value") == "first" and not beside(path)


def test_a_write_is_seen_at_once_whether_or_not_its_writer_has_closed(path):
    with closing(Resting(path)) as reader, closing(Database(path)) as writer:
        assert meta.get(reader, "value") == "first"
        with writer.write():
            meta.put(writer, "value", "in the WAL")
        assert meta.get(reader, "value") == get(path) == "in the WAL"
    put(path, "in the file")
    assert get(path) == "in the file" and not beside(path)


def test_any_order_of_writes_reads_and_pauses_gives_the_latest(path):
    chance, latest, reader = random.Random(3), "first", Resting(path)
    for number in range(150):
        step = chance.choice(("write", "write through one", "renew", "read", "read", "open"))
        if step.startswith("write"):
            put(path, latest := f"{number:05}", Database if step == "write" else Resting)
        elif step == "renew":
            at_rest.renew()
        elif step == "open":
            reader.close()
            reader = Resting(path)
        else:
            assert meta.get(reader, "value") == get(path) == latest
    reader.close()


@pytest.mark.parametrize("replace", [os.replace, shutil.copy2])
def test_a_store_that_is_replaced_by_hand_is_read_as_it_now_is(path, tmp_path, replace):
    put(other := str(tmp_path / "other.db"), "other")
    replace(other, path)
    assert get(path) == "other"
    let_settle()
    assert get(path) == "other"


def test_damage_and_a_newer_format_are_reported_as_ever(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")
    let_settle()
    with pytest.raises(NewerFormat):
        get(path)
    Path(path).write_bytes(b"nonsense" * 1000)
    let_settle()
    with pytest.raises(StoreDamaged):
        get(path)


def test_letting_one_go_leaves_the_locks_of_its_process_in_place(path):
    write = (
        "import sqlite3, sys; sqlite3.connect(sys.argv[1], 0).execute('PRAGMA journal_mode=OFF')"
    )
    with closing(Database(path)) as writer, writer.write():
        os.utime(path, (1, 1))
        at_rest.renew()  # which closes the one that was kept
        done = subprocess.run([sys.executable, "-c", write, path], capture_output=True, text=True)
        assert "locked" in done.stderr


def test_a_result_that_its_caller_changes_is_given_whole_again(path):
    with closing(Resting(path)) as db:
        db.rows("SELECT 1").clear()
        assert db.rows("SELECT 1") == [(1,)]


def test_a_store_that_was_deleted_is_not_made_again_as_an_empty_file(path):
    os.remove(path)
    at_rest.renew()
    assert not os.path.exists(path)
    assert get(path) is None and os.path.exists(f"{path}.gone")
