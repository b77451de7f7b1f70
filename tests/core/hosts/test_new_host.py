"""Adding a host is its module, its wiring and one line, shown on a copy of the source."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[3]

MODULE = """
from core.hosts.host import Host
from core.hosts.items import Prompt


class Acme(Host):
    name, title, aliases = "acme", "Acme Agent", ("acme-cli",)
    settings_folder = ("ACME_HOME", ".acme")
    events = {"session-start": "begin", "prompt": "ask", "stop": "rest"}
    listens = {"session-start": "begin", "prompt": "ask"}
    instructions = ("ACME.md",)
    has_transcripts = True
    past_transcripts = ("chats/*.jsonl",)

    def read(self, event, raw, environ):
        return super().read(event, {**raw, "prompt": raw.get("typed")}, environ)

    def context_fields(self, payload, name, context):
        return {"say": context}

    def items(self, line):
        yield Prompt(line["typed"])

    def origin(self, line):
        return line["in"], None


HOST = Acme()
"""

WIRING = """
from core.hosts.acme import HOST
from core.hosts.wiring.json_pieces import Hooks, Server, grouped_hooks, server_fields
from core.hosts.wiring.site import Wiring


def wiring(site, scope):
    launcher = site.launcher(scope)
    folder = site.folder(*HOST.settings_folder) if scope == "user" else site.root / ".acme"
    server = Server(folder / "acme.json", ("tools",), server_fields(launcher.server()))
    return Wiring(Hooks(folder / "acme.json", grouped_hooks(launcher, HOST)), (server,))
"""


@pytest.fixture
def shell(tmp_path, project):
    """Runs a command line where `backstory` is a copy that has the new host."""
    copy = tmp_path / "copy"
    for name in ("core", "dashboard", "mcp_server", "plugin", "scripts"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "backstory.py", copy)
    (copy / "core/hosts/acme.py").write_text(MODULE, "utf-8")
    (copy / "core/hosts/wiring/acme.py").write_text(WIRING, "utf-8")
    table = copy / "core/hosts/__init__.py"
    with_line = table.read_text("utf-8").replace("NAMES = (\n", 'NAMES = (\n    "acme",\n')
    table.write_text(with_line, "utf-8")
    (program := tmp_path / "bin/backstory").parent.mkdir()
    launch = shlex.join([sys.executable, "-I", str(copy / "backstory.py")])
    program.write_text(f'#!/bin/sh\nexec {launch} "$@"\n', "utf-8")
    program.chmod(0o755)
    environ = os.environ | {"PATH": f"{program.parent}{os.pathsep}{os.environ['PATH']}"}

    def run(line, stdin=""):
        options = {"cwd": project, "env": environ, "capture_output": True, "encoding": "utf-8"}
        done = subprocess.run(line, shell=True, input=stdin, **options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.mark.skipif(os.name == "nt", reason="the stand-in command is a shell script")
def test_an_invented_host_is_wired_run_mined_checked_and_removed(shell, project):
    assert "Wired Acme Agent" in shell("backstory init --agent acme-cli --scope project")
    hooks = json.loads((project / ".acme/acme.json").read_bytes())["hooks"]

    def fire(event, session, **fields):
        payload = {"session_id": session, "cwd": str(project), **fields}
        return shell(hooks[event][0]["hooks"][0]["command"], json.dumps(payload))

    fire("ask", "one", typed="Never use floats for money.")
    (chat := Path.home() / ".acme/chats/old.jsonl").parent.mkdir(parents=True)
    line = {"in": str(project), "typed": "Always run the linter before you commit."}
    chat.write_text(json.dumps(line) + "\n", "utf-8")
    shell("backstory mine --write --agent acme")
    (project / "ACME.md").write_text("## Deploys\nShip on Tuesday.\n", "utf-8")
    shell("backstory import ACME.md")

    given = json.loads(fire("begin", "two"))["say"]
    assert ("floats" in given, "linter" in given, "Tuesday" in given) == (True, True, False)
    assert "Acme Agent (project): the hook and the server answer." in shell("backstory doctor")
    shell("backstory uninstall")
    assert not (project / ".acme").exists()
