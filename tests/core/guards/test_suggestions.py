import shlex

import pytest

from core.guards import decisions
from core.health.review import pending
from core.learn.capture import Capture
from core.model.drafts import Draft
from core.model.guards import Guard
from core.model.records import Actor, Origin

MISSING = "zsh: command not found: python"
REFUSED = "fatal: authentication failed for the registry"


@pytest.fixture
def session(open_memory, project):
    return lambda name: Capture(open_memory(project, Actor(Origin.HOOK, "claude", name)).ws)


@pytest.fixture
def memory(open_memory, project):
    return open_memory(project)


def take(backstory):
    (suggestion,) = backstory.json("review")["suggested_guards"]
    assert suggestion["command"] in backstory("review")
    backstory(*shlex.split(suggestion["command"])[1:])
    assert backstory.json("review")["suggested_guards"] == []
    (guarded,) = backstory.json("guard")["results"]
    return guarded["text"], [guard["pattern"] for guard in guarded["guards"]]


def test_a_rule_that_was_only_said_is_accepted_and_guarded_by_one_command(session, backstory):
    session("s1").prompt(rule := "Never run `npm install` in this repo.")
    assert take(backstory) == (rule, ["npm install*"])


def test_a_lesson_met_in_two_sessions_is_guarded_in_a_way_that_spares_its_cure(
    session, memory, backstory
):
    for name in ("s1", "s2"):
        assert pending(memory.ws).guards == ()
        session(name).command("cd tools && python build.py", False, MISSING)
        session(name).command("cd tools && python3 build.py", True)
    text, patterns = take(backstory)
    assert "python3 build.py` worked" in text and patterns == ["python build.py*"]


def test_a_failure_that_was_never_cured_becomes_a_note_with_a_guard(session, backstory):
    for name in ("s1", "s2"):
        session(name).command("make publish", False, REFUSED)
    text, patterns = take(backstory)
    assert "`make publish`" in text and REFUSED in text and patterns == ["make publish*"]


def test_a_suggestion_is_taken_with_or_without_a_record(session, memory):
    for name in ("s1", "s2"):
        session(name).command("make publish", False, REFUSED)
    memory.write(Draft("Never run `terraform apply`."))
    taken = [decisions.take(memory.ws, each).entry.guards for each in pending(memory.ws).guards]
    assert taken == [(Guard("make publish*"),), (Guard("terraform apply*"),)]


def test_a_command_that_has_worked_since_is_not_suggested(session, memory, backstory):
    for name in ("s1", "s2"):
        session(name).command("make publish", False, REFUSED)
    call = {"tool_input": {"command": "make publish"}, "tool_response": {"stdout": "ok"}}
    backstory.hook("after-command", "s3", **call)
    assert pending(memory.ws).guards == ()


def test_failing_tests_and_differing_errors_suggest_nothing(session, memory):
    for name, error in (("s1", REFUSED), ("s2", "error: no such file: dist")):
        session(name).command("pytest", False, "E   AssertionError: assert 1 == 2")
        session(name).command("make publish", False, error)
    assert pending(memory.ws).guards == ()


def test_a_suggestion_goes_when_it_is_declined_or_guarded_elsewhere(memory):
    declined = memory.write(Draft("Never run `terraform apply`.")).entry.id
    memory.write(Draft("Don't use `npm ci`."))
    assert len(pending(memory.ws).guards) == 2
    decisions.remove(memory.ws, declined, ["terraform apply*"])
    memory.write(Draft("We use pnpm.", guards=(Guard("npm *"),)))
    assert pending(memory.ws).guards == ()


@pytest.mark.parametrize(
    "rule",
    [
        "Don't stop docker compose.",
        "Never use rm on the uploads folder.",
        "Do not run `git push` without asking me.",
        "Never use npm or yarn for the mobile app.",
    ],
)
def test_no_guard_is_suggested_that_is_wider_than_its_rule(memory, rule):
    memory.write(Draft(rule))
    assert pending(memory.ws).guards == ()


def test_a_suggestion_with_no_record_can_be_declined_for_good(session, backstory):
    for name in ("s1", "s2"):
        session(name).command("make publish", False, REFUSED)
    declining = backstory("review").partition("for good: backstory ")[2].split("\n")[0]
    backstory(*shlex.split(declining))
    session("s3").command("make publish", False, REFUSED)
    assert backstory.json("review")["suggested_guards"] == []
