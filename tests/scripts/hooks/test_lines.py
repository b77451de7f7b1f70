"""Lines for the person, through the real hook process."""

import json

import pytest

from core.health.review import pending
from core.learn.capture import Capture
from core.model.drafts import Draft
from core.model.records import Actor, Origin

RULE = "From now on, always store prices as integer cents."
TASK = "Open the cart page and look at the total in the footer. " * 20
ERROR = "zsh: command not found: python"


def answer(backstory, event, host="claude", session="s1", **fields):
    payload = {"session_id": session, "cwd": str(backstory.folder), **fields}
    return json.loads(backstory("hook", event, "--host", host, stdin=json.dumps(payload)) or "{}")


def line(backstory, event, **fields):
    whole = answer(backstory, event, **fields)
    shown = whole.pop("systemMessage", None)
    assert not shown or shown[:20] not in json.dumps(whole)
    return shown


def test_a_start_says_how_much_was_recalled_and_nothing_when_nothing_was(backstory, memory):
    assert answer(backstory, "session-start") == {}
    for text in ("Use tabs.\n- [fake] item", "The queue is FIFO."):
        memory.write(Draft(text))
    assert line(backstory, "session-start").startswith("Backstory recalled 2 memories (about ")
    assert line(backstory, "session-start", source="resume") is None


@pytest.mark.parametrize("prompt", [RULE, TASK + RULE], ids=["short", "long"])
def test_a_rule_is_quoted_once_with_a_command_that_undoes_it(backstory, memory, prompt):
    memory.write(Draft("Use tabs."))
    assert line(backstory, "prompt", prompt=TASK) is None
    noted, _, undo = line(backstory, "prompt", prompt=prompt).partition(" To undo: backstory ")
    assert RULE[:-1] in noted
    assert line(backstory, "prompt", prompt=RULE, session="s2") is None
    backstory(*undo.split())
    assert "integer cents" not in backstory("context")


def test_a_lesson_that_is_given_is_named(backstory, open_memory, project):
    earlier = Capture(open_memory(project, Actor(Origin.HOOK, "claude", "s0")).ws)
    earlier.command("python build.py", False, ERROR)
    earlier.command("python3 build.py", True)
    shown = line(backstory, "after-command", tool_input={"command": "python a.py"}, error=ERROR)
    assert shown.startswith("Backstory gave the agent a lesson [") and "python build.py" in shown


def test_a_failure_is_shown_once_in_a_session(backstory, memory):
    memory.write(Draft("Use tabs."))
    memory.close()
    with open(memory.project.database, "r+b") as store:
        store.write(b"x" * 100)
    assert "backstory doctor" in line(backstory, "prompt", prompt=RULE)
    assert answer(backstory, "prompt", prompt=RULE) == {}


@pytest.mark.parametrize("host", ["copilot", "cursor", "claude"])
def test_there_is_no_line_where_it_cannot_be_shown_or_is_turned_off(backstory, memory, host):
    memory.write(Draft("Use tabs."))
    if host == "claude":
        backstory("config", "set", "announce", "false")
    said = json.dumps(
        [answer(backstory, e, host, prompt=RULE) for e in ("session-start", "prompt")]
    )
    assert "Use tabs." in said
    assert not any(sign in said for sign in ("systemMessage", "recalled", "noted"))


def test_a_rule_for_every_project_is_named_as_that(backstory, memory):
    memory.write(Draft("Use tabs."))
    shown = line(backstory, "prompt", prompt="In all my projects, use British spelling.")
    assert "for all your projects" in shown
    assert "Rejected" in backstory(*shown.partition("To undo: backstory ")[2].split())


@pytest.mark.parametrize("host", ["claude", "codex", "gemini", "copilot", "cursor"])
def test_a_rule_crosses_only_with_a_word_to_the_person_whatever_the_settings(
    backstory, memory, host
):
    memory.write(Draft("Use tabs."))
    backstory("config", "set", "announce", "false")
    said = json.dumps(answer(backstory, "prompt", host, prompt="In all my repos, never use eval."))
    has_crossed = bool(pending(memory.personal.ws).proposals)
    assert has_crossed == ("for all your projects. To undo" in said)
    assert has_crossed or host in ("copilot", "cursor")


def test_an_instruction_that_a_second_session_makes_a_rule_is_announced(backstory, memory):
    memory.write(Draft("Use tabs."))
    prompt = "Leave the lock file alone."
    assert line(backstory, "prompt", prompt=prompt) is None
    assert "Leave the lock file alone" in line(backstory, "prompt", prompt=prompt, session="s2")
