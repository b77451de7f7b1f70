"""A command worked or failed only if it ran to its end. The texts are the real clients'."""

import io
import json

import pytest

from core.hosts import read
from core.hosts.batches import read_batch
from core.hosts.items import Result

CALL = {"tool_name": "Bash", "tool_input": {"command": "make"}, "tool_use_id": "c"}


def heard(host, **fields):
    payload = read("after-command", host, CALL | fields, {})
    assert payload is None or payload.ok is not None
    return payload and payload.ok


def recorded(host, line):
    data = json.dumps(line).encode() + b"\n"
    items = read_batch(io.BytesIO(data), host, 0, len(data)).items
    return next(item.ok for item in items if isinstance(item, Result))


def claude_line(text, failed, **fields):
    block = {"type": "tool_result", "content": text, "is_error": failed}
    return {"type": "user", "message": {"content": [block]}, **fields}


@pytest.mark.parametrize(
    ("error", "ok"),
    [
        ("Exit code 1\nPermission denied", False),
        ("Exit code 143\nCommand timed out after 2m 0s", None),
        ("Exit code 137\n[Request interrupted by user for tool use]", None),
        ("This command requires approval", None),
    ],
)
def test_an_error_in_claude_code_is_a_failure_only_if_the_command_ran(error, ok):
    assert heard("claude", error=error) is recorded("claude", claude_line(error, True)) is ok


def test_claude_codes_marks_of_a_refusal_or_a_background_task_count_whatever_the_words():
    assert recorded("claude", claude_line("No.", True, toolDenialKind="permission-rule")) is None
    response = {"stdout": "", "backgroundTaskId": "b1"}
    assert recorded("claude", claude_line("Started.", False, toolUseResult=response)) is None
    assert heard("claude", tool_response=response) is None


@pytest.mark.parametrize(
    ("text", "ok"),
    [
        ("Output: Exit Code: 3 is handled\nProcess Group PGID: 7", True),
        ("Output: boom\nExit Code: 3\nProcess Group PGID: 7", False),
        ("Output: (empty)\nSignal: 9\nProcess Group PGID: 7", None),
        ("Output: (empty)\nBackground PIDs: 8\nProcess Group PGID: 7", None),
        ("Command moved to background (PID: 7). Output hidden. Press Ctrl+B to view.", None),
        ("Command was cancelled by user before it could complete. Below:\nError: x", None),
    ],
)
def test_geminis_command_is_judged_by_what_follows_its_output(text, ok):
    text = f"<untrusted_context>\n{text}\n</untrusted_context>"
    tool = {"name": "run_shell_command", "args": {"command": "make"}, "status": "success"}
    tool["result"] = [{"functionResponse": {"response": {"output": text}}}]
    assert heard("gemini", tool_response={"llmContent": text}) is ok
    assert recorded("gemini", {"type": "gemini", "toolCalls": [tool]}) is ok


@pytest.mark.parametrize(
    ("text", "ok"),
    [
        ("exit code 1\n<shellId: 1 completed with exit code 0>", True),
        ("<shellId: 1 completed with exit code 10>", False),
        ("<command started in background with shellId: 1>", None),
        ("exit code 1\n<command with shellId: 2 is still running after 30 seconds.>", None),
    ],
)
def test_copilots_command_is_judged_by_its_last_line(text, ok):
    data = {"success": True, "result": {"content": text}}
    assert heard("copilot", toolResult={"textResultForLlm": text}) is ok
    assert recorded("copilot", {"type": "tool.execution_complete", "data": data}) is ok


@pytest.mark.parametrize(("code", "ok"), [(0, True), (3, False), (124, None), (-1, None)])
def test_an_exit_code_means_the_same_in_every_host(code, ok, tmp_path):
    item = {"type": "CommandExecution", "id": "c", "command": "make", "exit_code": code}
    line = {"type": "event_msg", "payload": {"type": "item_completed", "item": item}}
    (file := tmp_path / "rollout-1.jsonl").write_text(json.dumps(line) + "\n", encoding="utf-8")
    assert recorded("codex", line) is heard("codex", transcript_path=str(file)) is ok
    assert heard("cursor", tool_output={"exitCode": code}) is ok
    assert heard("opencode", exit_code=code) is ok


def test_an_editors_command_that_timed_out_or_runs_in_the_background_has_no_outcome():
    assert heard("cursor", failure_type="timeout", error_message="Timed out") is None
    given = {"command": "make", "isBackground": True}
    assert heard("copilot", tool_input=given, tool_response="Started.") is None
