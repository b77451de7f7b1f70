import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from core.health import doctor, stats
from core.model import times
from core.store import failures, journal
from core.store.database import write_lock
from tests.core.upkeep.steps import note, texts
from tests.scratch import make_repository

SQLITE = sqlite3.sqlite_version_info


def levels(memory, **options):
    return {check.name: check.level for check in doctor.examine(memory.ws, **options)}


def problem(memory, **options):
    (found,) = (check for check in doctor.examine(memory.ws, **options) if check.level == "problem")
    return found


def tamper(memory, sql):
    memory.close()
    with closing(sqlite3.connect(memory.project.database, isolation_level=None)) as connection:
        connection.execute(sql)


def test_doctor_makes_no_store_even_with_fix(memory, home):
    assert set(levels(memory, fix=True).values()) == {"ok"}
    assert not home.exists()


@pytest.mark.parametrize(
    ("sql", "name"),
    [
        ("DELETE FROM search", "index"),
        # Since 3.44, SQLite's own check looks inside the keyword index.
        ("DELETE FROM search_data WHERE id > 10", "index" if SQLITE < (3, 44) else "store"),
        ("UPDATE states SET status = 'forgotten'", "index"),
        ("DELETE FROM totals", "index"),
        ("DROP TABLE search", "store"),
        ("DROP TABLE states", "store"),
        ("ALTER TABLE uses RENAME count TO cuont", "store"),
        ("DROP INDEX states_pinned", "store"),
    ],
)
def test_derived_data_that_disagrees_is_found_and_rebuilt(memory, sql, name):
    note(memory, "queue is FIFO")
    tamper(memory, sql)
    found = problem(memory)
    assert (found.name, "doctor --fix" in found.remedy) == (name, True)
    assert levels(memory, fix=True)[found.name] == "fixed"
    assert (set(levels(memory).values()), texts(memory)) == ({"ok"}, ["queue is FIFO"])


def test_newer_format_is_reported_and_fix_leaves_it_untouched(memory):
    note(memory, "from the future")
    tamper(memory, "PRAGMA user_version = 99")
    before = Path(memory.project.database).read_bytes()
    assert "Upgrade Backstory" in problem(memory, fix=True).message
    assert Path(memory.project.database).read_bytes() == before


def test_locked_store_is_reported_and_is_not_taken_for_damage(memory, monkeypatch):
    monkeypatch.setattr(doctor, "PATIENCE", 0.05)
    note(memory, "kept")
    with write_lock(memory.project.database, 0):
        assert "locked" in problem(memory, fix=True).remedy
    with closing(sqlite3.connect(memory.project.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "locked" in problem(memory, fix=True).remedy
    assert "damaged" not in os.listdir(memory.project.folder)


def test_store_that_cannot_be_opened_is_a_finding(memory):
    note(memory, "kept")
    memory.close()
    os.remove(memory.project.database)
    os.mkdir(memory.project.database)
    assert problem(memory, fix=True).name == "store"


def test_hook_failures_are_a_problem_for_a_day_or_until_cleared(memory, clock, home):
    note(memory, "kept")
    for _ in range(3):
        failures.log(str(home), memory.project.folder, "stop", OSError("no route"))
    clock.now = times.now()
    assert "3. Last" in problem(memory).message and "no route" in problem(memory).message
    clock.advance(2)
    assert levels(memory)["hooks"] == "warning"
    assert (levels(memory, fix=True)["hooks"], levels(memory)["hooks"]) == ("fixed", "ok")
    assert stats.gather(memory.ws).hook_failures == 3


def test_bad_shared_file_is_named(memory, project):
    note(memory, "for the team", share=True)
    (file,) = (project / ".backstory").rglob("for-the-team*.md")
    file.write_bytes(b"---\nkind: [\n")
    assert file.name in problem(memory).message


def test_chosen_embedder_that_fails_is_a_problem(memory, monkeypatch):
    monkeypatch.setenv("BACKSTORY_EMBEDDER", "ollama")
    monkeypatch.setenv("OLLAMA_HOST", "ftp://not-an-address")
    assert "OLLAMA_HOST" in problem(memory).message


def test_payloads_that_hooks_could_not_use_are_shown(backstory):
    backstory("note", "kept")
    for stdin in ("", "[]"):
        backstory("hook", "stop", stdin=stdin)
    assert "no usable payload: 2." in backstory("doctor")
    assert "Hook payloads skipped: 2 unusable" in backstory("stats")


def test_fresh_clone_is_pointed_to_the_memory_it_left_behind(memory, open_memory, project):
    note(memory, "kept")
    memory.close()
    namesake = open_memory(make_repository(project.parent / "elsewhere" / project.name))

    def remedy():
        return next(check.remedy for check in doctor.examine(namesake.ws) if check.name == "store")

    assert remedy() is None
    project.rename(project.with_name("gone"))
    assert f"projects link {os.path.basename(memory.project.folder)}" in remedy()


def test_doctor_says_why_old_journal_entries_still_wait(memory):
    note(memory, "kept")
    folder = memory.project.folder
    entry = journal.add(folder, "a", "s1", journal.NOTES, {"notes": []})

    def found():
        return [check for check in doctor.examine(memory.ws) if check.name == "journal"]

    with journal.working(folder, 0):
        os.utime(entry.path, ns=(memory.ws.now() * 1000,) * 2)
        assert found() == []
        os.utime(entry.path, ns=((memory.ws.now() - times.DAY) * 1000,) * 2)
        [check] = found()
    assert "wait to be stored: 1, " in check.message
    assert "Another process is holding the store." in check.message
    memory.close()
    assert found() == []


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM search WHERE rowid = 3",
        "DELETE FROM states WHERE seq = 3",
        "UPDATE search SET body = 'other' WHERE rowid = 3",
        "UPDATE states SET valid_to = 1 WHERE seq = 12",
    ],
)
def test_with_a_sample_it_says_so_and_still_finds_what_is_missing(memory, monkeypatch, damage):
    monkeypatch.setattr(doctor, "_SAMPLE", 1)
    for number in range(12):
        note(memory, f"Van {number} leaves at {number + 3}.")
    (index,) = (check for check in doctor.examine(memory.ws) if check.name == "index")
    assert "a sample of 2 records" in index.message
    tamper(memory, damage)
    assert problem(memory).name == "index"
    assert levels(memory, fix=True)["index"] == "fixed"


def test_fixing_compares_every_record_of_a_large_store(memory, monkeypatch):
    monkeypatch.setattr(doctor, "_SAMPLE", 1)
    for number in range(12):
        note(memory, f"Van {number} leaves at {number + 3}.")
    tamper(memory, "UPDATE states SET valid_to = 1 WHERE seq = 3")
    assert levels(memory, fix=True)["index"] == "fixed"
