import json

import pytest

from core.model.drafts import Draft


@pytest.fixture
def backstory(in_process):
    return in_process


def test_doctor_exits_by_whether_something_is_wrong(backstory, home):
    assert backstory.json("doctor")["ok"] and not home.exists()
    done = backstory.run("doctor", "--json", env={"BACKSTORY_BUDGET": "lots"})
    (found,) = (check for check in json.loads(done.stdout)["checks"] if check["level"] == "problem")
    assert (done.returncode, done.stderr) == (1, "backstory: 1 problem found: settings.\n")
    assert "BACKSTORY_BUDGET" in found["message"] and found["remedy"]


def test_backup_needs_a_store_and_never_overwrites(backstory, memory, tmp_path):
    assert "no memory yet" in backstory.error("backup")
    memory.write(Draft("kept"))
    assert [backstory.json("backup")] == backstory.json("backup", "--list")["results"]
    assert backstory.json("backup", tmp_path / "copy.db")["bytes"] > 0
    assert "already exists" in backstory.error("backup", tmp_path / "copy.db")


def test_config_says_where_a_value_comes_from_and_when_it_is_overridden(backstory):
    done = backstory.run("config", "set", "budget", "900", env={"BACKSTORY_BUDGET": "70"})
    assert "environment layer overrides it: budget = 70" in done.stderr
    assert backstory("config", "get", "budget") == "900\n"
    assert backstory.json("config")["sources"]["budget"] == "private"
    assert "config set NAME VALUE" in backstory.error("config", "set", "budget")


def test_projects_and_stats_describe_this_store(backstory, memory, project):
    memory.write(Draft("kept"))
    (store,) = backstory.json("projects")["results"]
    assert (store["root"], store["is_this"]) == (str(project), True)
    assert "Current: 1 note" in backstory("stats")


def test_stats_sets_the_digest_against_the_raw_history_and_admits_a_loss(backstory):
    backstory("note", "Orders live in SQLite.")
    digest = backstory.json("context")
    assert backstory.json("stats")["digest"] == {n: digest[n] for n in ("tokens", "raw_tokens")}
    assert "which is a loss" in backstory("stats")
