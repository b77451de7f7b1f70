"""This repository's own wiring and its plugin must be what the code would write."""

import json
import subprocess
import tomllib
from pathlib import Path

import pytest

from core.hosts.wiring import claude, claude_mod
from core.hosts.wiring.launcher import Launcher

ROOT = Path(__file__).parents[3]


def committed(name):
    return json.loads((ROOT / name).read_bytes())


@pytest.mark.parametrize("name", [".mcp.json", ".claude/settings.json"])
def test_our_own_wiring_is_what_project_scope_writes(wirer, name):
    wirer.init(scope="project")
    assert committed(name) == json.loads(wirer.text(name))


@pytest.mark.parametrize(
    ("name", "piece"),
    [("hooks/hooks.json", claude.hooks), (".mcp.json", claude.server)],
)
def test_the_plugin_wires_what_init_wires(name, piece):
    written = piece(ROOT / name, Launcher.portable("plugin")).add("")
    mod = {"modules": ["./register.js"]} if piece is claude.hooks else {}
    assert committed(f"plugin/{name}") == json.loads(written) | mod


def test_init_writes_the_plugins_mod_with_this_installations_command():
    source = claude_mod.source(Launcher(("/opt/backstory",), "/data"))
    assert '["/opt/backstory", "reflect", "--carry", "claude", "--home", "/data"]' in source


def test_the_plugin_has_the_packages_version():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    assert committed("plugin/.claude-plugin/plugin.json")["version"] == project["version"]


def test_committed_hooks_do_nothing_where_backstory_is_not_installed(tmp_path):
    events = committed(".claude/settings.json")["hooks"].values()
    for group in (group for groups in events for group in groups):
        command = group["hooks"][0]["command"]
        done = subprocess.run(command, shell=True, env={"PATH": str(tmp_path)}, capture_output=True)
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
