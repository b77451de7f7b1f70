"""What the commands that describe a memory say of a lesson."""

import json

import pytest

from core.health.review import pending
from core.health.views import learning
from core.learn.capture import Capture
from core.learn.reflection import answers, requests
from core.model.records import Actor, Origin
from tests.release import make_upgrade_fixture as then
from tests.release.releases import SECOND, install

WISH, SAID = "Keep changelog entries to one line.", "way too wordy, trim that entry"


@pytest.fixture
def backstory(in_process):
    return in_process


@pytest.fixture
def lesson(open_memory, project):
    """Read from one session and repeated in another."""
    cues = {"reach": "topic", "words": ["changelog"], "paths": ["CHANGES.md"]}
    answer = {"lessons": [{"text": WISH, "kind": "preference", "quote": SAID, **cues}]}
    for name in ("s1", "s2"):
        hooks = open_memory(project, Actor(Origin.HOOK, "claude", name))
        Capture(hooks.ws).prompt(SAID)
        Capture(hooks.ws).end()
        (request,) = requests.waiting(hooks.ws)
        answers.apply(hooks.ws, json.dumps({"id": request["id"], **answer}))
    (entry,) = pending(hooks.ws).proposals
    return entry.id


def test_review_and_show_say_when_a_lesson_comes_and_how_often_it_was_needed(backstory, lesson):
    for shown in (backstory("review"), backstory("show", lesson)):
        assert 'on the words "changelog"; on the files "CHANGES.md"' in shown
        assert "in 2 sessions" in shown and "score" not in shown


def test_why_lists_the_lessons_that_a_file_calls_up(backstory, project, lesson):
    for name in ("CHANGES.md", "README.md"):
        (project / name).touch()
    assert WISH in backstory("why", "CHANGES.md") and WISH not in backstory("why", "README.md")


def test_an_old_guess_is_called_one_and_is_not_counted_as_learned(backstory, home, memory):
    install(SECOND, home)
    (guess,) = (e for e in pending(memory.ws).proposals if e.record.text == then.PLAN)
    assert "given: only to a search" in backstory("show", guess.id)
    shown = learning.overview(memory.ws).shown
    own = {each.words for each in shown["rule"].results if each.entry.scope == "project"}
    assert own == {then.RULE, then.WISH}
    assert (shown["lesson"].total, shown["hint"].total) == (2, 7)
