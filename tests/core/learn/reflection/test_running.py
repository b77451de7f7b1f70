import json
import os
import sys
import time

import pytest

from core.health import configuring, doctor
from core.learn.reflection import requests, running
from core.model.errors import BadInput, StoreBusy
from core.project.files import locked
from tests.core.learn.reflection.steps import IMPLIED, LESSON, digest, proposed


def problems(memory):
    return [c.message for c in doctor.examine(memory.ws) if c.name == "reflect" and c.level != "ok"]


def until(condition):
    give_up = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.05)


@pytest.mark.parametrize("route", ["/v1/chat/completions", "/api/chat"])
def test_the_model_gets_the_very_request_that_a_dry_run_shows(talk, memory, model, route):
    talk(IMPLIED, "Taken out.")
    if route == "/api/chat":
        for name, value in {
            "reflect_with": "ollama",
            "reflect_model": "",
            "llm_model": "tiny",
        }.items():
            configuring.configure(memory.ws, name, value, "user")
    (request,) = requests.waiting(memory.ws)
    model.says = f"Here you are:\n```json\n{json.dumps({'lessons': [LESSON]})}\n```"
    running.run(memory.ws)
    running.run(memory.ws)
    (asked,) = model.asked
    assert (asked["path"], asked["model"], asked["key"]) == (route, "tiny", None)
    assert [each["content"] for each in asked["messages"]] == [request["system"], request["prompt"]]
    assert LESSON["text"] in digest(memory)


@pytest.mark.parametrize(
    ("status", "says", "shown"),
    [
        (200, "Sure!", "form"),
        (200, {"lessons": 3}, "form"),
        (429, "", "rate limit"),
        (200, None, "1 s"),
    ],
)
def test_a_failure_loses_nothing_shows_in_doctor_and_is_retried_later(
    talk, memory, model, clock, status, says, shown
):
    talk(IMPLIED, "Taken out.")
    model.status, model.says = status, says
    if says is None:
        configuring.configure(memory.ws, "reflect_seconds", "1", "user")
        model.may_answer.clear()
    running.run_by_itself(memory.ws)
    running.run_by_itself(memory.ws)
    assert len(model.asked) == 1
    assert shown in problems(memory)[0]
    clock.advance(0.01)
    configuring.configure(memory.ws, "reflect_seconds", None, "user")
    model.status, model.says, model.is_closing = 200, {"lessons": [LESSON]}, says is None
    model.may_answer.set()
    time.sleep(0.1 if says is None else 0)
    model.is_closing = False
    running.run_by_itself(memory.ws)
    assert (proposed(memory), problems(memory)) == ([LESSON["text"]], [])


def test_retries_stop_at_a_limit_and_a_person_can_still_ask(talk, memory, model, clock):
    talk(IMPLIED)
    model.status = 500
    for _ in range(running.MOST_TRIES + 2):
        running.run_by_itself(memory.ws)
        clock.advance(9)
    assert len(model.asked) == running.MOST_TRIES
    assert "1 are no longer retried" in problems(memory)[0]
    model.status = 200
    assert running.run(memory.ws).answered == 1


@pytest.mark.parametrize(("status", "calls"), [(429, 1), (200, 3)])
def test_a_refusal_ends_the_run_but_a_bad_answer_does_not(talk, memory, model, status, calls):
    for number in range(3):
        talk(f"Rename module m{number}.", session=f"s{number}")
    model.status, model.says = status, "Sure!"
    assert running.run(memory.ws).waiting == 3
    assert len(model.asked) == calls


def test_calls_a_day_and_the_time_of_a_run_are_capped(talk, memory, model, clock, monkeypatch):
    for number in range(5):
        talk(f"Rename module m{number}.", session=f"s{number}")
    configuring.configure(memory.ws, "reflect_calls", "2", "user")
    assert [running.run(memory.ws).waiting for _ in range(2)] == [3, 3]
    assert "m4" in model.asked[0]["messages"][1]["content"]
    clock.advance(1)
    monkeypatch.setattr(running, "RUN_SECONDS", 60)
    assert running.run(memory.ws).waiting == 2


def test_it_never_runs_twice_at_once(talk, memory, open_memory, project, model):
    talk(IMPLIED)
    memory = open_memory(project)
    with locked(os.path.join(memory.project.folder, "reflection.lock"), 0):
        running.run_by_itself(memory.ws)
        with pytest.raises(StoreBusy, match="Another reflection"):
            running.run(memory.ws)
    assert model.asked == []


def test_the_key_is_sent_and_stored_nowhere(talk, memory, model, home, monkeypatch):
    monkeypatch.setenv("BACKSTORY_REFLECT_KEY", "heron-walnut")
    talk(IMPLIED)
    model.status = 401
    assert "BACKSTORY_REFLECT_KEY" in running.run(memory.ws).problems[0]
    assert model.asked[0]["key"] == "Bearer heron-walnut"
    assert not [f for f in home.rglob("*") if f.is_file() and b"walnut" in f.read_bytes()]


