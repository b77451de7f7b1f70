from pathlib import Path

import pytest

from core.health import why
from core.learn.capture import Capture
from core.model.drafts import Draft
from core.model.errors import BadInput
from core.model.records import Action, Actor, Kind, Origin
from core.transfer import learning
from core.transfer.history import mining
from mcp_server.tools import TOOLS
from tests.core.learn.talk import append, tool, user
from tests.scratch import commit, git

CART = "def total(items):\n    return {}\n\n\ndef count(items):\n    return {}\n"


@pytest.fixture
def cart(memory, project):
    commit(project, "Add the cart", {"src/cart.py": CART.format(1, 1), "src/tax.py": "A = 1\n"})
    rounds = "Fix rounding\n\nIt was a cent off because floats round half to even."
    commit(project, rounds, {"src/cart.py": CART.format(2, 1)}, "2024-04-01")
    undone = 'Revert "Skip gifts"\n\nThe warehouse packed too few boxes.'
    commit(project, undone, {"src/cart.py": CART.format(2, 2)}, "2024-05-01")
    mining.mine(memory.ws)
    memory.write(Draft("Sums are in cents", Kind.DECISION, anchors=("src/cart.py::total",)))
    memory.write(Draft("VAT is national", anchors=("src/tax.py",)))


def told(memory, spec, **options):
    return [entry.record.text[:12] for entry in why.explain(memory.ws, spec, **options).entries]


def test_a_file_has_its_decisions_reverts_and_causes_newest_first(cart, memory):
    assert told(memory, "src/cart.py") == ["Sums are in ", 'Revert "Skip', "Fix rounding"]
    assert told(memory, "cart.py", limit=1) == ["Sums are in "]
    assert len(told(memory, "src")) == 4


def test_a_symbol_has_only_the_notes_and_commits_that_bear_on_it(cart, memory):
    assert told(memory, "src/cart.py::total") == ["Sums are in ", "Fix rounding"]
    assert told(memory, "src/cart.py:6") == ['Revert "Skip']


def test_a_file_that_was_renamed_after_mining_keeps_its_story(cart, memory, project):
    git(project, "mv", "src/cart.py", "src/basket.py")
    git(project, "commit", "-qm", "Move")
    assert told(memory, "src/basket.py") == ["Sums are in ", 'Revert "Skip', "Fix rounding"]


def test_what_was_withdrawn_comes_only_when_asked_for(cart, memory):
    memory.act(why.explain(memory.ws, "src/tax.py").entries[0].id, Action.FORGET)
    assert told(memory, "src/tax.py") == []
    assert told(memory, "src/tax.py", include_all=True) == ["VAT is natio"]


def test_live_and_mined_sessions_that_changed_it_and_rules_that_name_it_are_listed(
    cart, memory, open_memory, project, tmp_path, clock
):
    past = Path.home() / ".claude/projects/any/past.jsonl"
    append(
        past,
        user("Add the reduced rate.", cwd=str(project)),
        *tool("Edit", file_path=str(project / "src/tax.py")),
    )
    learning.mine_sessions(memory.ws, write=True)
    live = open_memory(project, Actor(Origin.HOOK, "claude", "live"), clock=clock)
    append(
        tmp_path / "live.jsonl",
        user("Round the tax down."),
        *tool("Edit", file_path=str(project / "src/tax.py")),
    )
    Capture(live.ws).turn(str(tmp_path / "live.jsonl"), "Rounded.")
    Capture(live.ws).prompt("Never edit tax.py without asking finance first.")
    found = why.explain(memory.ws, "src/tax.py").as_json()["results"]
    assert {r["provenance"]["session"] for r in found if r["role"] == "session"} == {"live", "past"}
    assert any("asking finance" in r["text"] and r["status"] == "proposed" for r in found)
    assert len(told(memory, "src/cart.py")) == 3


def test_the_agent_asks_through_memory_get_and_a_person_through_why(cart, memory, backstory):
    tool = TOOLS["memory_get"]
    said = tool.call(memory, tool.arguments.read({"ids": "src/cart.py::count"}))
    assert "2024-05-01 revert" in said and "too few boxes" in said
    assert backstory("why", "cart.py::count", cwd=Path(memory.project.root, "src")).strip() == said


def test_an_unknown_file_gets_a_warning_and_one_outside_is_refused(memory, backstory, home):
    done = backstory.run("why", "nope.py")
    assert "Nothing is known" in done.stdout and "mine --git" in done.stdout
    assert 'There is no file "nope.py".' in done.stderr
    assert not home.exists()
    with pytest.raises(BadInput, match="outside the project"):
        why.explain(memory.ws, "../other.py")
