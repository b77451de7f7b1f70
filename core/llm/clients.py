"""The person's own agent client as a chat model: one question, with no tools, hooks or servers."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from ..model.errors import quoted
from ..project.files import program_on_path
from ..text.redaction import redact
from .question import Question, Reply, Unanswered, count_in, tokens_in

#: A hook that an administrator enforces still runs. Ours then capture and start nothing.
_INERT = {"BACKSTORY_CAPTURE": "false"}
#: These would tie the run to the project and the session that started it.
_NOT_PASSED = ("MEMORY_PROJECT_DIR", "CLAUDE_PROJECT_DIR", "BACKSTORY_REFLECT_KEY")
_CODEX_FEATURES = (
    "hooks shell_tool multi_agent apps plugins view_image goals image_generation sleep_tool "
    "code_mode_host"
)
_CODEX_SETTINGS = (
    'web_search="disabled" project_doc_max_bytes=0 agents.enabled=false '
    "skills.include_instructions=false tools.experimental_request_user_input.enabled=false "
    'model_catalog_json="models.json"'
)
#: Codex's catalogue gives each model tools that no feature turns off, such as a script runner.
_CODEX_TOOLLESS: dict[str, object] = {
    **dict.fromkeys(("tool_mode", "multi_agent_version", "apply_patch_tool_type")),
    "experimental_supported_tools": [],
    "supports_search_tool": False,
    "shell_type": "disabled",
}
_UNEXPECTED = (ValueError, LookupError, TypeError, AttributeError)
_MOST_DOLLARS, _LISTING_SECONDS = "0.25", 30


@dataclass(frozen=True)
class _Run:
    arguments: list[str]
    text: str  #: its standard input
    variables: dict[str, str]
    files: dict[str, str]  #: written in its working folder


def _claude(model: str, question: Question, _folder: Path) -> _Run:
    arguments = [
        *("-p", "--safe-mode", "--tools", "", "--strict-mcp-config", "--disable-slash-commands"),
        *("--no-session-persistence", "--model", model, "--system-prompt", question.system),
        *("--json-schema", json.dumps(question.schema), "--max-budget-usd", _MOST_DOLLARS),
        *("--output-format", "json"),
    ]
    return _Run(arguments, question.prompt, {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1"}, {})


def _claude_reply(output: str) -> Reply:
    result = json.loads(output)
    return Reply(json.dumps(result.get("structured_output")), *tokens_in(result))


def _codex(model: str, question: Question, folder: Path) -> _Run:
    arguments = [
        *("exec", "--ephemeral", "--ignore-user-config", "--skip-git-repo-check"),
        *("-s", "read-only", *(("-m", model) if model else ())),
        *(word for feature in _CODEX_FEATURES.split() for word in ("--disable", feature)),
        *(word for setting in _CODEX_SETTINGS.split() for word in ("-c", setting)),
        *("--output-schema", "schema.json", "--json", "-"),
    ]
    files = {"schema.json": json.dumps(question.schema), "models.json": _toolless_models(folder)}
    return _Run(arguments, f"{question.system}\n\n{question.prompt}", {}, files)


def _toolless_models(folder: Path) -> str:
    listed = _output("codex", _Run(["debug", "models"], "", {}, {}), _LISTING_SECONDS, folder)
    with suppress(*_UNEXPECTED):
        return json.dumps({"models": [x | _CODEX_TOOLLESS for x in json.loads(listed)["models"]]})
    raise Unanswered(
        "codex did not list its models, so their tools cannot be turned off. Update it."
    )


def _codex_reply(output: str) -> Reply:
    events = [json.loads(line) for line in output.split("\n") if line.startswith("{")]
    items = [event.get("item", {}) for event in events]
    texts = [item["text"] for item in items if item.get("type") == "agent_message"]
    tokens = (count_in(events[-1], "usage", name) for name in ("input_tokens", "output_tokens"))
    return Reply(texts[-1], *tokens)


def _gemini(model: str, question: Question, folder: Path) -> _Run:
    arguments = [
        *("-m", model, "-e", "none", "--allowed-mcp-server-names", "none"),
        *("--policy", "deny.toml", "-o", "json", "-p", "Answer now."),
    ]
    settings = {
        "hooksConfig": {"enabled": False},
        "tools": {"core": []},
        "context": {"includeDirectoryTree": False},
    }
    files = {
        ".gemini/settings.json": json.dumps(settings),
        "deny.toml": '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n',
        "system.md": question.system,
    }
    # It ignores the settings of a folder that is not trusted.
    trust = {"GEMINI_CLI_TRUST_WORKSPACE": "true", "GEMINI_SYSTEM_MD": str(folder / "system.md")}
    return _Run(arguments, question.prompt, trust, files)


def _gemini_reply(output: str) -> Reply:
    result = json.loads(output)
    models = result.get("stats", {}).get("models", {}).values()
    tokens = (sum(count_in(x, "tokens", name) for x in models) for name in ("prompt", "candidates"))
    return Reply(str(result["response"]), *tokens)


@dataclass(frozen=True)
class Client:
    title: str
    model: str  #: unless the person names one; empty leaves it to the client
    run: Callable[[str, Question, Path], _Run]
    reply: Callable[[str], Reply]  #: from what it prints


CLIENTS = {
    "claude": Client("Claude Code", "haiku", _claude, _claude_reply),
    "codex": Client("Codex", "", _codex, _codex_reply),
    "gemini": Client("Gemini CLI", "flash-lite", _gemini, _gemini_reply),
}


def program(name: str) -> str:
    if found := program_on_path(name):
        return found
    raise Unanswered(f"{name} is not on PATH. Install it, or change reflect_with.")


def ask(name: str, model: str, question: Question, folder: Path) -> Reply:
    """`folder` is for the client alone, and outside the project, so it finds no files to send."""
    folder.mkdir(mode=0o700, exist_ok=True)
    output = _output(name, CLIENTS[name].run(model, question, folder), question.seconds, folder)
    with suppress(*_UNEXPECTED):
        return CLIENTS[name].reply(output)
    return Reply("")


def _output(name: str, run: _Run, seconds: float, folder: Path) -> str:
    for file, text in run.files.items():
        (folder / file).parent.mkdir(exist_ok=True)
        (folder / file).write_text(text, encoding="utf-8")
    status, output, errors = _finished(name, run, seconds, folder)
    if status:
        said = quoted(redact(_complaint(output, errors))[0], 160)
        raise Unanswered(f"{name} exited {status}: {said}. Check that it works by itself.")
    return output


def _finished(name: str, run: _Run, seconds: float, folder: Path) -> tuple[int, str, str]:
    environ = {key: value for key, value in os.environ.items() if key not in _NOT_PASSED}
    with subprocess.Popen(
        [program(name), *run.arguments],
        cwd=folder,
        env={**environ, **run.variables, **_INERT, "PWD": str(folder)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as child:
        try:
            output, errors = child.communicate(run.text, seconds)
        except subprocess.TimeoutExpired:
            raise Unanswered(
                f"{name} did not answer within {seconds:.0f} s. Check that it works by "
                "itself, or raise reflect_seconds."
            ) from None
        finally:
            if child.returncode is None:
                _end_with_children(child.pid)
    return child.returncode, output, errors


def _end_with_children(pid: int) -> None:
    """The command on PATH is often a launcher, whose child does the work."""
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(pid)], capture_output=True)
    else:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGKILL)


def _complaint(output: str, errors: str) -> str:
    """What it printed as its result or last event. Else one line, as errors may echo a prompt."""
    for printed in (output, output.strip().rpartition("\n")[2]):
        with suppress(*_UNEXPECTED):
            result = json.loads(printed)
            return str(result.get("result") or result.get("subtype") or result["error"]["message"])
    lines = [line for line in (errors.strip() or output).split("\n") if any(map(str.isalpha, line))]
    named = [line for line in lines[-8:] if line.lower().lstrip(' "').startswith("message")]
    return (named or lines or [""])[-1].strip()[:2_000]
