"""A machine as release a6b3ac9 left it: its store, shared files, export and hosts' settings."""

import gzip
import json
import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from core.hosts.wiring.launcher import Launcher
from tests.core.capture import talk
from tests.release.answers import lost
from tests.release.make_fixture import PLACE, move_store
from tests.release.make_upgrade_fixture import HOSTS, PYTHON, RULE, SCOPES

FIXTURE = Path(__file__).with_name("a6b3ac9")


def kept(name):
    return json.loads((FIXTURE / name).read_bytes())


def lay_out(files, top):
    python = Launcher.installed(str(top)).program[0]
    for name, text in files.items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_text(text.replace(PYTHON, python).replace(PLACE, str(top)), "utf-8")


@pytest.fixture
def machine(project, tmp_path, home, monkeypatch):
    lay_out(kept("files.json"), tmp_path)
    (folder,) = home.glob("proj_*")
    (folder / "memory.db").write_bytes(gzip.decompress((FIXTURE / "memory.db.gz").read_bytes()))
    move_store(folder / "memory.db", PLACE, str(tmp_path))
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")


def by_id(listing):
    return {record["id"]: record for record in listing["results"]}


def test_store_and_settings_read_as_they_did(machine, backstory):
    assert lost(by_id(kept("list.json")), by_id(backstory.json("list", "--all"))) == []
    assert "1500" in backstory("config", "get", "budget")


def test_doctor_explains_why_the_server_of_an_open_session_fails(machine, backstory):
    assert "Restart any such session." in backstory.run("doctor").stdout


def test_what_is_written_as_the_store_is_upgraded_is_kept(machine, backstory, home):
    (store,) = home.glob("proj_*/memory.db")
    with closing(sqlite3.connect(store)) as server:
        server.execute("PRAGMA journal_mode = WAL")
        with server:  # it stays in the WAL while this connection is open
            server.execute("INSERT INTO meta VALUES ('last word', 'kept')")
        assert lost(by_id(kept("list.json")), by_id(backstory.json("list", "--all"))) == []
        # By this the release refuses each later call, where it might have half saved it.
        assert server.execute("PRAGMA user_version").fetchone()[0] > 1
    for path in (store, *store.parent.glob("backups/*-format1.db")):
        with closing(sqlite3.connect(path)) as db:
            assert ("last word", "kept") in db.execute("SELECT * FROM meta").fetchall()


def test_export_restores_into_a_new_store(backstory):
    backstory("import", FIXTURE / "export.jsonl")
    assert lost(by_id(kept("list.json")), by_id(backstory.json("list", "--all"))) == []


def test_a_clone_reads_the_shared_files(backstory, tmp_path):
    lay_out({k: v for k, v in kept("files.json").items() if "/.backstory/" in k}, tmp_path)
    assert [r["text"] for r in backstory.json("list")["results"]] == ["Orders live in SQLite."]


@pytest.mark.skipif(os.name == "nt", reason="the fixture was wired on Linux")
@pytest.mark.parametrize("scope", SCOPES)
def test_wiring_still_recalls_passes_doctor_and_comes_out(machine, backstory, tmp_path, scope):
    lay_out(wiring := kept(f"wiring-{scope}.json"), tmp_path)
    texts = "\n".join((tmp_path / name).read_text("utf-8") for name in wiring)
    commands = set(re.findall(r'"([^"]* hook session-start [^"]*)"', texts))
    assert len(commands) == 5  # OpenCode's is a plugin
    for number, command in enumerate(commands):
        payload = json.dumps({"session_id": f"s{number}", "cwd": str(backstory.folder)})
        done = subprocess.run(command, shell=True, input=payload, capture_output=True, text=True)
        assert all(words in done.stdout for words in (RULE, "SQLite", "30s", "refunds")), command

    assert backstory.run("doctor").returncode == 0
    backstory("uninstall", "--agent", HOSTS, "--scope", scope)
    left = [tmp_path / name for name in wiring if (tmp_path / name).exists()]
    assert [path for path in left if "backstory" in path.read_text("utf-8").lower()] == []


def test_old_wiring_is_told_of_the_new_hooks_once_and_init_adds_them(machine, backstory, tmp_path):
    lay_out(kept("wiring-local.json"), tmp_path)
    new = "before-command, after-command"
    starts = [backstory.hook("session-start", name, source="startup") for name in ("a", "b")]
    assert [f"would add new hooks ({new})" in given for given in starts] == [True, False]
    assert backstory("doctor").count(f"init would add: {new}") == 6
    backstory("init", "--agent", HOSTS)
    assert "would add" not in backstory("doctor")
    hooks = json.loads((backstory.folder / ".claude/settings.local.json").read_bytes())["hooks"]
    assert [len(hooks[name]) for name in ("PostToolUse", "PostToolUseFailure")] == [2, 1]


def test_old_wiring_learns_lessons_from_the_transcript(machine, backstory, tmp_path):
    failed = talk.tool("Bash", True, "zsh: command not found: python", command="python build.py")
    transcript = talk.append(
        tmp_path / "t", *failed, *talk.tool("Bash", command="python3 build.py")
    )
    backstory.hook("stop", transcript_path=transcript, last_assistant_message="Built it.")
    assert "`python3 build.py` worked" in backstory.hook("session-start", "s2", source="startup")


def test_a_candidate_of_the_release_is_a_rule_that_a_change_of_mind_replaces(machine, backstory):
    assert backstory.json("review")["results"][0]["score"] >= 0.5
    backstory.hook("prompt", prompt="From now on, always use floats for money.")
    assert RULE not in backstory.hook("session-start", "s2", source="startup")
