"""Cursor and VS Code cannot be run here, so their installed hooks get the documented payloads."""

import json
import subprocess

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
    assert both("beforeSubmitPrompt", "UserPromptSubmit", prompt="Tidy the cart.") == [{}, {}]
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
