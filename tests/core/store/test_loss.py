import gzip
import json
import os
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from core.store import migrations
from core.store.database import Database
from core.upkeep import backups
from tests.scratch import LAUNCH


def database(home):
    [path] = home.glob("proj_*/memory.db")
    return path


def texts(backstory):
    return backstory("list")


def test_a_deleted_store_is_told_of_and_its_backup_outlives_a_new_start(
    backstory, home, project, open_memory
):
    backstory("note", "Months of decisions")
    backstory("backup")
    database(home).unlink()
    assert "doctor --fix" in backstory.run("list").stderr
    backstory.hook("prompt", prompt="Please fix the failing cart test")
    assert "memory is gone" in backstory.hook("session-start", "s2", source="startup")
    assert "memory is gone" not in backstory.hook("session-start", "s3", source="startup")
    backstory("note", "Saved since")
    memory = open_memory(project)
    for sort in (backups.AUTOMATIC, backups.MANUAL) * (backups.KEPT + 1):
        backups.take(memory.ws, sort)
    assert "An earlier store was deleted" in backstory.run("doctor").stdout
    assert "brought back from it: 1" in backstory.run("doctor", "--fix").stdout
    assert "Months of decisions" in texts(backstory) and "Saved since" in texts(backstory)
    after = backstory.run("doctor").stdout
    assert "was deleted" not in after and "PROBLEM" not in after


def test_a_deleted_store_with_no_backup_is_still_told_of(backstory, home):
    backstory("note", "Months of decisions")
    shutil.rmtree(database(home).with_name("backups"), ignore_errors=True)
    database(home).unlink()
    assert "There is no backup" in backstory.hook("session-start", source="startup")
    assert "There is no backup" in backstory.run("doctor").stdout


@pytest.fixture
def bound(project, home):
    """Runs the command so that file modes bind it, which they do not for root."""
    if sys.platform == "win32" or (os.getuid() == 0 and not shutil.which("setpriv")):
        pytest.skip("File modes cannot be made to bind here.")
    drop = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"]

    def run(*arguments):
        payload = {"session_id": "s", "cwd": str(project), "source": "startup"}
        return subprocess.run(
            [*(drop if os.getuid() == 0 else ()), *LAUNCH, *arguments],
            cwd=project,
            input=json.dumps(payload),
            capture_output=True,
            encoding="utf-8",
        )

    yield run
    subprocess.run(["chmod", "-R", "u+w", home], check=True)


@pytest.mark.parametrize("what", ["everything", "the file", "everything, with a live WAL"])
def test_a_read_only_store_is_read_and_says_that_it_saves_nothing(backstory, home, bound, what):
    backstory("note", "Prices are integer cents", "--kind", "decision")
    with closing(sqlite3.connect(database(home))) as reader:
        if "WAL" in what:
            reader.execute("SELECT 1 FROM records").fetchall()
        backstory("note", "Taxes are rounded last", "--kind", "decision")
        place = database(home) if what == "the file" else home
        subprocess.run(["chmod", "-R", "a-w", place], check=True)
        said = bound("hook", "session-start", "--host", "claude").stdout
        assert "rounded last" in said and "nothing new is being remembered" in said
        for command in (["export"], ["list"], ["search", "taxes"]):
            assert "rounded last" in bound(*command).stdout
        refused = bound("note", "Another")
        assert refused.returncode and "Nothing was written" in refused.stderr
    subprocess.run(["chmod", "u+w", database(home), database(home).parent], check=True)
    assert what != "the file" or bound("note", "Another").returncode == 0


def test_a_data_folder_that_cannot_be_written_is_told_of_before_there_is_a_store(home, bound):
    home.mkdir(mode=0o500)
    assert "cannot be written to" in bound("hook", "session-start", "--host", "claude").stdout


def test_a_read_only_store_of_an_older_format_is_read_and_left_as_it_is(tmp_path, monkeypatch):
    path = tmp_path / "memory.db"
    released = Path(__file__).parents[2] / "release/a6b3ac9/memory.db.gz"
    path.write_bytes(before := gzip.decompress(released.read_bytes()))
    monkeypatch.setattr(os, "access", lambda *_: False)
    with closing(Database(str(path))) as db:
        assert db.value("PRAGMA user_version") == migrations.latest()
        assert db.value("SELECT count(*) FROM records")
    assert path.read_bytes() == before
