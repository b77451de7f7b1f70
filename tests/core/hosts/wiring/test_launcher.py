import json
import subprocess
import sys
from functools import partial

import pytest

from core.hosts import claude
from core.hosts.wiring.launcher import Launcher, parse_hook
from core.hosts.wiring.shells import posix, powershell

AWKWARD = 'it\'s a "dir" ‘q’ $HOME `id` ; é'


def run(command, stdin="{}"):
    return subprocess.run(command, shell=True, input=stdin, capture_output=True, encoding="utf-8")


def test_awkward_paths_reach_the_program_as_they_are(tmp_path):
    python = tmp_path / AWKWARD
    python.symlink_to(sys.executable)
    echo = (str(python), "-c", "import json, sys; print(json.dumps(sys.argv[1:]))")
    done = run(Launcher(echo, home=f"/{AWKWARD}").hook("stop", claude.HOST)["command"])
    assert json.loads(done.stdout) == ["hook", "stop", "--host", "claude", "--home", f"/{AWKWARD}"]


def test_another_python_first_on_the_path_is_not_the_one_launched(
    backstory, project, home, tmp_path, monkeypatch
):
    backstory("note", "Deploys go out on Tuesday.")
    for name in ("python", "python3", "backstory"):
        (impostor := tmp_path / name).write_text("#!/bin/sh\necho impostor\n", "utf-8")
        impostor.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=":")
    command = Launcher.installed(str(home)).hook("session-start", claude.HOST)["command"]
    assert "Tuesday" in run(command, json.dumps({"cwd": str(project)})).stdout


@pytest.mark.parametrize(
    "program",
    [
        ("/no/such/python", "-I", "-m", "backstory"),
        (sys.executable, "-I", "-S", "-m", "backstory"),
        (sys.executable, "--no-such-flag", "-m", "backstory"),
        ("backstory-is-not-on-path",),
    ],
)
def test_the_command_succeeds_in_silence_when_backstory_is_gone(program):
    done = run(Launcher(program, home="/data").hook("prompt", claude.HOST)["command"])
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize("shell", [posix, powershell, partial(powershell, piped=True)])
@pytest.mark.parametrize(
    "launcher",
    [Launcher.portable("project"), Launcher((f"/{AWKWARD}", "-I", "-m", "backstory"), AWKWARD)],
)
def test_our_own_commands_are_recognised(shell, launcher):
    assert parse_hook(shell(launcher.hook_words("stop", "codex"))) == launcher


@pytest.mark.parametrize(
    "command",
    [
        "echo backstory hook stop",
        "~/backstory/notify.sh hook",
        "backstory sync",
        "backstory hook stop && make",
        "backstory 'unclosed",
        None,
    ],
)
def test_other_peoples_commands_are_not(command):
    assert parse_hook(command) is None