def test_a_missing_client_shows_in_doctor_and_spends_nothing(talk, memory, monkeypatch, tmp_path):
    talk(IMPLIED)
    configuring.configure(memory.ws, "reflect_with", "codex", "user")
    monkeypatch.setenv("PATH", str(tmp_path))
    assert running.run(memory.ws).waiting == 1
    assert problems(memory) == ["codex is not on PATH. Install it, or change reflect_with."]
    assert running.calls_today(memory.ws) == 0


def test_a_client_in_the_repository_is_not_taken_for_the_persons(
    talk, memory, project, monkeypatch
):
    talk(IMPLIED)
    configuring.configure(memory.ws, "reflect_with", "codex", "user")
    for name in ("codex", "codex.cmd"):
        (project / name).touch(0o755)
    monkeypatch.chdir(project)
    monkeypatch.setenv("PATH", os.curdir)
    assert "codex is not on PATH" in running.run(memory.ws).problems[0]


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
def test_a_client_that_hangs_is_ended_with_its_children(talk, memory, monkeypatch, tmp_path):
    client = tmp_path / "bin" / "claude"
    client.parent.mkdir()
    client.write_text(f"#!/bin/sh\n(sleep 2; touch '{tmp_path}/alive') &\nwait\n", encoding="utf-8")
    client.chmod(0o700)
    monkeypatch.setenv("PATH", f"{client.parent}:/usr/bin:/bin")
    talk(IMPLIED)
    configuring.configure(memory.ws, "reflect_with", "claude", "user")
    configuring.configure(memory.ws, "reflect_seconds", "1", "user")
    assert "did not answer within 1 s" in running.run(memory.ws).problems[0]
    time.sleep(1.5)
    assert not (tmp_path / "alive").exists()


def test_neither_a_committed_file_nor_the_environment_can_turn_it_on(
    talk, open_memory, project, monkeypatch
):
    talk(IMPLIED)
    (project / ".backstory").mkdir()
    settings = 'reflect_with = "claude"\nreflect_calls = 999\n'
    (project / ".backstory" / "config.toml").write_text(settings, encoding="utf-8")
    monkeypatch.setenv("BACKSTORY_REFLECT_WITH", "claude")
    memory = open_memory(project)
    assert (memory.settings.reflect_with, memory.settings.reflect_calls) == ("none", 60)
    assert len(memory.warnings) == 3
    with pytest.raises(BadInput, match="Reflection is off"):
        running.run(memory.ws)


@pytest.mark.parametrize(
    "value", ["rm -rf", "https://me:walnut@example.invalid", "https://example.invalid/?key=walnut"]
)
def test_reflect_with_takes_no_command_and_no_key(memory, value):
    with pytest.raises(BadInput, match="must be ollama") as refusal:
        configuring.configure(memory.ws, "reflect_with", value, "user")
    assert "walnut" not in str(refusal.value)


def test_turning_it_on_says_what_goes_where_and_at_whose_cost(backstory):
    said = backstory("config", "set", "reflect_with", "https://example.invalid/v1")
    assert "sent to https://example.invalid/v1" in said
    assert "your own quota, under your provider's terms" in said
    assert "needs a model" in said


def test_a_session_is_reflected_on_after_its_last_hook_has_returned(backstory, model):
    model.says = {"lessons": [LESSON]}
    model.may_answer.clear()
    backstory.hook("prompt", prompt=IMPLIED)
    backstory.hook("session-end")
    assert model.called.wait(30)
    model.may_answer.set()
    until(lambda: LESSON["text"] in backstory("context"))
    assert len(model.asked) == 1


def test_the_next_start_reflects_on_a_session_that_no_hook_ended(talk, backstory, model, clock):
    clock.set("2020-01-01T12:00:00Z")
    talk(IMPLIED, ends=False)
    model.says = {"lessons": [LESSON]}
    backstory.hook("session-start", session="s2", source="startup")
    until(lambda: LESSON["text"] in backstory("context"))


def test_requests_can_be_answered_elsewhere_while_it_is_off(backstory, tmp_path):
    backstory.hook("prompt", prompt=IMPLIED)
    backstory.hook("session-end")
    assert "Reflection is off" in backstory.error("reflect")
    (request,) = backstory.json("reflect", "--dry-run")["requests"]
    assert "Line 1" in backstory.error("reflect", "--apply", "-", stdin="Sorry, no.")
    line = json.dumps(
        {"id": request["id"], "lessons": [LESSON, {**LESSON, "quote": "invented words"}]}
    )
    (tmp_path / "answers").write_text(f"```json\r\n{line}\r\n```\r\n", encoding="utf-16")
    outcome = backstory.json("reflect", "--apply", tmp_path / "answers")
    assert (outcome["kept"], outcome["dropped"], outcome["waiting"]) == (1, 1, 0)
    assert f"a model's reading of \"{LESSON['quote']}" in backstory("review")
