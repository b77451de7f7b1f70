"""The real Claude Code, judged by what it sends to the model."""

import shutil
from pathlib import Path

import pytest

from tests.e2e import sandbox
from tests.e2e.main_job import do_the_main_job
from tests.e2e.mock_model import Reply
from tests.scratch import git

REPOSITORY = Path(__file__).parents[2]
DECISION = "Deploys go out on Tuesday."


def test_decisions_instructions_and_the_next_step_outlive_compaction_and_the_session(
    client, backstory, shop
):
    claude = client("claude")
    backstory("init")
    do_the_main_job(claude, shop)
    (saved,) = backstory.json("list", "--kind", "decision")["results"]
    assert "SQLite" in saved["text"]


@pytest.mark.parametrize("scope", ["local", "project", "user"])
def test_each_scope_gives_memory_and_tools_in_a_worktrees_subdirectory(
    client, backstory, shop, tmp_path, scope
):
    claude = client("claude", portable=scope == "project")
    backstory("init", "--scope", scope)
    backstory("note", DECISION, "--kind", "decision")
    git(shop, "add", "-A")
    git(shop, "commit", "-qm", "Add the cart")
    git(shop, "worktree", "add", "-q", tmp_path / "side")

    note = claude.calls("memory_note", content="The queue is FIFO.")
    run = claude.turn(tmp_path / "side" / "src", "Hello.", note)
    assert run.sent().count(DECISION) == 1
    assert "The queue is FIFO." in backstory("list")


def test_the_plugin_works_alone_and_injects_once_beside_every_scope(client, backstory, shop):
    claude = client("claude", portable=True)
    for arguments in (
        ["validate", REPOSITORY / "plugin"],
        ["validate", REPOSITORY],
        ["marketplace", "add", REPOSITORY],
        ["install", "backstory@backstory"],
    ):
        sandbox.run([claude.program, "plugin", *arguments], shop, claude.environ, [])
    backstory("note", DECISION, "--kind", "decision")
    alone = claude.turn(shop, "Hello.")
    assert alone.sent().count(DECISION) == 1
    assert "backstory:handoff" in alone.sent()

    for scope in ("local", "project", "user"):
        backstory("init", "--scope", scope)
    assert claude.turn(shop, "Rename the cart module.").sent().count(DECISION) == 1
    episodes = backstory.json("list", "--kind", "episode")["results"]
    assert sum("Rename the cart module." in episode["text"] for episode in episodes) == 1


def test_a_subagent_starts_with_the_projects_decisions(client, backstory, shop):
    claude = client("claude")
    backstory("init")
    backstory("note", DECISION, "--kind", "decision")
    task = {"description": "Look", "prompt": "Count the files.", "run_in_background": False}
    run = claude.turn(shop, "Delegate.", Reply(tool="Agent", arguments=task))
    assert "Delegate." not in run.sent(1)
    assert DECISION in run.sent(1)


def test_a_moved_repository_keeps_its_memory_and_asks_for_init(client, backstory, shop, tmp_path):
    claude = client("claude")
    backstory("init")
    backstory("note", DECISION, "--kind", "decision")
    moved = shutil.move(shop, tmp_path / "moved")
    run = claude.turn(moved, "Hello.", options=["--output-format", "stream-json", "--verbose"])
    assert DECISION in run.sent()
    assert "backstory init" in run.output


def test_a_session_goes_on_when_backstory_is_not_installed(client, backstory, shop):
    claude = client("claude")
    backstory("init", "--scope", "project")
    assert not shutil.which("backstory", path=claude.environ["PATH"])
    assert "Still here." in claude.turn(shop, "Hello.", Reply("Still here.")).output
