import json
import os
import sys
from pathlib import Path

import pytest

from core.hosts.wiring.launcher import Launcher
from core.project.location import locate
from scripts.hosts import trial
from scripts.hosts.checks import check_hosts
from scripts.hosts.passes import Passes
from scripts.hosts.survey import HOSTS

LOCAL = ".claude/settings.local.json"


def problems(wirer):
    findings = check_hosts(locate(str(wirer.root)))
    assert all(finding.remedy for finding in findings if finding.level != "ok")
    return " ".join(finding.message for finding in findings if finding.level == "problem")


def test_nothing_wired_is_nothing_to_report(wirer):
    assert check_hosts(locate(str(wirer.root))) == []


def test_sound_wiring_passes_a_real_trial_that_leaves_nothing_behind(wirer, home):
    wirer.init(",".join(HOSTS))
    before = wirer.snapshot()
    findings = check_hosts(locate(str(wirer.root)))
    assert [(x.host, x.level) for x in findings] == [(name, "ok") for name in HOSTS]
    assert wirer.snapshot() == before
    assert not list(home.rglob("*.db"))


@pytest.mark.parametrize(
    ("name", "damage", "expected"),
    [
        ("~/.claude.json", lambda text: "{}", "has lost the MCP server"),
        (LOCAL, lambda text: "{}", "has lost the hooks"),
        (LOCAL, lambda text: text[:-5], "not valid JSON"),
        (LOCAL, lambda text: text.replace("/bin/python", "/bin/gone"), "/bin/gone is gone"),
        (LOCAL, lambda text: text.replace("--home ", "--home /other"), "keeps its memory in"),
        (LOCAL, lambda text: '{"disableAllHooks": true,' + text[1:], "turns all hooks off"),
    ],
)
def test_each_way_that_wiring_breaks_is_named(wirer, name, damage, expected):
    wirer.init()
    wirer.put(name, damage(wirer.text(name)))
    assert expected in problems(wirer)


def test_portable_wiring_needs_the_command_on_path(wirer, monkeypatch):
    wirer.init(scope="project")
    monkeypatch.setenv("PATH", "")
    assert "not on PATH" in problems(wirer)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent))
    assert problems(wirer) == ""


def test_a_program_named_in_a_settings_file_is_never_run(wirer):
    wirer.init()
    planted = wirer.put("python", f"#!/bin/sh\ntouch {wirer.path('ran')}\n")
    planted.chmod(0o755)
    settings = json.loads(wirer.text(LOCAL))
    command = f"{planted} -I -m backstory hook session-start"
    settings["hooks"]["SessionStart"][0]["hooks"][0]["command"] = command
    wirer.put(LOCAL, json.dumps(settings))
    (finding,) = check_hosts(locate(str(wirer.root)))
    assert finding.level == "warning"
    assert not wirer.path("ran").exists()


@pytest.mark.parametrize("broken", ["note", "serve", "hook"])
def test_the_trial_fails_whichever_command_is_broken(broken):
    script = (
        f"import sys, backstory; sys.exit('Boom') if {broken!r} in sys.argv else backstory.main()"
    )
    with trial.scratch(os.environ) as bench:
        assert "Boom" in bench.failure(Launcher((sys.executable, "-I", "-c", script)), "claude")


def test_a_passed_trial_counts_until_an_installed_file_changes(wirer, home, tmp_path, monkeypatch):
    def is_tried(**options):
        (finding,) = check_hosts(locate(str(wirer.root)), **options)
        assert finding.level == "ok"
        return finding.message.endswith("answer.")

    (library := tmp_path / "packages/library/part.py").parent.mkdir(parents=True)
    library.write_text("", "utf-8")
    monkeypatch.setattr("site.getsitepackages", lambda: [str(tmp_path / "packages")])
    home.mkdir(exist_ok=True)
    wirer.init("claude")
    assert [is_tried(), is_tried(), is_tried(afresh=True)] == [True, False, True]
    library.write_text("broken", "utf-8")
    assert is_tried()


def test_no_pass_is_kept_for_a_failure_or_for_another_installation(tmp_path):
    passes = Passes(str(tmp_path), os.environ)
    (other := tmp_path / "backstory").touch(0o755)
    ours, theirs = Launcher.installed(str(tmp_path)), Launcher((str(other),))
    for launcher in (ours, theirs):
        passes.put(launcher, "claude", passed=True)
    assert passes.has(ours, "claude") and not passes.has(ours, "codex")
    assert not passes.has(theirs, "claude")
    passes.put(ours, "claude", passed=False)
    assert not Passes(str(tmp_path), os.environ).has(ours, "claude")
