"""What becomes of all that release ec36c27 learned, however it arrives."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from core.health.review import pending
from core.learn.reflection import requests
from core.recall.search.answers import Query
from tests.core.upkeep.steps import texts
from tests.release import make_upgrade_fixture as then
from tests.release.releases import FIRST, SECOND, install

_PUSHED_NO_MORE = (*then.GUESSES, then.PLAN, "cat -A", then.CROSSED, "That goes for")


def _as_it_is(stores, backstory):
    pass


def _damaged(stores, backstory):
    for store in stores:
        with store.open("r+b") as file:
            file.write(b"\xa5" * 100)
    assert backstory("doctor", "--fix").count("Nothing is missing.") == len(stores)


def _only_a_backup(stores, backstory):
    for store in stores:
        (backups := store.with_name("backups")).mkdir()
        shutil.copy(store, backups / "1700000000000000-auto.db")
        store.write_bytes(b"")
    backstory("doctor", "--fix")


def _damaged_after_a_backup(stores, backstory):
    """The backup is from before a model read anything."""
    for store in stores:
        (backups := store.with_name("backups")).mkdir()
        with closing(sqlite3.connect(shutil.copy(store, backups / "1-auto.db"))) as db, db:
            db.execute("DELETE FROM reflections")
    _damaged(stores, backstory)


def _deleted_and_brought_back(stores, backstory):
    (backups := stores[0].with_name("backups")).mkdir()
    shutil.move(stores[0], backups / "1700000000000000-auto.db")
    backstory.hook("prompt", "new", prompt="Add a wish list to the shop.")
    backstory.hook("session-end", "new")
    backstory("doctor", "--fix")
    assert "Add a wish list" in backstory("reflect", "--dry-run")


ARRIVALS = (_as_it_is, _damaged, _only_a_backup, _damaged_after_a_backup, _deleted_and_brought_back)


def _assert_lessons_are_given(backstory):
    digest = backstory.hook("session-start", "later", source="startup")
    assert then.RULE in digest and then.WISH in digest
    assert [guess for guess in _PUSHED_NO_MORE if guess in digest] == []

    def fail(command, error):
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        return backstory.hook("after-command", "failing", error=error, **call)

    given = fail("python setup.py", then.NO_PYTHON)
    assert then.TRAP in given and "`python3 build.py` worked" not in given
    assert "`git show` worked" in fail("git show --no-stat HEAD", then.ACCEPTED)
    assert fail("cat -A b", "cat: illegal option") == ""
    return digest


@pytest.mark.parametrize("arrive", ARRIVALS)
def test_readings_and_plain_rules_are_given_and_unread_sessions_wait(
    backstory, home, memory, arrive
):
    arrive(install(SECOND, home), backstory)
    waiting = "".join(request["prompt"] for request in requests.waiting(memory.ws))
    assert then.UNREAD in waiting and "take it out" not in waiting
    digest = _assert_lessons_are_given(backstory)
    assert all(rule in digest for rule in then.PERSONAL)


def test_an_export_brings_the_same_lessons(backstory):
    backstory("import", SECOND / "export.jsonl")
    _assert_lessons_are_given(backstory)


def test_guesses_are_found_by_search_and_by_no_prompt(backstory, home, memory):
    install(SECOND, home)
    for guess in (*then.GUESSES, then.PLAN, then.CROSSED):
        hits = memory.search(Query(guess, mode="keyword")).hits
        (found,) = (hit.entry for hit in hits if hit.entry.record.text == guess and hit.entry.score)
        assert found.short_id not in backstory.hook("prompt", guess, prompt=f"Why: {guess[:-1]}?")


def test_an_old_guess_that_is_accepted_is_given(backstory, home, memory):
    install(SECOND, home)
    (guess,) = (e for e in pending(memory.ws).proposals if e.record.text == then.PLAN)
    backstory("accept", guess.id)
    assert then.PLAN in backstory.hook("session-start", "later", source="startup")


@pytest.mark.parametrize("arrive", [_damaged, _only_a_backup])
def test_a_store_of_the_first_release_is_repaired(backstory, home, memory, arrive):
    arrive(install(FIRST, home), backstory)
    assert "Orders live in SQLite." in texts(memory)
    assert then.RULE in backstory.hook("session-start", "later", source="startup")
    assert "Add a cart." in requests.waiting(memory.ws)[0]["prompt"]
