"""`BACKSTORY_OFF`, through the real hook process."""

import json
import os
from pathlib import Path

import pytest

from core.hosts.events import EVENTS
from core.model.drafts import Draft
from core.model.guards import Guard
from core.project.sessions import is_off
from tests.core.learn import talk
from tests.scratch import Command
from tests.serving import listening

OFF = {"BACKSTORY_OFF": "1"}
DECISION = "Deploys go out on Tuesday."
UNHEARD = "From now on, always call the zebra ledger first."
HEARD = "From now on, always store prices as integer cents."


@pytest.fixture
def cold(project):
    return Command(project)


def transcript(project, session, *prompts, of=None):
    path = Path(os.environ["HOME"], ".claude", "projects", "shop", f"{session}.jsonl")
    place = {"cwd": str(project), "sessionId": of or session}
    return talk.append(path, *(talk.user(prompt, **place) for prompt in prompts))


def files_in(home):
    kept = (path for path in home.rglob("*") if path.is_file() and path.parent.name != "off")
    return {path: path.read_bytes() for path in kept}


def test_no_hook_says_or_stores_anything_and_no_guard_refuses(backstory, memory, project, home):
    memory.write(Draft(DECISION, guards=(Guard("deploy*", True),)))
    memory.close()
    before = files_in(home)
    payload = {
        "session_id": "s1",
        "cwd": str(project),
        "transcript_path": transcript(project, "s1", UNHEARD),
        "prompt": f"When do deploys go out? {UNHEARD}",
        "last_assistant_message": UNHEARD,
        "compact_summary": UNHEARD,
        "tool_name": "Bash",
        "tool_input": {"command": "deploy now"},
    }
    said = [backstory("hook", event, stdin=json.dumps(payload), env=OFF) for event in EVENTS]
    assert not any(said)
    assert files_in(home) == before
    assert DECISION in backstory.hook("session-start", "s2")


@pytest.mark.skipif(os.name == "nt", reason="there is no warm path")
def test_a_server_that_has_the_variable_turns_off_only_hooks_that_have_it(cold, project):
    cold("note", DECISION)
    with listening(project, env=os.environ | OFF):
        assert cold.hook("session-start", "s1", env=OFF) == ""
        assert DECISION in cold.hook("session-start", "s2")


def test_a_broken_payload_brings_no_notice(cold):
    cold("note", DECISION)
    assert cold("hook", "session-start", stdin="{", env=OFF) == ""


def test_mining_leaves_out_the_session_and_its_fork_and_says_so(cold, project):
    cold.hook("session-start", "s1", env=OFF)  # before the project has a store
    transcript(project, "s1", UNHEARD)
    transcript(project, "fork", UNHEARD, of="s1")
    transcript(project, "s2", HEARD)
    assert "Left out 2 sessions" in cold("mine", "--write")
    stored = cold("export")
    assert "integer cents" in stored and "zebra" not in stored


@pytest.mark.parametrize("later", ["s1", "fork"])
def test_going_on_without_the_variable_keeps_only_what_is_said_then(backstory, project, later):
    backstory.hook("session-start", "s1", env=OFF)
    path = transcript(project, later, UNHEARD, HEARD, of="s1")
    backstory.hook("prompt", later, prompt=HEARD, transcript_path=path)
    backstory.hook("stop", later, last_assistant_message="Done.", transcript_path=path)
    backstory.hook("post-compact", later, compact_summary=f"The user said: {UNHEARD}")
    stored = backstory("export")
    assert "integer cents" in stored and "zebra" not in stored


def test_status_and_doctor_say_that_it_is_set(cold):
    assert cold.json("status", env=OFF)["verdict"] == "off"
    assert cold("status", "--line", env=OFF) == "Backstory: off\n"
    assert "BACKSTORY_OFF is set" in cold("doctor", env=OFF)


def test_any_value_but_a_plain_no_turns_it_off():
    values = ("1", "true", "Yes", "", "0", "false", "No")
    assert [value for value in values if is_off({"BACKSTORY_OFF": value})] == ["1", "true", "Yes"]
