"""Where no model reads in the background, the agent is asked to save the lesson itself."""

import pytest

from core.learn.invitations import MOST
from core.learn.reflection.readers import mark_carried
from core.model.drafts import Draft
from core.model.records import Actor, Kind, Origin
from core.recall.moments import INVITATIONS

GRUMBLE = "no!! we had this last week"


def invites(agent, prompt):
    return INVITATIONS["correction"] in agent.prompt(prompt)


def test_a_grumble_invites_and_an_errand_does_not(agent):
    assert not invites(agent, "Add tax to the cart.")
    assert invites(agent, GRUMBLE)


def test_a_session_has_only_so_many_invitations(agent):
    assert sum(invites(agent, f"{GRUMBLE}, in test {n}") for n in range(MOST + 2)) == MOST
    agent.restart()
    assert invites(agent, GRUMBLE)


def test_there_is_none_where_a_reader_runs(agent):
    with agent.memory() as memory:
        mark_carried(memory.ws, "claude", agent.session)
    assert not invites(agent, GRUMBLE)


def test_there_is_none_when_they_are_turned_off(agent, monkeypatch):
    monkeypatch.setenv("BACKSTORY_ASK_TO_SAVE", "false")
    assert not invites(agent, GRUMBLE)


def test_getting_past_a_trap_invites_if_nothing_shows_how(agent):
    agent.command("pytest", "ModuleNotFoundError: No module named 'yaml'", failed=True)
    agent.edit("pyproject.toml")
    assert INVITATIONS["fix"] in agent.command("pytest", "3 passed", failed=False)
    assert agent.command("pytest", "3 passed", failed=False) == ""


def test_finding_a_file_at_the_second_try_uses_up_no_invitation(agent):
    for number in range(MOST):
        agent.command(
            f"ls old{number}/", f"ls: old{number}/: No such file or directory", failed=True
        )
        assert agent.command("ls", "cart.py", failed=False) == ""
    assert invites(agent, GRUMBLE)


@pytest.mark.parametrize(
    ("said", "saved", "stays"),
    [
        ("ugh, no, we use pnpm here", "Install packages with pnpm.", False),
        ("Никогда не коммить без тестов.", "Run the tests before each commit.", False),
        ("ugh, no, we use pnpm here", "Invoices are numbered yearly.", True),
    ],
)
def test_what_the_agent_saves_replaces_the_raw_sentence_if_it_is_on_the_same(
    agent, said, saved, stays
):
    agent.prompt(said)
    with agent.memory(Actor(Origin.AGENT, "claude", agent.session, True, True)) as memory:
        memory.write(Draft(saved, Kind.CONSTRAINT, key="lesson"))
    digest = agent.restart()
    assert (said in digest, saved in digest) == (stays, True)
