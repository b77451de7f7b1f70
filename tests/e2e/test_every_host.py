"""One memory behind five real clients."""

from dataclasses import replace

import pytest

from tests.e2e.clients import CLIENTS
from tests.e2e.mock_model import Reply

OTHERS = [name for name in CLIENTS if name != "claude"]
DECISION = "Deploys go out on Tuesday."


@pytest.mark.parametrize("name", OTHERS)
def test_what_claude_code_decides_reaches_another_agent_and_back(client, backstory, shop, name):
    claude, other = client("claude"), client(name)
    backstory("init", "--agent", f"claude,{name}")
    claude.turn(shop, "Hello.", claude.calls("memory_note", content=DECISION, kind="decision"))

    theirs = other.turn(
        shop,
        "Tidy the cart. From now on, always store prices as integer cents.",
        other.calls("memory_note", content="The queue is FIFO.", kind="decision"),
        Reply("Tidied the cart. Next I will clamp the total at zero."),
    )
    assert theirs.sent().count(DECISION) == 1
    assert "backstory search" in theirs.sent()

    back = claude.turn(shop, "Hello again.").sent()
    assert "The queue is FIFO." in back
    assert "always store prices as integer cents" in back
    assert "clamp the total at zero" in back
    records = backstory.json("list", "--all", "--limit", "0")["results"]
    for kind, words in [("decision", "FIFO"), ("episode", "Tidied the cart")]:
        (record,) = (x for x in records if x["kind"] == kind and words in x["text"])
        assert record["provenance"]["host"] == name


@pytest.mark.parametrize("scopes", [["project"], ["user"], ["project", "user"]], ids="+".join)
@pytest.mark.parametrize("name", OTHERS)
def test_each_scope_gives_tools_and_injects_once(client, backstory, shop, name, scopes):
    agent = client(name, portable="project" in scopes)
    for scope in scopes:
        backstory("init", "--agent", name, "--scope", scope)
    backstory("note", DECISION, "--kind", "decision")
    run = agent.turn(shop, "Hello.", agent.calls("memory_note", content="The queue is FIFO."))
    assert run.sent().count(DECISION) == 1
    assert "The queue is FIFO." in backstory("list")


@pytest.mark.parametrize("name", CLIENTS)
def test_a_resumed_session_holds_each_decision_once(client, backstory, shop, name):
    agent = client(name)
    backstory("init", "--agent", name)
    backstory("note", DECISION, "--kind", "decision")
    agent.turn(shop, "Hello.", Reply("Good morning."))
    backstory("note", "The queue is FIFO.", "--kind", "decision")
    sent = agent.turn(shop, "Go on.", options=agent.resume).sent()
    assert "Good morning." in sent
    assert (sent.count(DECISION), sent.count("The queue is FIFO.")) == (1, 1)


@pytest.mark.parametrize("name", ["codex", "opencode"])
def test_memory_comes_back_after_an_automatic_compaction(client, backstory, shop, name):
    agent = client(name)
    backstory("init", "--agent", name)
    backstory("note", DECISION, "--kind", "decision")
    save = agent.calls("memory_note", content="The queue is FIFO.", kind="decision")
    fill = replace(agent.reads(shop / "src" / "cart.py"), tokens=990_000)
    sent = agent.turn(shop, "Tidy the cart.", save, fill).sent(-1)
    assert "def total" not in sent
    assert (sent.count(DECISION), sent.count("The queue is FIFO.")) == (1, 1)


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("copilot", {"name": "look", "agent_type": "explore"}),
        ("opencode", {"subagent_type": "explore"}),
    ],
)
def test_a_subagent_gets_memory_and_its_prompt_is_not_taken_for_the_persons(
    client, backstory, shop, name, kind
):
    agent = client(name)
    backstory("init", "--agent", f"claude,{name}")
    backstory("note", DECISION, "--kind", "decision")
    task = {"description": "Look", "prompt": "From now on, always count the files.", **kind}
    run = agent.turn(shop, "Delegate.", Reply(tool="task", arguments=task))
    assert "Delegate." not in run.sent(1)
    assert run.sent(1).count(DECISION) == 1
    assert "count the files" not in backstory("list", "--all")
