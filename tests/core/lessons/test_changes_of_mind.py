"""A later statement replaces an earlier one, and an outdated value never arrives alone."""

import pytest

from core.health.review import pending
from core.model.drafts import Draft
from core.model.records import Action, Kind, Status
from core.recall import changes
from core.recall.page import Request
from core.recall.search.answers import Query
from tests.core.learn.talk import append, candidates, user

CHANGES = [
    ("we use npm here", "actually we switched to pnpm"),
    ("Always use tabs for indentation.", "From now on use spaces for indentation."),
    ("Use pnpm, not npm.", "Use npm, not pnpm."),
    ("Always squash commits.", "Never squash commits."),
    ("We use Node 20.", "We use Node 22."),
    ("remember that the launch is on march 3", "the launch moved to april 10"),
    ("remember: the staging db is on port 5433", "staging db is now on port 6000"),
    ("We use Redis for the job queue.", "we no longer use redis"),
    ("We use Redis for the job queue.", "we moved the job queue from redis to sqs"),
    (
        "We always keep the API timeout at 5 seconds, because the gateway drops slow calls.",
        "the api timeout is now 30 seconds",
    ),
    ("We chose Postgres over MySQL because of JSONB.", "we're switching to mysql"),
    ("We require Python 3.10.", "we now require python 3.12"),
    ("remember that staging runs on port 8080", "staging runs on port 9090 now"),
    ("Never commit directly to main.", "you can commit to main now"),
    ("pls always keep commit messages short", "actually keep commit messages detailed"),
    ("From now on, answer in German.", "From now on, answer in English."),
    ("Always add docstrings to functions.", "Stop adding docstrings to functions."),
    ("Always use black for formatting", "use ruff instead of black"),
]
BOTH_HOLD = [
    ("Always use spaces for indentation.", "Use tabs in Makefiles."),
    ("We use Redis for the job queue.", "Don't use Redis for sessions."),
    ("We use Redis for the job queue.", "we moved the sessions from redis to postgres"),
    ("Never commit directly to main.", "commit to main now"),
    ("Never touch `a.py`.", "Never touch `b.py`."),
    ("Always run `make lint` before committing.", "Always run `make test` before committing."),
    ("We use pnpm.", "use npm for this one"),
    ("Always run the tests.", "don't run the tests"),
    ("We use pnpm.", "should we use npm instead?"),
    ("We use Postgres for orders.", "We use SQLite for tests."),
    ("We use pnpm.", "Never use npm."),
    ("Always write tests first.", "actually, write the docs first"),
    ("Always start table names with `t_`.", "Always end table names with `_v1`."),
    ("Always start table names with `t_`.", "Always start column names with `c_`."),
]


def say(agent, *prompts):
    """Each in a session of its own. Returns the next session's digest."""
    for prompt in prompts:
        agent.prompt(prompt)
        agent.reply("I see.")
        digest = agent.restart()
    return digest


@pytest.mark.parametrize(("old", "new"), CHANGES)
def test_a_later_statement_replaces_the_earlier_which_stays_in_history(agent, old, new):
    digest = say(agent, old, new)
    assert (old in digest, new in digest) == (False, True)
    with agent.memory() as memory:
        (standing,) = pending(memory.ws).proposals
        assert [entry.record.text for entry in memory.history(standing.id)] == [old, new]


@pytest.mark.parametrize(("first", "second"), BOTH_HOLD)
def test_an_exception_an_addition_or_a_passing_order_replaces_nothing(agent, first, second):
    assert first in say(agent, first, second)


def test_changing_back_restores_the_first_rule(agent):
    digest = say(agent, "We use Node 20.", "We use Node 22.", "We use Node 20.")
    assert ("Node 20" in digest, "Node 22" in digest) == (True, False)


def test_lifting_a_rule_puts_none_in_its_place(agent):
    say(agent, "Never use default exports.", "default exports are fine now")
    with agent.memory() as memory:
        assert pending(memory.ws).proposals == ()


def test_a_rule_that_is_mined_late_does_not_replace_a_later_one(hooks, memory, clock, tmp_path):
    hooks("later").prompt("We use Node 22.")
    early = user("We use Node 20.", timestamp="2001-01-01T00:00:00Z")
    hooks("earlier").turn(append(tmp_path / "t", early), None)
    assert candidates(memory) == ["We use Node 22."]


def test_a_rule_can_be_withdrawn_by_its_subject_or_straight_away(agent):
    agent.prompt("Always use the logger from the kit.")
    agent.prompt("scratch that")
    say(agent, "Never use default exports.", "forget what I said about default exports")
    with agent.memory() as memory:
        assert pending(memory.ws).proposals == ()


def test_a_session_note_does_not_repeat_what_was_replaced(agent):
    agent.prompt("We use Node 20.")
    agent.reply("I set the image to Node 20.")
    agent.prompt("We use Node 22.")
    assert "Node 20" not in agent.restart()


@pytest.fixture
def contradicted(agent):
    with agent.memory() as memory:
        saved = memory.write(Draft("We install packages with npm.", Kind.DECISION)).entry
    agent.prompt("no, we install packages with pnpm")
    return saved


def test_a_record_that_the_user_contradicts_comes_with_what_they_said(agent, contradicted):
    agent.session = "one that was given no digest"
    on_prompt = agent.prompt("How do we install packages, with npm?")
    with agent.memory() as memory:
        digest = changes.digest_for(memory.ws, Request()).text
        found = memory.search(Query("install packages npm"))
        assert pending(memory.ws).proposed[0][1].id == contradicted.id
    for text in (on_prompt, digest):
        assert text.index("with npm.") < text.index("Newer") < text.index("with pnpm")
        assert text.count("with pnpm") == 1
    assert found.verdict != "HIT"


@pytest.mark.parametrize(
    ("action", "status"), [(Action.ACCEPT, Status.SUPERSEDED), (Action.REJECT, Status.CURRENT)]
)
def test_a_decision_on_the_statement_settles_it(agent, contradicted, action, status):
    with agent.memory() as memory:
        memory.act(pending(memory.ws).proposals[0].id, action)
        entry = memory.show(contradicted.id).entry
    assert (entry.status, entry.objections) == (status, ())


def test_a_later_deliberate_record_replaces_a_statement(agent):
    say(agent, "We use Node 20.")
    with agent.memory() as memory:
        memory.write(Draft("We use Node 22.", Kind.DECISION))
    assert "Node 20" not in agent.restart()


@pytest.mark.parametrize(
    ("second", "flagged"),
    [
        ("Never retry a payment; the gateway charges twice.", True),
        ("Log every payment with its order id.", False),
    ],
)
def test_opposite_decisions_that_share_an_anchor_are_flagged(tree, memory, second, flagged):
    tree.cite("src/cart.py", text="Retry a failed payment with backoff.", kind=Kind.DECISION)
    tree.cite("src/cart.py", text=second, kind=Kind.DECISION)
    assert bool(pending(memory.ws).duplicates) == flagged
