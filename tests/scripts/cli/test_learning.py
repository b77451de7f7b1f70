import json
import os
import sqlite3
import subprocess
from contextlib import closing, nullcontext
from pathlib import Path

import pytest

from core.guards import decisions
from core.guards.in_force import in_force
from core.learn.capture import Capture
from core.model.drafts import Draft
from core.model.records import Action, Actor, Origin, Status
from core.transfer import learning, sources
from core.transfer.reports import silent
from tests.core.learn.talk import agent, append, candidates, user
from tests.scratch import LAUNCH, commit

RULE = "From now on, always use pnpm in this repository."
FILES = {"CLAUDE.md": "## Money\n\nAmounts are whole cents.\n", "Makefile": "test:\n\tpytest\n"}


@pytest.fixture
def past(project):
    commit(project, 'Revert "Cache prices"\n\nTenants saw the prices of others.', FILES)
    transcript = Path.home() / ".claude/projects/shop/old.jsonl"
    append(transcript, user(RULE, cwd=str(project)), agent("The lockfile is switched."))


def learn(memory, step=lambda _label: nullcontext(silent)):
    return learning.learn(memory.ws, step)


def live(memory):
    standing = (Status.CURRENT, Status.PROPOSED)
    return sorted(e.record.text for e in memory.entries(include_all=True) if e.status in standing)


def test_the_first_session_knows_all_but_what_the_host_loads_until_it_is_undone(past, backstory):
    said = backstory("init", "--learn")
    for part in ("1 from CLAUDE.md", "1 from Makefile", "1 rule", "1 revert", "unlearn"):
        assert part in said
    given = backstory.hook("session-start", "one", source="startup")
    assert all(each in given for each in (RULE, "`make test`"))
    assert "whole cents" not in given and "prices of others" not in given
    assert "prices of others" in backstory.hook("prompt", "one", prompt="Cache prices for tenants.")
    assert backstory("init", "--learn").count("nothing new") == 4
    assert (
        backstory.json("unlearn", "--dry-run")["withdrawn"]
        == backstory.json("unlearn")["withdrawn"]
    )
    assert backstory.json("list")["results"] == backstory.json("review")["results"] == []
    assert "nothing" in backstory("unlearn")


def test_a_dry_run_and_a_plain_init_without_a_terminal_learn_nothing(past, backstory, home):
    learned = backstory.json("init", "--learn", "--dry-run")["learned"]
    assert (learned["history"]["reverts"], learned["sessions"]["candidates"]) == (1, 1)
    assert not home.exists()
    backstory("init")
    assert backstory.json("list", "--all")["results"] == []


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "count"), [(b"\n", 3), (b"n\n", 0)])
def test_a_plain_init_in_a_terminal_offers_it(past, backstory, project, answer, count):
    ours, theirs = os.openpty()
    os.write(ours, answer)
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    subprocess.run(
        [*LAUNCH, "init"], cwd=project, timeout=60, env={**os.environ, "TERM": "dumb"}, **streams
    )
    assert b"Learn from this project" in os.read(ours, 4096)
    os.close(ours), os.close(theirs)
    assert len(backstory.json("list")["results"]) == count


def test_learning_after_an_undo_brings_everything_back_each_time(past, memory):
    learn(memory)
    learned = live(memory)
    for _ in range(2):
        learning.unlearn(memory.ws)
        assert live(memory) == []
        learn(memory)
        assert live(memory) == learned


def test_an_undo_spares_what_was_there_what_was_adopted_and_what_came_meanwhile(
    past, memory, open_memory, project, clock
):
    sources.import_path(memory.ws, project / "CLAUDE.md")
    (project / "CLAUDE.md").write_text("## Money\n\nAmounts are mills.\n", encoding="utf-8")

    def step(label):
        if "commits" in label:
            open_memory(project, clock=clock).write(Draft("Saved by another process"))
        return nullcontext(silent)

    learn(memory, step)
    memory.act(next(e.id for e in memory.entries() if "make" in e.record.text), Action.PIN)
    assert learning.unlearn(memory.ws).kept == 2
    assert live(memory) == [
        "- `make test`: pytest",
        "Amounts are mills.",
        "Saved by another process",
    ]


