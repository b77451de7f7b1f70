"""`review` in a real pseudo-terminal."""

import os
import select
import subprocess
import sys
from contextlib import contextmanager

import pytest

from core.health.review import pending
from core.learn.capture import Capture
from core.model.drafts import Draft
from core.model.records import Actor, Origin
from tests.scratch import LAUNCH

termios = pytest.importorskip("termios")

RULES = (
    "From now on, always store prices as integer cents.",
    "Never deploy the warehouse service on a Friday.",
    "Always write commit messages in English.",
)


@contextmanager
def terminal(project, *arguments):
    """Gives a function that types, and returns what appears up to the next prompt or the end."""
    ours, theirs = os.openpty()
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    child = subprocess.Popen([*LAUNCH, "review", *arguments], cwd=project, **streams)

    def press(keys="", until=" > "):
        os.write(ours, keys.encode())
        seen = b""
        while until.encode() not in seen:
            assert select.select([ours], [], [], 30)[0], seen
            seen += os.read(ours, 4096)
        return seen.decode()

    try:
        yield press
        assert child.wait(30) == 0
        assert termios.tcgetattr(theirs)[3] & termios.ECHO
    finally:
        child.kill()
        child.wait()
        os.close(ours)
        os.close(theirs)


@pytest.fixture
def memory(open_memory, project):
    return open_memory(project)


@pytest.fixture
def taught(open_memory, project):
    for rule in RULES:
        Capture(open_memory(project, Actor(Origin.HOOK, "claude", "s1")).ws).prompt(rule)


def test_single_keys_accept_reject_and_skip_and_other_keys_do_nothing(taught, memory, project):
    with terminal(project) as press:
        assert "1 of 3" in (first := press()) and RULES[2] in first
        assert "2 of 3" not in press("x") + press("\x1b[a")
        assert "Accepted" in press("a")
        assert "backstory restore" in press("r")
        press("s", until="2 decided, 1 still waiting")
    assert [entry.record.text for entry in memory.entries()] == [RULES[2]]
    assert [entry.record.text for entry in pending(memory.ws).proposals] == [RULES[0]]


def test_edit_then_quit_keeps_the_edit(taught, memory, project, monkeypatch):
    code = "import sys; open(sys.argv[1], 'w').write('Commit in English.')"
    monkeypatch.setenv("VISUAL", f'{sys.executable} -c "{code}"')
    with terminal(project) as press:
        press()
        press("e")
        press("q", until="1 decided, 2 still waiting")
    assert [entry.record.text for entry in memory.entries()] == ["Commit in English."]


def test_duplicates_and_stale_memories_are_settled_too(memory, project):
    (project / "cart.py").write_text("def total():\n    return 1\n", encoding="utf-8")
    memory.write(Draft("Totals round down", anchors=("cart.py::total",)))
    (project / "cart.py").write_text("def total():\n    return 2 + 20\n", encoding="utf-8")
    memory.write(Draft("The API timeout is 30 seconds"))
    memory.write(Draft("The API timeout is 60 seconds"))
    with terminal(project) as press:
        assert "may repeat" in press()
        assert "cart.py::total changed" in press("2")
        press("c", until="0 still waiting")
    texts = {entry.record.text for entry in memory.entries()}
    assert texts == {"Totals round down", "The API timeout is 60 seconds"}


@pytest.mark.parametrize("option", ["--list", "--json"])
def test_list_and_json_ask_nothing_at_a_terminal(taught, project, option):
    with terminal(project, option) as press:
        press(until=RULES[0])


def test_suggested_guard_takes_one_key_and_outlives_an_edit(memory, project, backstory):
    memory.write(Draft("Never run `npm install` here; we use pnpm.", key="pnpm"))
    with terminal(project) as press:
        assert "npm install" in press()
        press("g", until="1 decided")
    backstory("edit", "pnpm", "--text", "This project uses pnpm.")
    assert "1 guarded" in backstory("status")
    command = {"tool_name": "Bash", "tool_input": {"command": "npm install left-pad"}}
    backstory.hook("before-command", hook_event_name="PreToolUse", **command)
    [refusal] = backstory.json("log")["results"]
    assert refusal["refused"] and "This project uses pnpm." in refusal["text"]
    assert "1 attempt refused" in backstory("status")
