"""Memories that arrive in the middle of a session, when they become relevant."""

import pytest

from core.model.drafts import Draft
from core.model.records import Kind
from tests.e2e.clients import CLIENTS
from tests.e2e.mock_model import Reply

GOTCHA = "Totals must be rounded before tax is added."
CAUSE = "The invoice exporter times out because the PDF fonts are fetched on every page."
QUESTION = "Why does the invoice exporter time out?"


@pytest.fixture(autouse=True)
def busy_project(open_memory, shop):
    """So many weightier memories that the digest has no room for the two under test."""
    memory = open_memory(shop)
    memory.write(Draft(GOTCHA, Kind.GOTCHA, importance=1, anchors=("src/cart.py",)))
    memory.write(Draft(CAUSE, Kind.GOTCHA, importance=1))
    for number in range(200):
        text = f"Service {number} listens on port {7000 + number} behind gateway {number * 37}."
        memory.write(Draft(text, Kind.DECISION, importance=5))
    memory.close()


def test_a_prompt_receives_its_memory_once(client, backstory, shop):
    claude = client("claude")
    backstory("init")
    assert CAUSE not in claude.turn(shop, "Hello.").sent()
    for _ in range(2):
        assert claude.turn(shop, QUESTION, options=["--continue"]).sent().count(CAUSE) == 1


def test_a_gotcha_reaches_the_model_after_it_reads_the_file_and_before_it_edits_it(
    client, backstory, shop
):
    claude, cart = client("claude"), shop / "src" / "cart.py"
    backstory("init")
    change = {"file_path": str(cart), "old_string": "return 0", "new_string": "return 1"}
    edit = Reply(tool="Edit", arguments=change)
    run = claude.turn(shop, "Hello.", claude.reads(cart), edit, options=["--allowedTools", "Edit"])
    assert [run.sent(index).count(GOTCHA) for index in range(3)] == [0, 1, 1]
    assert "return 1" in cart.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", [name for name in CLIENTS if name != "claude"])
def test_other_agents_also_recall_on_a_prompt_and_on_reading_a_file(client, backstory, shop, name):
    agent = client(name)
    backstory("init", "--agent", f"claude,{name}")
    run = agent.turn(shop, QUESTION, agent.reads(shop / "src" / "cart.py"))
    assert [run.sent(index).count(CAUSE) for index in range(2)] == [1, 1]
    assert [run.sent(index).count(GOTCHA) for index in range(2)] == [0, 1]
