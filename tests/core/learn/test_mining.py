import shutil
from pathlib import Path

import pytest

from core.model.drafts import Draft
from core.model.records import Action, Kind
from core.transfer import learning
from tests.core.learn.talk import agent, append, candidates, episodes, proposed, purge, user
from tests.scratch import git, make_repository

RECORDED = Path(__file__).parents[1] / "hosts/transcripts"


def claude_file(name):
    return Path.home() / ".claude" / "projects" / "any" / f"{name}.jsonl"


@pytest.fixture
def history(project, monkeypatch):
    """One recorded session of each host, moved to the project. Scripts drove most of them."""
    monkeypatch.setenv("BACKSTORY_LEARN_FROM_SCRIPTS", "true")
    for name, place in {
        "claude-print": ".claude/projects/-shop/d19f.jsonl",
        "claude-subagent": ".claude/projects/-shop/d19f/subagents/agent-a.jsonl",
        "codex": ".codex/sessions/2026/12/25/rollout-1.jsonl",
        "copilot": ".copilot/session-state/6ded/events.jsonl",
    }.items():
        text = (RECORDED / f"{name}.jsonl").read_text(encoding="utf-8")
        path = Path.home() / place
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text.replace("/home/dev/shop", project.as_posix()), encoding="utf-8")


def test_a_dry_run_makes_no_store_and_counts_what_a_write_stores(history, backstory, home):
    dry = backstory.json("mine")
    assert not home.exists()
    assert dry["transcripts"] == {"claude": 1, "codex": 1, "copilot": 1}
    assert (dry["episodes"], dry["candidates"]) == (11, 1)
    assert backstory.json("mine", "--write") == {**dry, "written": True}
    assert len(backstory.json("list", "--kind", "episode", "--limit", "0")["results"]) == 11


def test_a_scripts_session_is_passed_over(history, memory, monkeypatch):
    monkeypatch.delenv("BACKSTORY_LEARN_FROM_SCRIPTS")
    assert learning.mine_sessions(memory.ws, ["claude", "codex"]).episodes == 0


def test_a_dry_run_shows_what_would_reach_other_projects(backstory, project, home):
    append(claude_file("a"), user(said := "In all my repos, never use eval.", cwd=str(project)))
    assert said in backstory("mine") and not home.exists()
    assert said in backstory("mine", "--write")


def test_the_command_says_what_it_found_and_refuses_an_unknown_host(history, backstory):
    append(claude_file("a"), user("We use pnpm.", cwd=str(backstory.folder)))
    said = backstory("mine", "--agent", "claude")
    assert " candidate" in said and "\n  We use pnpm.\n" in said and "This was a dry run" in said
    assert "claude, codex, copilot" in backstory.error("mine", "--agent", "vim")


def test_episodes_keep_their_host_session_and_date(history, memory):
    learning.mine_sessions(memory.ws, ["claude"], write=True)
    first = memory.entries(Kind.EPISODE)[-1].as_json()
    assert first["valid_from"].startswith("2026-12-25")
    assert (first["provenance"]["host"], first["provenance"]["session"]) == ("claude", "d19f")
    assert memory.entries(Kind.SESSION) == []


def test_a_second_run_reads_only_what_was_added(memory, project):
    path = claude_file("a")
    append(path, user("Add tax.", cwd=str(project)), {"type": "brand-new"})
    assert learning.mine_sessions(memory.ws, write=True).skipped == {"unknown": 1}
    before = path.stat().st_size
    append(path, agent("Tax is in."))
    again = learning.mine_sessions(memory.ws, write=True)
    assert (again.bytes_read, again.episodes) == (path.stat().st_size - before, 1)
    assert learning.mine_sessions(memory.ws, write=True).bytes_read == 0


def test_only_sessions_started_in_this_project_are_read(memory, project, tmp_path):
    git(project, "worktree", "add", "-q", tmp_path / "linked")
    starts = {
        "root": project,
        "deleted": project / "gone" / "deep",
        "worktree": tmp_path / "linked",
        "nested": make_repository(project / "vendor"),
        "namesake": make_repository(tmp_path / "shop2"),
        "parent": tmp_path,
    }
    for name, folder in starts.items():
        append(claude_file(name), {"type": "mode"}, user(f"In {name}", cwd=str(folder)))
    learning.mine_sessions(memory.ws, write=True)
    assert sorted(episodes(memory)) == ["In deleted", "In root", "In worktree"]


def test_a_folder_without_git_is_mined_too(open_memory, tmp_path):
    (tmp_path / "plain" / "sub").mkdir(parents=True)
    append(claude_file("a"), user("Inside", cwd=str(tmp_path / "plain" / "sub")))
    append(claude_file("b"), user("Outside", cwd=str(tmp_path)))
    assert learning.mine_sessions(open_memory(tmp_path / "plain").ws).episodes == 1


def test_a_moved_host_folder_is_found(history, memory, monkeypatch, tmp_path):
    shutil.move(Path.home() / ".codex", tmp_path / "elsewhere")
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "elsewhere"))
    assert learning.mine_sessions(memory.ws, ["codex"]).transcripts == {"codex": 1}


def test_mining_repeats_nothing_captured_dismissed_or_purged(hooks, memory, project):
    said = ["Add tax.", "Never round early.", "The vault code is tangerine.", "password=hunter2"]
    hooks().prompt(said[0])
    hooks().prompt(said[1])
    memory.act(proposed(memory)[0].id, Action.REJECT)
    purge(memory, memory.write(Draft(text=said[2])).entry)
    append(claude_file("a"), *(user(text, cwd=str(project)) for text in said))
    assert learning.mine_sessions(memory.ws, write=True).episodes == 1
    assert (episodes(memory)[-1], candidates(memory)) == ("password=[REDACTED]", [])


def test_progress_runs_to_the_total(history, memory):
    seen = []
    learning.mine_sessions(memory.ws, progress=lambda done, total: seen.append((done, total)))
    assert seen == sorted(seen)
    assert seen[-1][0] == seen[-1][1] > 0


def test_sessions_from_before_a_move_are_read_once_the_store_knows_one(
    open_memory, project, backstory, tmp_path
):
    make_repository(project / "vendored")
    starts = {"known": project, "sub": project / "pkg", "nested": project / "vendored"}
    for name, start in (starts | {"stranger": tmp_path / "blog"}).items():
        append(claude_file(name), user(f"Work on the {name} part.", cwd=str(start)))
    backstory.hook("prompt", session="known", prompt="Work on the known part.")
    memory = open_memory(project.rename(tmp_path / "renamed"))
    assert learning.mine_sessions(memory.ws, write=True).transcripts == {"claude": 2}
    texts = sorted(entry.record.text for entry in memory.entries(Kind.EPISODE))
    assert texts == ["Work on the known part.", "Work on the sub part."]


def test_a_move_that_the_store_never_saw_is_pointed_out_and_read_when_named(backstory, tmp_path):
    old = tmp_path / "old" / "shop"
    append(claude_file("a"), user("Add tax.", cwd=str(old / "pkg")))
    assert f"1 transcript came from {old}, which is gone" in backstory("mine", "--write")
    named = backstory.json("mine", "--write", "--moved-from", old)
    assert (named["episodes"], named["namesakes"]) == (1, {})
