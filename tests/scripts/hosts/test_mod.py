"""Claude Code's mod as `init` installs it, and what `doctor` says of it."""

import json
import os
import shutil
import sys

import pytest

from core.health import doctor
from core.hosts.wiring import mod_checks
from tests.scratch import make_repository

LOCAL = ".claude/settings.local.json"


def mods(wirer):
    return sorted(path for path in wirer.snapshot() if path.name == "register.js")


def reflection(memory):
    return [(c.level, c.message) for c in doctor.examine(memory.ws) if c.name == "reflect"]


@pytest.fixture(autouse=True)
def no_client(monkeypatch, tmp_path):
    """Whatever is installed on this machine is never asked for its version."""
    monkeypatch.setattr(
        mod_checks, "program_on_path", lambda name: shutil.which(name, path=tmp_path)
    )


@pytest.mark.parametrize(("scope", "copies"), [("local", 1), ("project", 2), ("user", 1)])
def test_every_scope_installs_it_and_uninstall_leaves_nothing(wirer, scope, copies):
    wirer.put("~/.claude/plugins/known_marketplaces.json", '{"theirs": {}}')
    wirer.put("~/.claude/plugins/installed_plugins.json", '{"version": 2, "plugins": {}}')
    before = wirer.snapshot()
    wirer.init(scope=scope)
    assert len(mods(wirer)) == copies
    wirer.uninstall(None, scope)
    assert wirer.snapshot() == before


def test_uninstall_in_one_repository_leaves_anothers_working(wirer, tmp_path):
    other = make_repository(tmp_path / "other")
    wirer.init(folder=other)
    wirer.init()
    wirer.uninstall()
    assert mod_checks.obstacle(wirer.site(other)) is None
    assert len(mods(wirer)) == 1


def test_a_repository_that_moved_enables_one_copy(wirer):
    theirs = {"backstory-reader@backstory-0000abcd": True, "tally@theirs": True}
    wirer.put(LOCAL, json.dumps({"enabledPlugins": theirs}))
    wirer.init()
    assert wirer.text(LOCAL).count("backstory-reader@") == 1
    wirer.uninstall()
    assert json.loads(wirer.text(LOCAL)) == {"enabledPlugins": {"tally@theirs": True}}


def test_a_list_of_plugins_in_another_form_is_left_alone(wirer):
    wirer.put("~/.claude/plugins/installed_plugins.json", old := '{"version": 1, "plugins": {}}')
    wirer.init()
    assert wirer.text("~/.claude/plugins/installed_plugins.json") == old
    assert mod_checks.obstacle(wirer.site()) is None


def test_init_says_in_one_line_what_it_spends_and_how_to_stop_it(backstory):
    (line,) = [line for line in backstory("init").splitlines() if "quota" in line]
    assert "calls a day" in line
    assert "backstory config set reflect_with none" in line
    assert "reflect_with none --layer user" in backstory("init", "--scope", "user")
    backstory("config", "set", "reflect_with", "none")
    assert "quota" not in backstory("init")


def test_wiring_without_the_mod_is_reported_and_gains_it_on_init(wirer, memory):
    assert reflection(memory) == []
    wirer.init()
    mods(wirer)[0].unlink()
    ((level, message),) = reflection(memory)
    assert (level, "not installed" in message, "invited" in message) == ("warning", True, True)
    wirer.init()
    assert [level for level, _ in reflection(memory)] == ["ok"]


def test_doctor_says_when_it_is_disabled(wirer, memory):
    wirer.init()
    settings = json.loads(wirer.text(LOCAL))
    settings["enabledPlugins"] = dict.fromkeys(settings["enabledPlugins"], False)
    wirer.put(LOCAL, json.dumps(settings))
    assert "The mod is disabled" in reflection(memory)[0][1]


def test_doctor_says_when_all_hooks_are_off(wirer, memory):
    wirer.init()
    wirer.put("~/.claude/settings.json", '{"disableAllHooks": true}')
    assert "The mod is disabled" in reflection(memory)[0][1]


def test_doctor_says_when_a_session_ran_without_it(wirer, backstory, open_memory, project):
    backstory("init")
    backstory.hook("session-start", source="startup")
    assert "did not run in the latest session" in reflection(open_memory(project))[0][1]
    backstory("reflect", "--carry", "claude", "--session", "s1")
    assert reflection(open_memory(project))[0][0] == "ok"


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
@pytest.mark.parametrize(("version", "is_old"), [("2.1.99", True), ("2.1.287", False)])
def test_doctor_says_when_the_client_is_too_old(wirer, memory, tmp_path, version, is_old):
    (tmp_path / "claude").write_text(f"#!/bin/sh\necho '{version} (Claude Code)'", encoding="utf-8")
    os.chmod(tmp_path / "claude", 0o700)
    wirer.init()
    assert ("too old" in reflection(memory)[0][1]) is is_old
