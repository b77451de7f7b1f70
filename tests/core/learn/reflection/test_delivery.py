"""Each of a reader's lessons comes when it is needed, once, and not otherwise."""

import json

import pytest

from core.health.review import pending
from core.lessons.due import Lessons
from core.lessons.errors import errors_in
from core.transfer import archive, sources
from tests.core.learn.reflection.steps import IMPLIED, LESSON, answer, lesson

SAID = "Ugh, you left the changelog out of the release."
RELEASE = lesson(
    "Describe each release in the changelog.",
    "left the changelog out",
    reach="topic",
    words=["release", "发布"],
    paths=["cli/*.json"],
    commands=["git tag"],
)
ERROR = "Error: listen EADDRINUSE: address already in use :::3001"


def read(agent, *lessons, **more):
    with agent.memory() as memory:
        return answer(memory, *lessons, **more)


@pytest.fixture
def taught(agent):
    agent.prompt(SAID)
    agent.end()
    (agent.lesson,) = read(agent, RELEASE).lessons
    assert RELEASE["text"] not in agent.start()
    return agent


@pytest.mark.parametrize(
    "moment",
    [
        lambda agent: agent.prompt("Time for releasing 2.0"),
        lambda agent: agent.prompt("请发布新版本"),
        lambda agent: agent.edit("cli/package.json"),
        lambda agent: agent.command("cd cli && git tag -a v2", "", failed=False),
    ],
)
def test_a_topic_lesson_comes_once_on_what_calls_it_up(taught, moment):
    assert moment(taught).count(RELEASE["text"]) == 1
    assert RELEASE["text"] not in moment(taught)


def test_a_rewritten_lesson_is_still_called_up_by_what_called_up_the_old_one(taught):
    taught.prompt("Date the entries too, sigh.")
    taught.end()
    dated = lesson("Keep dated notes.", "Date the entries", reach="topic", words=["notes"])
    (entry,) = read(taught, {**dated, "replaces": [taught.lesson.id]}).lessons
    assert {"notes", "release"} <= set(entry.record.lesson.words)


def test_a_topic_lesson_stays_away_from_other_work(taught):
    given = taught.prompt("Describe each column of the orders table.")
    given += taught.edit("src/cart.py") + taught.command("git status", "", failed=False)
    assert RELEASE["text"] not in given


def test_a_topic_lesson_earns_the_digest_by_being_needed_again_not_by_being_given(taught):
    assert RELEASE["text"] in taught.prompt("Prepare the release.")
    assert RELEASE["text"] not in taught.restart()
    taught.prompt("And the changelog?! We had this.")
    taught.end()
    read(taught, repeated=[{"id": taught.lesson.id, "quote": "And the changelog"}])
    assert RELEASE["text"] in taught.start()


def test_a_trap_comes_on_its_error_whatever_the_port_and_then_earns_the_digest(agent):
    agent.command("npm start", ERROR, failed=True)
    agent.end()
    trap = lesson("The editor's preview holds the dev port.", ERROR, "gotcha")
    read(agent, trap)
    assert trap["text"] not in agent.start() + agent.command("npm test", "1 failed", failed=True)
    given = agent.command("yarn dev", f"boot\n{ERROR.replace('3001', '4000')}", failed=True)
    assert trap["text"] in given.partition("## Observed")[2]
    assert trap["text"] in agent.restart()


def test_a_trap_comes_on_each_error_that_a_reader_has_tied_to_it_and_when_its_command_fails(agent):
    other = "fatal: could not bind the inspector: permission denied"
    agent.command("npm start", ERROR, failed=True)
    agent.end()
    trap = lesson("The sandbox holds the ports.", ERROR, "gotcha", commands=["npm start"])
    (entry,) = read(agent, trap).lessons
    agent.start()
    assert trap["text"] not in agent.command("npm start", "ready", failed=False)
    assert trap["text"] in agent.command("npm start", "it went wrong", failed=True)
    agent.command("node --inspect app.js", other, failed=True)
    agent.end()
    read(agent, repeated=[{"id": entry.id, "quote": other}])
    with agent.memory() as memory:
        signature = errors_in(other, "node")[0].signature
        assert [one.id for one in Lessons(memory.ws).on_error([signature], other)] == [entry.id]


def test_a_rule_that_is_read_after_the_next_start_comes_with_the_next_prompt_or_file(agent):
    agent.prompt(IMPLIED)
    assert LESSON["text"] not in agent.restart()
    read(agent, LESSON)
    assert LESSON["text"] in agent.edit("src/cart.py")
    assert LESSON["text"] not in agent.prompt("Rename the mailer module.")


def test_a_session_that_has_the_raw_sentence_is_not_told_it_again_in_the_readers_words(agent):
    agent.prompt("no, we use pnpm here, not npm")
    assert "we use pnpm" in agent.restart()
    read(agent, lesson("Install with pnpm.", "we use pnpm here"))
    assert "pnpm" not in agent.prompt("Rename the mailer module.")


def test_a_running_session_hears_that_a_lesson_it_holds_was_overturned(agent):
    agent.prompt(IMPLIED)
    agent.end()
    (entry,) = read(agent, LESSON).lessons
    agent.start()
    agent.prompt("Die Ausgaben dürfen jetzt bleiben.")
    assert LESSON["text"] in agent.restart()
    read(agent, retired=[{"id": entry.id, "quote": "dürfen jetzt bleiben"}])
    assert f"## No longer holds\n- [{entry.short_id}]" in agent.prompt("Rename the mailer module.")
    assert entry.short_id not in agent.prompt("Split the cart module.")


def test_reach_and_cues_survive_an_export(taught, memory):
    with taught.memory() as source:
        exported = "".join(archive.lines(source.ws))
    sources.import_path(memory.ws, "all.jsonl", data=exported.encode())
    (entry,) = pending(memory.ws).proposals
    assert entry.record.lesson == taught.lesson.record.lesson
    assert json.dumps(entry.as_json())