def test_an_undo_covers_later_changes_to_its_sources_and_stops_following_them(
    past, memory, open_memory, project, clock
):
    learn(memory)
    (project / "CLAUDE.md").write_text("## Time\n\nAll is in UTC.\n", encoding="utf-8")
    assert "All is in UTC." in live(open_memory(project, clock=clock))
    learning.unlearn(memory.ws)
    (project / "Makefile").write_text("lint:\n\truff\n", encoding="utf-8")
    assert live(open_memory(project, clock=clock)) == []


def test_an_undo_spares_a_rule_that_was_said_again_and_one_that_was_guarded(
    past, memory, open_memory, project, clock
):
    learn(memory)
    clock.advance(1)
    Capture(open_memory(project, Actor(Origin.HOOK, "claude", "new"), clock=clock).ws).prompt(RULE)
    decisions.add(
        memory.ws, next(e.id for e in memory.entries() if "make" in e.record.text), ["pytest*"]
    )
    assert learning.unlearn(memory.ws).kept == 2
    assert candidates(memory) == [RULE] and in_force(memory.ws)


def test_an_undone_rule_is_captured_when_it_is_said_again(
    past, memory, open_memory, project, clock
):
    learn(memory)
    learning.unlearn(memory.ws)
    Capture(open_memory(project, Actor(Origin.HOOK, "claude", "new"), clock=clock).ws).prompt(RULE)
    assert candidates(memory) == [RULE]


def test_a_broken_part_or_no_git_leaves_the_rest_to_be_learned(open_memory, tmp_path):
    (folder := tmp_path / "plain").mkdir()
    for name, text in {**FILES, "package.json": "{"}.items():
        (folder / name).write_text(text, encoding="utf-8")
    learned = learn(open_memory(folder))
    assert (learned.imports.created, learned.tasks.created, learned.history) == (1, 1, None)
    assert "package.json" in learned.warnings[0]


def test_past_sessions_of_gemini_cursor_and_opencode_are_read_for_this_project_alone(
    memory, project, tmp_path
):
    user_folder = Path.home()
    (database := user_folder / ".local/share/opencode/opencode.db").parent.mkdir(parents=True)
    with closing(sqlite3.connect(database, isolation_level=None)) as db:
        db.executescript(
            "CREATE TABLE session (id, directory, parent_id, time_updated);"
            "CREATE TABLE message (id, session_id, time_created, data);"
            "CREATE TABLE part (id, message_id, data);"
        )
        for name, folder in (("ours", project), ("other", tmp_path / "other")):
            chats = user_folder / ".gemini/tmp" / name
            said = {"type": "user", "content": f"Gemini {name}"}
            append(chats / "chats/session-1.jsonl", {"sessionId": name}, said)
            (chats / ".project_root").write_text(str(folder), encoding="utf-8")
            slug = "-".join(folder.parts[1:]) if os.name != "nt" else "-".join(folder.parts)
            slug = slug.replace(":\\", "")
            said = {"role": "user", "message": {"content": f"Cursor {name}"}}
            append(user_folder / ".cursor/projects" / slug / "agent-transcripts/a/a.jsonl", said)
            part = json.dumps({"type": "text", "text": f"OpenCode {name}"})
            db.execute("INSERT INTO session VALUES (?, ?, NULL, 1)", (name, str(folder)))
            db.execute("""INSERT INTO message VALUES (?1, ?1, 1, '{"role": "user"}')""", [name])
            db.execute("INSERT INTO part VALUES (?1, ?1, ?2)", [name, part])
    learn(memory)
    assert live(memory) == ["Cursor ours", "Gemini ours", "OpenCode ours"]
    assert learn(memory).sessions.bytes_read == 0


def test_a_personal_rule_from_its_sessions_is_named_undone_and_brought_back(project, backstory):
    rule, other = "In all my repos, never add emojis.", "In all my projects, always sign commits."
    append(Path.home() / ".claude/projects/shop/old.jsonl", user(rule, cwd=str(project)))
    backstory.hook("prompt", prompt=other)
    for _ in range(2):
        assert f"1 rule for all your projects\n    {rule}" in backstory("init", "--learn")
        assert rule in backstory("context")
        backstory("unlearn")
        left = backstory("context")
        assert rule not in left and other in left
