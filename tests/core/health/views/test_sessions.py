import pytest

from core.health.views import sessions
from core.learn.capture import Capture
from core.model.drafts import Draft
from core.model.records import Actor, Origin
from core.recall import openings


@pytest.fixture
def session(open_memory, project, clock):
    return lambda id: open_memory(project, Actor(Origin.HOOK, "claude", id), clock=clock)


def test_a_session_has_what_it_and_its_subagents_were_given_and_no_more(memory, session):
    first = memory.write(Draft("Prices are in pence.")).entry.id
    openings.session_start(session("s1").ws, "startup", 9_000)
    second = memory.write(Draft("Vans leave at six.")).entry.id
    openings.subagent_start(session("s1").ws, "explorer", 9_000)
    memory.write(Draft("Receipts go by mail."))
    openings.session_start(session("s10").ws, "startup", 9_000)

    given = [(each.entry.id, each.via) for each in sessions.one(memory.ws, "s1").given]
    assert given == [(first, "session-start"), (second, "subagent-start")]
    assert [(s.id, s.given) for s in sessions.recent(memory.ws).results] == [
        ("s10", 3),
        ("s1", 2),
    ]


def test_a_session_that_was_given_nothing_is_listed_with_what_it_left(session):
    hook = session("s1")
    Capture(hook.ws).prompt("Find out why: the receipts are late")
    Capture(hook.ws).turn(None, "The mail queue was paused.")
    hook.write(Draft("The mail queue pauses on deploys."))
    [summary] = sessions.recent(hook.ws).results
    assert summary.headline == "Find out why: the receipts are late"
    assert (summary.host, summary.branch, summary.saved, summary.episodes) == (
        "claude",
        "main",
        1,
        2,
    )
