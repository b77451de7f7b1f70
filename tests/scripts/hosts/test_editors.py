"""Cursor and VS Code cannot be run here, so their installed hooks get the documented payloads."""

import json
import subprocess

import pytest

from tests.scratch import make_repository

DECISION = "Deploys go out on Tuesday."


def fire(command, payload, folder):
    done = subprocess.run(
        command, shell=True, cwd=folder, input=json.dumps(payload).encode(), capture_output=True
    )
    assert done.returncode == 0
    return json.loads(done.stdout or "{}")


def test_cursor_is_injected_and_captured_once_though_it_also_runs_claudes_hooks(backstory, wirer):
    wirer.init("claude")
    wirer.init("cursor", "user")
    backstory("note", DECISION, "--kind", "decision")
    own = json.loads(wirer.text("~/.cursor/hooks.json"))["hooks"]
    claudes = json.loads(wirer.text(".claude/settings.local.json"))["hooks"]
    common = {
        "conversation_id": "c1",
        "cursor_version": "3.0",
        "workspace_roots": [str(wirer.root)],
        "transcript_path": None,
    }

    def both(event, claudes_event, **fields):
        commands = (own[event][0]["command"], claudes[claudes_event][0]["hooks"][0]["command"])
        payload = common | fields | {"hook_event_name": event}
        return [fire(command, payload, wirer.path("~/.cursor")) for command in commands]

    first, second = both("sessionStart", "SessionStart")
    assert DECISION in first["additional_context"]
    assert second == {}
    assert both("beforeSubmitPrompt", "UserPromptSubmit", prompt="Tidy the cart.")[1] == {}
    assert both("afterAgentResponse", "Stop", text="Tidied the cart module.") == [{}, {}]
    episodes = backstory.json("list", "--kind", "episode")["results"]
    assert sorted(x["text"] for x in episodes) == ["Tidied the cart module.", "Tidy the cart."]
    assert {x["provenance"]["host"] for x in episodes} == {"cursor"}


def test_vs_code_gets_the_nested_answer_from_copilots_hooks(backstory, wirer):
    wirer.init("copilot")
    backstory("note", DECISION, "--kind", "decision")
    (hook,) = json.loads(wirer.text(".github/hooks/backstory.json"))["hooks"]["sessionStart"]
    payload = {
        "hookEventName": "SessionStart",
        "sessionId": "v1",
        "timestamp": "2030-01-01T12:00:00Z",
        "cwd": str(wirer.root),
        "source": "new",
    }
    answer = fire(hook["bash"], payload, wirer.root)
    assert DECISION in answer["hookSpecificOutput"]["additionalContext"]


def test_each_file_of_vs_codes_many_edits_at_once_brings_its_memories(backstory, wirer):
    for name in ("cart", "till"):
        wirer.put(f"{name}.py", "total = 0\n")
        backstory("note", f"The {name} rounds down.", "--anchor", f"{name}.py")
    edits = [{"filePath": str(wirer.path(f"{name}.py"))} for name in ("cart", "till")]
    payload = {
        "tool_name": "multi_replace_string_in_file",
        "tool_input": {"replacements": [*edits, 7]},
    }
    said = backstory("hook", "file-touch", "--host", "vscode", stdin=json.dumps(payload))
    assert "cart rounds" in said and "till rounds" in said


class Cursor:
    def __init__(self, backstory, *roots):
        self.backstory, self.roots = backstory, [str(root) for root in roots]

    def __call__(self, event, runs_in=None, **fields):
        payload = json.dumps({"conversation_id": "c1", "workspace_roots": self.roots, **fields})
        folder = runs_in or self.backstory.folder.parent
        return self.backstory("hook", event, "--host", "cursor", stdin=payload, cwd=folder)


@pytest.mark.parametrize(
    ("event", "fields"),
    [
        ("prompt", {"prompt": "Go on."}),
        ("file-touch", {"tool_input": {"file_path": "cart.py"}}),
        ("after-command", {"tool_input": {"command": "ls"}, "tool_output": '{"exitCode": 0}'}),
    ],
)
def test_cursor_may_drop_the_digest_so_its_next_hook_gives_it_once_more(
    backstory, project, event, fields
):
    backstory("note", DECISION, "--kind", "decision")
    cursor = Cursor(backstory, project)
    assert DECISION in cursor("session-start")
    assert cursor(event, **fields).count(DECISION) == 1
    assert cursor(event, **fields) == cursor("session-start") == ""


@pytest.fixture
def second(backstory, tmp_path):
    """Another root, whose name begins with the first one's."""
    root = make_repository(tmp_path / "shop-api")
    backstory("note", "The first root deploys on Monday.", "--kind", "decision")
    backstory("note", DECISION, "--kind", "decision", cwd=root)
    return root


@pytest.mark.parametrize("sign", ["file", "command", "attachment"])
def test_of_several_roots_cursor_uses_the_one_being_worked_in(backstory, project, second, sign):
    cursor, file = Cursor(backstory, project, second), {"file_path": str(second / "api.py")}
    cursor("session-start")
    if sign == "file":
        given = cursor("file-touch", cwd=str(project), tool_name="Write", tool_input=file)
    elif sign == "command":
        given = cursor("after-command", cwd=str(second), tool_input={"command": "ls"})
    else:
        given = cursor("prompt", prompt="Look here.", attachments=[file])
    assert DECISION in given and "Monday" not in given
    cursor("prompt", prompt="Never log request bodies.")
    assert "request bodies" in backstory("list", "--kind", "episode", cwd=second)
    assert "request bodies" not in backstory("list", "--all")


def test_a_projects_own_cursor_hook_serves_that_root(backstory, project, second):
    given = Cursor(backstory, project, second)("session-start", runs_in=second)
    assert DECISION in given and "Monday" not in given


def test_a_prompt_waits_for_its_turn_to_show_which_root_it_is_for(
    backstory, project, second, tmp_path
):
    cursor, said = Cursor(backstory, project, second), "Never log request bodies."
    line = {"role": "user", "message": {"content": [{"type": "text", "text": said}]}}
    (transcript := tmp_path / "c1.jsonl").write_text(json.dumps(line) + "\n", "utf-8")
    cursor("prompt", prompt=said, transcript_path=str(transcript))
    cursor("file-touch", tool_name="Write", tool_input={"file_path": str(second / "api.py")})
    cursor("stop", text="Took the logging out.", transcript_path=str(transcript))
    assert said in backstory("list", "--all", cwd=second)
    assert said not in backstory("list", "--all")
