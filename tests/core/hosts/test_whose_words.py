"""Whose a prompt is: the person's, a script's or another agent's."""

import io
import json

import pytest

from core.hosts import read
from core.hosts.batches import read_batch
from core.hosts.items import Prompt
from core.text.typed import typed_text

REFUSED = (
    "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it was "
    "a file edit, the new_string was NOT written to the file). To tell you how to proceed, the "
    "user said:\nUse pnpm."
)
CHAT = '<channel source="telegram" chat_id="1" user="dev">\nUse pnpm.\n</channel>'
CODEX_PROMPT = {"type": "event_msg", "payload": {"type": "user_message", "message": "Use pnpm."}}
COPILOT_PROMPT = {"type": "user.message", "data": {"content": "Use pnpm."}}


def written(*lines):
    return "".join(json.dumps(line) + "\n" for line in lines).encode()


def prompts(host, *lines, skip=0):
    data = written(*lines)
    items = read_batch(io.BytesIO(data), host, len(written(*lines[:skip])), len(data)).items
    found = [item for item in items if isinstance(item, Prompt)]
    return [(typed_text(each.text), each.refusing, each.scripted) for each in found]


def user(content, **fields):
    return {"type": "user", "message": {"content": content}, **fields}


def result(text, failed=True, **fields):
    return user([{"type": "tool_result", "content": text, "is_error": failed}], **fields)


def codex_opening(source):
    return {"type": "session_meta", "payload": {"source": source}}


def copilot_opening(mode):
    return {"type": "system.message", "data": {"content": f"You are running in {mode} mode."}}


def test_words_typed_while_refusing_a_tool_are_a_prompt_in_each_host():
    denial = {"kind": "denied-interactively-by-user", "feedback": "Use pnpm."}
    error = "The user rejected permission to use this specific tool call with the following "
    error += "feedback: Use pnpm."
    part = {"type": "tool", "tool": "bash", "callID": "c", "at": 1}
    output = "Plan rejected. User feedback: Use pnpm.\n\nThe plan is stored at: /plan.md"
    plan = {
        "name": "exit_plan_mode",
        "result": [{"functionResponse": {"response": {"output": output}}}],
    }
    for host, line in {
        "claude": result(REFUSED),
        "copilot": {"type": "permission.completed", "data": {"result": denial}},
        "gemini": {"type": "gemini", "toolCalls": [plan]},
        "opencode": part | {"state": {"status": "error", "error": error}},
    }.items():
        assert prompts(host, line) == [("Use pnpm.", True, False)], host
    assert read("prompt", "opencode", {"tool_error": error}, {}).prompt == "Use pnpm."
    assert read("prompt", "opencode", {"tool_error": f"Not found: {error}"}, {}) is None


def test_a_tool_that_prints_a_refusal_does_not_speak_for_the_person():
    allowed = result(REFUSED, permissionDecision={"decision": "accept"})
    assert not prompts("claude", result(REFUSED, False), result(f"Exit code 1\n{REFUSED}"), allowed)


def test_a_chat_message_is_the_persons_between_turns_and_within_one():
    marks = {"isMeta": True, "origin": {"kind": "channel"}}
    queued = {
        "type": "attachment",
        "attachment": {"type": "queued_command", "prompt": CHAT} | marks,
    }
    others = user(CHAT, origin={"kind": "peer"}), user("Expanded.", isMeta=True)
    found = prompts("claude", user(CHAT, isMeta=True), user(CHAT, **marks), queued, *others)
    assert found == [("Use pnpm.", False, False)] * 3


@pytest.mark.parametrize(
    ("host", "lines", "scripted"),
    [
        ("claude", [user("Use pnpm.", entrypoint="sdk-cli")], True),
        ("claude", [user("Use pnpm.", entrypoint="sdk-py")], True),
        ("claude", [user("Use pnpm.", entrypoint="claude-vscode", promptSource="sdk")], False),
        ("codex", [codex_opening("exec"), CODEX_PROMPT], True),
        ("codex", [codex_opening("cli"), CODEX_PROMPT], False),
        ("copilot", [copilot_opening("non-interactive"), COPILOT_PROMPT], True),
        ("copilot", [copilot_opening("interactive"), COPILOT_PROMPT], False),
        (
            "gemini",
            [{"type": "user", "content": "<hook_context>x</hook_context>\nUse pnpm."}],
            True,
        ),
        ("gemini", [{"type": "user", "content": "Use pnpm.<hook_context>x</hook_context>"}], False),
    ],
)
def test_a_scripts_prompt_is_marked_wherever_reading_starts(host, lines, scripted):
    for skip in range(len(lines)):
        assert prompts(host, *lines, skip=skip) == [("Use pnpm.", False, scripted)]


@pytest.mark.parametrize(
    ("variables", "attended"),
    [
        ({}, True),
        ({"SESSION_ATTENDED": "0", "SESSION_ID": "s"}, False),
        ({"SESSION_ATTENDED": "1", "ENTRYPOINT": "sdk-ts"}, True),
        ({"ENTRYPOINT": "sdk-ts"}, False),
        ({"SESSION_ATTENDED": "0", "SESSION_ID": "further out"}, True),
    ],
)
def test_claude_code_says_in_its_environment_whether_anyone_attends(variables, attended):
    environ = {f"CLAUDE_CODE_{name}": value for name, value in variables.items()}
    assert read("prompt", "claude", {"session_id": "s"}, environ).attended is attended


def test_codex_hooks_learn_from_the_transcript_who_prompts(tmp_path):
    file = tmp_path / "rollout-1.jsonl"
    raw = {"transcript_path": str(file), "prompt": "Use pnpm."}
    assert read("prompt", "codex", raw, {}).attended
    file.write_bytes(written(codex_opening("exec")))
    assert not read("prompt", "codex", raw, {}).attended
    file.write_bytes(written(codex_opening({"subagent": "review"})))
    assert read("prompt", "codex", raw, {}) is None
    assert not prompts("codex", codex_opening({"subagent": "review"}), CODEX_PROMPT)


def test_the_agent_that_tidies_codexs_memories_gives_no_payload(tmp_path):
    (tmp_path / "memories").mkdir()
    raw = {"transcript_path": None, "cwd": str(tmp_path / "memories")}
    assert read("session-start", "codex", raw, {"CODEX_HOME": str(tmp_path)}) is None
    elsewhere = raw | {"cwd": str(tmp_path)}
    assert not read("session-start", "codex", elsewhere, {"CODEX_HOME": str(tmp_path)}).attended


def test_copilots_first_prompt_waits_until_the_transcript_shows_whose_it_is(tmp_path):
    def attended():
        raw = {"sessionId": "s", "prompt": "Use pnpm."}
        return read("prompt", "copilot", raw, {"COPILOT_HOME": str(tmp_path)}).attended

    assert attended()
    (folder := tmp_path / "session-state" / "s").mkdir(parents=True)
    assert not attended()
    for mode in ("interactive", "non-interactive"):
        (folder / "events.jsonl").write_bytes(written(COPILOT_PROMPT, copilot_opening(mode)))
        assert attended() is (mode == "interactive")
