"""The hooks that `init` writes, in each shell that a host may run them in."""

import json
import os
import shutil
import subprocess
import sys

import pytest

from core.hosts.wiring import launcher

DECISION = "Café orders close at ten."
RULE = "Всегда используй uv, never pip."
FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "cursor": ".cursor/hooks.json",
    "gemini": ".gemini/settings.json",
}
EVENTS = {"cursor": "beforeSubmitPrompt", "gemini": "BeforeAgent"}


@pytest.fixture
def pwsh():
    return shutil.which("pwsh") or pytest.skip("PowerShell is not installed")


@pytest.fixture(autouse=True)
def installed(backstory, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    monkeypatch.setenv("POWERSHELL_TELEMETRY_OPTOUT", "1")
    monkeypatch.setenv("POWERSHELL_UPDATECHECK", "Off")
    backstory("note", DECISION, "--kind", "decision")


@pytest.fixture
def on_windows(monkeypatch):
    monkeypatch.setattr(launcher, "_ON_WINDOWS", True)


def prompt_hook(wirer, host, file=None):
    hooks = json.loads(wirer.text(file or FILES[host]))["hooks"]
    (entry,) = hooks[EVENTS.get(host, "UserPromptSubmit")]
    return entry.get("hooks", [entry])[0]


def works(command, shell, wirer, backstory, *, piped=False):
    """Whether a prompt is both answered and kept, with all its letters."""
    payload = {
        "session_id": "s1",
        "cwd": str(wirer.root),
        "prompt": f"When do café orders close? {RULE}",
    }
    text = json.dumps(payload, ensure_ascii=False)
    if piped:
        file = wirer.put("~/payload.json", text)
        command, text = f"Get-Content '{file}' -Raw | & {{ $input | {command} }}", ""
    done = subprocess.run([*shell, command], input=text.encode(), capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
    answer = json.dumps(json.loads(done.stdout), ensure_ascii=False)
    return DECISION in answer and RULE in backstory("list", "--kind", "episode")


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
@pytest.mark.parametrize("host", FILES)
def test_hooks_committed_on_windows_run_in_a_posix_shell(wirer, backstory, on_windows, host):
    wirer.init(host, "project")
    assert works(prompt_hook(wirer, host)["command"], ["sh", "-c"], wirer, backstory)


@pytest.mark.parametrize("host", FILES)
def test_hooks_committed_elsewhere_run_in_powershell(wirer, backstory, pwsh, host):
    wirer.init(host, "project")
    entry = prompt_hook(wirer, host)
    command = entry.get("commandWindows", entry["command"])
    assert works(
        command, [pwsh, "-NoProfile", "-Command"], wirer, backstory, piped=host == "cursor"
    )


@pytest.mark.parametrize("host", FILES)
def test_local_hooks_written_on_windows_run_in_powershell(wirer, backstory, pwsh, on_windows, host):
    wirer.init(host)
    entry = prompt_hook(wirer, host, ".claude/settings.local.json" if host == "claude" else None)
    assert entry.get("shell") == ("powershell" if host == "claude" else None)
    shell = [pwsh, "-NoProfile", "-Command"]
    assert works(entry["command"], shell, wirer, backstory, piped=host == "cursor")
    assert {change.action for change in wirer.init(host).changes} == {"unchanged"}


def test_claude_code_gets_bash_where_git_brings_one(wirer, on_windows, monkeypatch):
    wirer.put("~/Git/bin/bash.exe", "")
    git = wirer.path("~/Git/cmd/git")
    git.parent.mkdir()
    git.symlink_to(shutil.which("git"))
    monkeypatch.setenv("PATH", str(git.parent), prepend=os.pathsep)
    wirer.init("claude")
    entry = prompt_hook(wirer, "claude", ".claude/settings.local.json")
    assert entry["command"].endswith("|| true") and "shell" not in entry


def test_a_committed_hook_succeeds_in_powershell_without_backstory(wirer, pwsh):
    wirer.init("claude", "project")
    command = prompt_hook(wirer, "claude")["command"].replace("backstory", "not-installed")
    done = subprocess.run(
        [pwsh, "-NoProfile", "-Command", command], input=b"{}", capture_output=True
    )
    assert (done.returncode, done.stdout) == (0, b"")


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
@pytest.mark.parametrize("shell", ["sh", "bash"])
@pytest.mark.parametrize("scope", ["local", "project"])
def test_a_hook_stands_aside_only_for_the_mod_of_the_client_that_runs_it(
    wirer, backstory, monkeypatch, scope, shell
):
    wirer.init("claude", scope)
    command = prompt_hook(wirer, "claude", ".claude/settings.local.json")["command"]
    payload = json.dumps({"session_id": "s0", "prompt": "When do café orders close?"}).encode()
    monkeypatch.setenv("BACKSTORY_CARRIER", str(os.getpid()))
    done = subprocess.run([shell, "-c", command], input=payload, capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")
    monkeypatch.setenv("BACKSTORY_CARRIER", str(os.getppid()))
    assert works(command, [shell, "-c"], wirer, backstory)
