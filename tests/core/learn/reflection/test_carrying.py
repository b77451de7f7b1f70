"""The command that a host's carrier starts, with the test in the carrier's place."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import pytest

from core.health import configuring, doctor
from core.learn.reflection import readers, running
from tests.core.learn.reflection.steps import IMPLIED, LESSON, proposed
from tests.scratch import LAUNCH

USAGE = {"input_tokens": 900, "cache_read_input_tokens": 100, "output_tokens": 20}
NOTHING = {"isAnswered": True, "text": '{"lessons": []}', "usage": USAGE}
LEARNED = {**NOTHING, "text": json.dumps({"lessons": [LESSON]})}


def failing(status):
    return {"isAnswered": False, "reason": "api-error", "status": status, "error": "overloaded"}


class Host:
    """Stands where a session's mod does. `results` are given in turn, and the last stays."""

    def __init__(self, *results):
        self.results, self.asked = list(results) or [NOTHING], []

    def write(self, line):
        if line.strip():
            self.asked.append((said := json.loads(line))["request"])
            result = self.results.pop(0) if self.results[1:] else self.results[0]
            Path(said["resultFile"]).write_text(json.dumps(result) + "\n", encoding="utf-8")

    def flush(self):
        pass

    @property
    def prompts(self):
        return [request["prompt"].partition("Conversation:")[2] for request in self.asked]


@pytest.fixture
def carry(open_memory, project, clock):
    def run(*results, session="now"):
        host = Host(*results)
        running.carry_for(open_memory(project, clock=clock).ws, "claude", session, host)
        return host

    return run


@pytest.fixture
def start(project, home):
    """Starts the real command, and returns it."""
    with ExitStack() as stack:

        def popen(session):
            words = ["reflect", "--carry", "claude", "--session", session, "--home", home]
            child = subprocess.Popen([*LAUNCH, *words], cwd=project, stdout=subprocess.PIPE)
            stack.enter_context(child)
            stack.callback(child.kill)
            return child

        yield popen


def next_request(child):
    return next((json.loads(line) for line in child.stdout if line.strip()), None)


def test_the_hosts_own_sessions_are_read_once_and_the_cost_is_counted(
    talk, carry, memory, backstory
):
    talk(IMPLIED, "Taken out.")
    talk("Ugh, floats again in the totals.", session="s2", host="codex")
    (request,) = carry(LEARNED).asked
    assert IMPLIED in request["prompt"]
    assert "model" not in request
    assert carry().asked == []
    assert proposed(memory).count(LESSON["text"]) == 1
    reading = backstory.json("status")["reading"]
    assert (reading["calls"], reading["input_tokens"], reading["output_tokens"]) == (1, 1000, 20)
    assert "1 call here, 1,000 tokens in and 20 out" in backstory("status")
    assert not list(Path(memory.project.folder).glob("*.result"))


def test_a_running_session_is_read_only_by_its_own_carrier(talk, carry):
    talk("Ugh, debug prints again.", "Taken out.", session="s1", ends=False)
    assert carry(session="s2").asked == []
    assert len(carry(session="s1").asked) == 1


def test_reflect_model_names_another_model(talk, carry, memory):
    talk(IMPLIED)
    configuring.configure(memory.ws, "reflect_model", "haiku", "user")
    assert carry().asked[0]["model"] == "haiku"


@pytest.mark.parametrize(
    ("name", "value"),
    [("reflect_with", "none"), ("reflect_with", "ollama"), ("capture", "false")],
)
def test_it_does_nothing_when_it_is_off_or_another_reads(talk, carry, memory, name, value):
    talk(IMPLIED)
    configuring.configure(memory.ws, name, value, "user")
    assert carry().asked == []
    assert not readers.is_carried(memory.ws, "now")


def test_the_environment_can_turn_it_off(talk, carry, monkeypatch):
    talk(IMPLIED)
    monkeypatch.setenv("BACKSTORY_REFLECT_WITH", "none")
    assert carry().asked == []


def test_a_project_without_a_store_gets_none(carry, home):
    assert carry().asked == []
    assert not list(home.glob("proj_*"))


def test_a_backlog_is_read_latest_first_and_leaves_half_of_the_days_calls(
    talk, carry, memory, clock
):
    configuring.configure(memory.ws, "reflect_calls", "14", "user")
    for number in range(10):
        talk(f"{IMPLIED} It was in m{number}.", session=f"s{number}")
    first = carry()
    assert (len(first.asked), "m9" in first.prompts[0]) == (running.PAST_A_RUN, True)
    assert [len(carry().asked) for _ in range(2)] == [2, 0]
    talk(f"{IMPLIED} It was in the cart.", session="now")
    assert ["cart" in prompt for prompt in carry(session="next").prompts] == [True]
    clock.advance(1)
    assert len(carry().asked) == 3


def test_a_failure_ends_the_run_shows_in_doctor_and_is_tried_again_later(
    talk, carry, memory, clock, backstory
):
    backstory("init")
    talk(IMPLIED)
    assert len(carry(failing(529)).asked) == 1
    assert carry().asked == []
    assert any("HTTP 529" in check.message for check in doctor.examine(memory.ws))
    clock.advance(0.01)
    assert len(carry(LEARNED).asked) == 1
    assert LESSON["text"] in proposed(memory)


def test_a_call_that_the_host_gave_up_is_asked_again_at_once(talk, carry):
    talk(IMPLIED)
    assert len(carry({"isAnswered": False, "reason": "aborted"}).asked) == 1
    assert len(carry().asked) == 1


def test_a_gateway_that_takes_no_schema_is_asked_without_one(talk, carry, memory):
    talk(IMPLIED)
    assert ["schema" in request for request in carry(failing(400), LEARNED).asked] == [True, False]
    assert LESSON["text"] in proposed(memory)


@pytest.mark.parametrize("ending", ["is killed", "loses its host"])
def test_a_request_is_asked_once_at_a_time_and_again_as_soon_as_it_is_cut_off(
    backstory, start, ending
):
    backstory.hook("prompt", prompt=IMPLIED)
    backstory.hook("session-end")
    first = start("a")
    asked = next_request(first)
    waiting = [start("b"), start("b")]
    first.kill() if ending == "is killed" else first.stdout.close()

    def answer(child):
        if said := next_request(child):
            Path(said["resultFile"]).write_text(json.dumps(LEARNED) + "\n", encoding="utf-8")
            assert next_request(child) is None
        return said

    with ThreadPoolExecutor() as pool:
        (again,) = filter(None, pool.map(answer, waiting))
    assert again["request"] == asked["request"]
    assert LESSON["text"] in backstory("review")


def test_short_sessions_that_keep_cutting_a_request_off_never_lose_it(
    talk, open_memory, project, carry, clock
):
    class Leaving(Host):
        def write(self, line):
            if self.asked:
                raise BrokenPipeError
            self.asked += line.split()[:1]

    talk(IMPLIED)
    hosts = [Leaving() for _ in range(running.MOST_TRIES + 2)]
    for host in hosts:
        running.carry_for(open_memory(project, clock=clock).ws, "claude", "now", host)
    assert sum(len(host.asked) for host in hosts) == running.MOST_TRIES
    clock.advance(0.01)
    assert len(carry(failing(500)).asked) == 1
    clock.advance(0.01)
    assert len(carry().asked) == 1
