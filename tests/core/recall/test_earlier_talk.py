"""A prompt brings back what an earlier session tried, reverted or explained."""

import pytest

from core.model.drafts import Draft
from core.recall.search.answers import Query

TRIED = "I tried Redis caching for the product list, but reverted it because prices went stale."
ASKED = "let's add redis caching to the product list"


@pytest.fixture
def later(agent):
    """Two sessions on, so that the attempt is not in the session note."""
    for prompt, reply in (
        ("The product list is slow.", f"Added an index. {TRIED}"),
        ("Rename the mailer module.", "Renamed it, and its tests pass."),
    ):
        agent.prompt(prompt)
        agent.edit("src/shop.py")
        agent.reply(reply)
        agent.restart()
    return agent


def test_the_passage_is_quoted_once_with_its_date(later):
    given = later.prompt(ASKED)
    assert "## From an earlier session\n- [" in given and f" (the agent): {TRIED}" in given
    assert later.prompt("so, redis caching for the product list?") == ""


@pytest.mark.parametrize("prompt", ["What is the capital of Peru?", "Add a product.", "thanks!"])
def test_a_prompt_on_something_else_gets_nothing(later, prompt):
    assert later.prompt(prompt) == ""


def test_a_passage_that_something_newer_outdates_is_not_quoted(agent):
    agent.prompt("Why is the export slow?")
    agent.reply("The invoice export timeout is 30s because the PDF fonts load slowly.")
    agent.restart()
    with agent.memory() as memory:
        memory.write(Draft("The invoice export timeout is 90s.", key="export"))
    agent.prompt("Rename the mailer module.")
    agent.reply("Renamed it.")
    agent.restart()
    assert "30s" not in agent.prompt("why is the invoice export timeout so long, the PDF fonts?")


def test_the_prompt_just_typed_is_neither_injected_nor_found(agent):
    prompt = "I tried the zeppelin mooring because the winch jams"

    def found():
        with agent.memory() as memory:
            return [hit.entry.record.text for hit in memory.search(Query("zeppelin mooring")).hits]

    assert (agent.prompt(prompt), found()) == ("", [])
    agent.reply("I see.")
    assert prompt in found()
    agent.restart()
    assert agent.prompt(prompt) == "" and prompt not in found()
