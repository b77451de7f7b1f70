"""A reader's answers, with any JSON in their fields."""

import json

import pytest

from core.learn.capture import Capture
from core.learn.reflection import requests, work
from core.learn.reflection.answers import apply
from core.model.records import Actor, Origin
from core.recall import moments, openings
from tests.properties.damage import VALUES, chances, damaged_json
from tests.properties.outcomes import can_be_shown, given

RULE, WISH = "Never use floats for money.", "ugh, who asked for another dependency"
ERROR = "ModuleNotFoundError: No module named 'yaml'"
REPLY = "Took it out. Next I will test the feeds."


@pytest.fixture
def session(open_memory, project, clock):
    return lambda name: open_memory(project, Actor(Origin.HOOK, "claude", name), clock=clock)


def request_after(hooks):
    """One session, with a rule, a grumble and a failure. Returns the id of its request."""
    openings.session_start(hooks.ws, "startup", 9_000)
    moments.prompt(hooks.ws, "Add a dependency for the feeds.", 9_000)
    moments.touch(hooks.ws, [], ["src/feeds/prices.py"], 9_000)
    Capture(hooks.ws).prompt(f"{RULE} And {WISH}?")
    for ran in ("pytest feeds", False, ERROR), ("git add -A", True):
        moments.after_command(hooks.ws, Capture(hooks.ws).command(*ran), 9_000)
    Capture(hooks.ws).turn(None, REPLY)
    Capture(hooks.ws).end()
    id = requests.waiting(hooks.ws)[0]["id"]
    hooks.close()
    return id


def sound_answer(chance, known):
    cues = {"words": ["dependency"], "paths": ["src/**/*.py"], "commands": ["git add"]}
    wish = {"text": f"Ask before adding library {chance.random()}.", "kind": "preference"}
    trap = {"text": f"The tests need uv run {chance.random()}.", "kind": "gotcha", "error": ERROR}
    return {
        "lessons": [
            {**wish, **cues, "quote": WISH, "reach": "topic", "replaces": [chance.choice(known)]},
            {**trap, **cues, "quote": ERROR, "reach": "always", "replaces": []},
        ],
        "repeated": [{"id": chance.choice(known), "quote": RULE}],
        "retired": [{"id": chance.choice(known), "quote": WISH}],
        "work": dict.fromkeys(json.loads(work.EXAMPLE), REPLY),
    }


def test_no_answer_fails_or_spoils_a_later_session(session, memory):
    memory.ws.create_store()
    kept = 0
    for number, chance in enumerate(chances(25)):
        id = request_after(session(f"s{number}"))
        records = (e for e in memory.entries(include_all=True) if e.record.is_candidate)
        answer = sound_answer(chance, [entry.short_id for entry in records])
        for name in chance.sample(sorted(answer), 2):
            is_whole = name != "lessons" and chance.random() < 0.3
            answer[name] = chance.choice(VALUES) if is_whole else damaged_json(chance, answer[name])
        with given(answer):
            outcome = apply(memory.ws, json.dumps({**answer, "id": f" {id} "}))
            assert outcome.answered == 1 or outcome.problems
            json.dumps(outcome.as_json(), allow_nan=False, ensure_ascii=False).encode()
            kept += len(outcome.lessons)
    assert kept > 10
    can_be_shown(memory)


def test_the_command_takes_any_value_for_any_list(session, backstory):
    id = request_after(session("s1"))
    names = ("lessons", "repeated", "retired", "work")
    answers = [
        {"id": id, "lessons": [], name: shaped}
        for name in names
        for value in VALUES
        for shaped in (value, [value], [dict.fromkeys(("id", "text", "quote", "kind"), value)])
    ]
    done = backstory.run("reflect", "--apply", "-", stdin="\n".join(map(json.dumps, answers)))
    assert "Traceback" not in done.stderr and "was skipped" in done.stdout + done.stderr
    assert backstory.json("reflect", "--dry-run")["requests"] == []
