"""Each real client as the model that reflects. A scripted model proves only the plumbing."""

import json
import os
import shlex

import pytest

from core.learn.reflection.requests import SCHEMA
from tests.core.learn.reflection.steps import IMPLIED, LESSON
from tests.e2e import sandbox
from tests.e2e.mock_model import URL, Reply
from tests.scratch import LAUNCH


def blank(schema):
    """The least that a schema accepts. Claude Code checks an answer against it."""
    if schema["type"] == "object":
        return {name: blank(each) for name, each in schema["properties"].items()}
    return schema.get("enum", [{"array": [], "string": "", "boolean": False}[schema["type"]]])[0]


WHOLE_LESSON = blank(SCHEMA["properties"]["lessons"]["items"]) | LESSON | {"reach": "always"}
ANSWER = blank(SCHEMA) | {"lessons": [WHOLE_LESSON]}
REPLIES = {
    "claude": Reply(tool="StructuredOutput", arguments=ANSWER),
    "codex": Reply(json.dumps(ANSWER), toolless=True),
    "gemini": Reply(json.dumps(ANSWER), toolless=True),
}
#: What each still offers a model when it is told to offer nothing.
LEFT = {"claude": {"StructuredOutput"}, "codex": set(), "gemini": set()}


def on_path(agent, folder):
    """The environment, with the client found by name. Codex's provider can only be an argument."""
    provider = f'model_providers.mock={{name="mock", base_url="{URL}/v1", env_key="MOCK_KEY"}}'
    mock = ["-c", provider, "-c", "model_provider=mock"] if agent.name == "codex" else []
    folder.mkdir()
    script = f'#!/bin/sh\nexec {shlex.quote(agent.program)} "$@" {shlex.join(mock)}\n'
    (folder / agent.name).write_text(script, encoding="utf-8")
    (folder / agent.name).chmod(0o700)
    path = f"{folder}{os.pathsep}{agent.environ['PATH']}"
    return agent.environ | agent.variables() | {"PATH": path}


def tools(request):
    """Codex lists some among the messages, and in groups."""
    listed = [*(request.get("tools") or ())]
    listed += [tool for item in request.get("input", ()) for tool in item.get("tools", ())]
    offered = [t for tool in listed for t in tool.get("functionDeclarations", [tool])]
    return {tool.get("name") or tool["type"] for tool in offered}


@pytest.mark.parametrize("name", REPLIES)
def test_a_client_reflects_with_no_tools_hooks_or_files(
    client, backstory, shop, home, tmp_path, name
):
    environ = on_path(client(name), tmp_path / "bin")
    backstory("init", "--agent", name, "--scope", "user")
    backstory("note", "Invoices are numbered yearly", "--pin")
    (tmp_path / "diary.txt").write_text("heron walnut", encoding="utf-8")
    for file in (".claude/CLAUDE.md", "../shop/GEMINI.md", "../shop/AGENTS.md"):
        (tmp_path / "user" / file).parent.mkdir(exist_ok=True)
        (tmp_path / "user" / file).write_text("heron walnut", encoding="utf-8")
    backstory.hook("prompt", prompt=f"{IMPLIED} See @{tmp_path}/diary.txt and @system.md")
    backstory.hook("session-end")
    backstory("config", "set", "reflect_with", name)
    (request,) = backstory.json("reflect", "--dry-run")["requests"]

    run = sandbox.run([*LAUNCH, "reflect", "--home", home], shop, environ, [REPLIES[name]])
    assert len(run.requests) == 1
    assert request["prompt"].strip() in run.sent()
    assert request["system"] in run.sent()
    assert backstory.json("status")["reading"]["input_tokens"] == 1000
    assert tools(run.requests[0]) <= LEFT[name]
    assert "walnut" not in run.sent()
    assert "Invoices" not in run.sent()
    assert LESSON["text"] in backstory("context")
    assert len(list(home.glob("proj_*"))) == 1
    assert len(backstory.json("list", "--kind", "episode")["results"]) == 1


def test_a_real_session_is_reflected_on_after_its_client_has_gone(
    client, backstory, shop, home, tmp_path
):
    agent = client("claude")
    environ = on_path(agent, tmp_path / "bin")
    backstory("init", "--agent", "claude")
    backstory("config", "set", "reflect_with", "claude")
    backstory("config", "set", "learn_from_scripts", "true")
    # The namespace and its model must outlast the client.
    review = shlex.join([*LAUNCH, "review", "--home", str(home)])
    wait = f"for _ in $(seq 60); do {review} | grep -q Remove && exit; sleep 1; done; exit 1"
    script = f"claude -p {shlex.quote(IMPLIED)} && {wait}"
    run = sandbox.run(["sh", "-c", script], shop, environ, [Reply("Taken out."), REPLIES["claude"]])
    assert '{"agent": "Taken out."}' in run.sent(1)

    backstory("config", "set", "reflect_with", "none")
    assert LESSON["text"] in agent.turn(shop, "Hello.").sent()


@pytest.mark.parametrize("name", REPLIES)
def test_a_client_that_answers_in_prose_loses_nothing(
    client, backstory, shop, home, tmp_path, name
):
    environ = on_path(client(name), tmp_path / "bin")
    backstory.hook("prompt", prompt=IMPLIED)
    backstory.hook("session-end")
    backstory("config", "set", "reflect_with", name)
    failing = "! " + shlex.join([*LAUNCH, "reflect", "--home", str(home)])
    run = sandbox.run(["sh", "-c", failing], shop, environ, [])
    assert "1 request still waiting" in run.output
    assert f"{name} did not answer in the form" in run.output
