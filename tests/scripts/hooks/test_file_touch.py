"""Recall on touch, through the real hook command."""

import json
import subprocess
import sys

import pytest

from core.model.drafts import Draft
from core.model.records import Action

TOTAL = "def total(items):\n    return sum(item.price for item in items)\n"
GOTCHA = "Prices are in cents"


@pytest.fixture
def noted(project, open_memory):
    (project / "cart.py").write_text(TOTAL + "\nLIMIT = 3\n", encoding="utf-8")
    (project / "other.py").write_text("OTHER = 1\n", encoding="utf-8")
    memory = open_memory(project)
    return memory, memory.write(Draft(GOTCHA, anchors=("cart.py::total",))).entry


@pytest.fixture
def touch(backstory, project):
    def run(name, **payload):
        tool_input = {"file_path": str(project / name)}
        return backstory.hook("file-touch", tool_name="Read", tool_input=tool_input, **payload)

    return run


def test_a_files_memories_are_given_once_to_each_context(noted, touch):
    assert touch("other.py") == ""
    assert GOTCHA in touch("cart.py")
    assert touch("cart.py") == ""
    assert GOTCHA in touch("cart.py", agent_id="a1")
    assert GOTCHA in touch("cart.py", session="s2")


def test_a_memory_comes_with_what_changed_in_its_code(noted, touch, project):
    (project / "cart.py").write_text(TOTAL.replace("sum", "max"), encoding="utf-8")
    assert "stale: cart.py::total changed" in touch("cart.py")


def test_a_memory_appears_in_the_file_that_its_code_was_renamed_to(noted, touch, project):
    assert touch("other.py") == ""
    (project / "cart.py").rename(project / "basket.py")
    assert GOTCHA in touch("basket.py")


def test_a_memory_follows_code_that_is_cut_and_later_pasted(noted, touch, project):
    (project / "cart.py").write_text("LIMIT = 3\n", encoding="utf-8")
    assert "is gone" in touch("cart.py")
    (project / "other.py").write_text(TOTAL, encoding="utf-8")
    given = touch("other.py", session="s2")
    assert GOTCHA in given
    assert "stale" not in given
    assert touch("cart.py", session="s3") == ""


def test_a_memory_on_a_folder_appears_for_the_files_in_it(noted, touch, project):
    (project / "migrations").mkdir()
    noted[0].write(Draft("Never edit one that has run", anchors=("migrations",)))
    assert "Never edit" in touch("migrations/0001.sql")


def test_only_current_memories_appear_and_the_setting_turns_it_off(noted, touch):
    memory, entry = noted
    assert touch("cart.py", env={"BACKSTORY_RECALL_ON_TOUCH": "false"}) == ""
    memory.act(entry.id, Action.FORGET)
    assert touch("cart.py") == ""


def test_a_file_with_many_memories_gives_the_most_important_within_a_budget(noted, touch):
    for number in range(30):
        text = f"Rule {number}: " + "mind the rounding " * 20
        noted[0].write(Draft(text, importance=5 if number == 7 else 2, anchors=("other.py",)))
    given = touch("other.py")
    assert "Rule 7:" in given
    assert len(given) <= 4000


def test_touching_a_file_in_a_project_with_no_store_makes_none(touch, home):
    assert touch("cart.py") == ""
    assert not list(home.glob("proj_*"))


def test_a_touch_with_nothing_to_say_loads_nothing_heavy(noted, project):
    payload = {"session_id": "s", "cwd": str(project), "tool_input": {"file_path": "other.py"}}
    command = [sys.executable, "-I", "-X", "importtime", "-m", "backstory", "hook", "file-touch"]
    done = subprocess.run(command, input=json.dumps(payload), capture_output=True, encoding="utf-8")
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert done.stdout == ""
    assert "core.recall.anchored" in loaded
    assert not loaded & {"tree_sitter", "typing", "subprocess", "hashlib", "dataclasses", "pathlib"}
