"""Each host's report of a command, through the real hook process."""

import json
import subprocess

import pytest

from tests.scratch import LAUNCH

ERROR = "zsh: command not found: python"


def claude(command, code, output):
    if code:
        return {"hook_event_name": "PostToolUseFailure", "error": f"Exit code {code}\n{output}"}
    return {"hook_event_name": "PostToolUse", "tool_response": {"stdout": output}}


def copilot(command, code, output):
    text = f"{output}\n<shellId: 0 completed with exit code {code}>"
    return {"toolResult": {"resultType": "success", "textResultForLlm": text}}


def cursor(command, code, output):
    return {"tool_output": json.dumps({"exitCode": code, "output": output})}


def gemini(command, code, output):
    ending = f"\nExit Code: {code}" if code else ""
    return {"tool_response": {"llmContent": f"<untrusted_context>\nOutput: {output}{ending}"}}


def opencode(command, code, output):
    return {"exit_code": code, "tool_response": output}


def run(backstory, host, session, command, code=0, output=""):
    payload = {
        "session_id": session,
        "cwd": str(backstory.folder),
        "tool_input": {"command": command},
    }
    payload |= host(command, code, output)
    return backstory("hook", "after-command", "--host", host.__name__, stdin=json.dumps(payload))


@pytest.mark.parametrize("host", [claude, copilot, cursor, gemini, opencode])
def test_a_fix_from_one_session_comes_with_the_error_in_the_next(backstory, host):
    assert run(backstory, host, "s1", "python build.py", 127, ERROR) == ""
    assert run(backstory, host, "s1", "python3 build.py") == ""
    given = run(backstory, host, "s2", "python other.py", 127, ERROR)
    assert "`python3 build.py` worked" in given
    assert (host is claude) == ('"hookEventName": "PostToolUseFailure"' in given)


def test_codex_gives_no_exit_code_and_still_gets_the_lesson(backstory):
    def codex(command, code, output):
        return {"tool_response": output}

    run(backstory, claude, "s1", "python build.py", 127, ERROR)
    run(backstory, claude, "s1", "python3 build.py")
    assert run(backstory, codex, "s2", "make", output="Built.") == ""
    assert "worked" in run(backstory, codex, "s2", "python other.py", output=ERROR)


@pytest.mark.parametrize(
    "ended",
    [
        {"error": "Interrupted: " + ERROR, "is_interrupt": True},
        {"tool_response": {"stdout": "", "backgroundTaskId": "b1"}},
    ],
)
def test_a_command_that_has_not_ended_by_itself_teaches_nothing(backstory, home, ended):
    assert backstory.hook("after-command", tool_input={"command": "npm test"}, **ended) == ""
    assert {path.name for path in home.glob("*")} <= {"run"}


@pytest.mark.parametrize("command", ["git status", "make docs", "npm test"])
def test_a_success_with_no_failure_open_opens_no_store(backstory, command):
    run(backstory, claude, "s1", "npm test")
    payload = {"session_id": "s1", "cwd": str(backstory.folder), "tool_input": {"command": command}}
    timed = [LAUNCH[0], "-X", "importtime", *LAUNCH[1:], "hook", "after-command"]
    stdin = json.dumps(payload | claude(command, 0, "ok"))
    done = subprocess.run(timed, input=stdin, capture_output=True, encoding="utf-8")
    assert "core.lessons.watching" in done.stderr and "sqlite3" not in done.stderr
