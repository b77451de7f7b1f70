"""A machine as each release left it: its store, shared files, export and hosts' settings."""

import json
import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from core.store import migrations
from tests.core.learn import talk
from tests.release.answers import lost
from tests.release.make_upgrade_fixture import HOSTS, RULE, SCOPES
from tests.release.releases import FIRST, RELEASES, install, kept, lay_out

first_only = pytest.mark.parametrize("release", [FIRST], ids=["a6b3ac9"])


@pytest.fixture(params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    return request.param


@pytest.fixture
def machine(release, project, home, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    return install(release, home)


def listed_then(release):
    """A score was a guess at whether words last. It now says how often they were needed."""
    listing = by_id(kept(release, "list.json"))
    return {id: {n: v for n, v in row.items() if n != "score"} for id, row in listing.items()}


def by_id(listing):
    return {record["id"]: record for record in listing["results"]}


def test_store_and_settings_read_as_they_did(release, machine, backstory):
    assert lost(listed_then(release), by_id(backstory.json("list", "--all"))) == []
    assert "1500" in backstory("config", "get", "budget")


@first_only
def test_doctor_explains_why_the_server_of_an_open_session_fails(machine, backstory):
    assert "Restart any such session." in backstory.run("doctor").stdout


def test_what_is_written_as_the_store_is_upgraded_is_kept(release, machine, backstory):
    store = machine[0]
    with closing(sqlite3.connect(store)) as server:
        server.execute("PRAGMA journal_mode = WAL")
        with server:  # it stays in the WAL while this connection is open
            server.execute("INSERT INTO meta VALUES ('last word', 'kept')")
        assert lost(listed_then(release), by_id(backstory.json("list", "--all"))) == []
        # By this the release refuses each later call, where it might have half saved it.
        assert server.execute("PRAGMA user_version").fetchone()[0] == migrations.latest()
    for path in (store, *store.parent.glob("backups/*-format?.db")):
        with closing(sqlite3.connect(path)) as db:
            assert ("last word", "kept") in db.execute("SELECT * FROM meta").fetchall()


def test_export_restores_into_a_new_store(release, backstory):
    backstory("import", release / "export.jsonl")
    own = {id: row for id, row in listed_then(release).items() if row.get("scope") != "personal"}
    assert lost(own, by_id(backstory.json("list", "--all"))) == []


def test_a_clone_reads_the_shared_files(release, backstory, tmp_path):
    lay_out({k: v for k, v in kept(release, "files.json").items() if "/.backstory/" in k}, tmp_path)
    assert [r["text"] for r in backstory.json("list")["results"]] == ["Orders live in SQLite."]


@pytest.mark.skipif(os.name == "nt", reason="the fixture was wired on Linux")
@pytest.mark.parametrize("scope", SCOPES)
def test_wiring_still_recalls_passes_doctor_and_comes_out(
    release, machine, backstory, tmp_path, scope
):
    lay_out(wiring := kept(release, f"wiring-{scope}.json"), tmp_path)
    texts = "\n".join((tmp_path / name).read_text("utf-8") for name in wiring)
    commands = set(re.findall(r'"([^"]* hook session-start [^"]*)"', texts))
    assert len(commands) == 5  # OpenCode's is a plugin
    for number, command in enumerate(commands):
        payload = json.dumps({"session_id": f"s{number}", "cwd": str(backstory.folder)})
        done = subprocess.run(command, shell=True, input=payload, capture_output=True, text=True)
        assert all(words in done.stdout for words in (RULE, "SQLite", "30s")), command

    assert backstory.run("doctor").returncode == 0
    backstory("uninstall", "--agent", HOSTS, "--scope", scope)
    left = [tmp_path / name for name in wiring if (tmp_path / name).exists()]
    assert [path for path in left if "backstory" in path.read_text("utf-8").lower()] == []


@first_only
def test_old_wiring_is_told_of_the_new_hooks_once_and_init_adds_them(
    release, machine, backstory, tmp_path
):
    lay_out(kept(release, "wiring-local.json"), tmp_path)
    new = "before-command, after-command"
    starts = [backstory.hook("session-start", name, source="startup") for name in ("a", "b")]
    assert [f"would add new hooks ({new})" in given for given in starts] == [True, False]
    assert backstory("doctor").count(f"init would add: {new}") == 6
    backstory("init", "--agent", HOSTS)
    assert "would add" not in backstory("doctor")
    hooks = json.loads((backstory.folder / ".claude/settings.local.json").read_bytes())["hooks"]
    assert [len(hooks[name]) for name in ("PostToolUse", "PostToolUseFailure")] == [2, 1]


@pytest.mark.parametrize("release", RELEASES[1:2], ids=["ec36c27"])
def test_wiring_that_guards_no_edits_is_told_so_and_codexs_approved_hook_stays(
    release, machine, backstory, tmp_path
):
    def codex_hooks():
        hooks = json.loads((backstory.folder / ".codex/hooks.json").read_bytes())["hooks"]
        return [group["matcher"] for group in hooks["PreToolUse"]]

    lay_out(kept(release, "wiring-local.json"), tmp_path)
    new, approved = "before-command for edits", codex_hooks()
    assert f"would add new hooks ({new})" in backstory.hook("session-start", source="startup")
    assert backstory("doctor").count(f"init would add: {new}") == 6
    assert "approve the hooks in /hooks" in backstory("init", "--agent", HOSTS)
    assert "would add" not in backstory("doctor")
    assert codex_hooks() == [*approved, "^apply_patch$"]


@pytest.mark.skipif(os.name == "nt", reason="the fixture was wired on Linux")
@pytest.mark.parametrize("scope", SCOPES)
def test_init_over_old_wiring_leaves_what_a_first_init_does(release, backstory, tmp_path, scope):
    def wired():
        backstory("init", "--agent", HOSTS, "--scope", scope)
        texts = {name: (tmp_path / name).read_text("utf-8") for name in wiring}
        return {name: sorted(re.findall(r" hook [\w-]+", text)) for name, text in texts.items()}

    lay_out(wiring := kept(release, f"wiring-{scope}.json"), tmp_path)
    upgraded = wired()
    backstory("uninstall", "--agent", HOSTS, "--scope", scope)
    assert upgraded == wired()


@first_only
def test_old_wiring_learns_lessons_from_the_transcript(machine, backstory, tmp_path):
    failed = talk.tool("Bash", True, "zsh: command not found: python", command="python build.py")
    transcript = talk.append(
        tmp_path / "t", *failed, *talk.tool("Bash", command="python3 build.py")
    )
    backstory.hook("stop", transcript_path=transcript, last_assistant_message="Built it.")
    learned = [each["text"] for each in backstory.json("review")["results"]]
    assert any("`python3 build.py` worked" in text for text in learned)


def test_a_candidate_of_the_release_is_a_rule_that_a_change_of_mind_replaces(machine, backstory):
    assert RULE in backstory.hook("session-start", "s0", source="startup")
    backstory.hook("prompt", prompt="From now on, always use floats for money.")
    assert RULE not in backstory.hook("session-start", "s2", source="startup")
