"""GitHub Copilot: the CLI, and VS Code, which reads the same hooks."""

from __future__ import annotations

import os

from .fields import fields_in, string, text_in, text_of, time_of, worked
from .host import Host, session_in
from .items import AGENT, PERSON, SCRIPT, Prompt, Remark, Result, Summary, UnknownLine, call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from .fields import Json, Raw
    from .host import Environ, Payload
    from .items import Item


_FAMILIES = (
    "session.", "assistant.", "tool.", "hook.", "system.", "subagent.", "skill.", "permission.",
    "model.", "abort",
)  # fmt: skip
_EDITORS = ("edit", "create", "str_replace", "insert")
_SHELLS = ("bash", "powershell")
#: How the last line of a shell's output begins, which says if it has ended or goes on.
_SHELL_ENDINGS = ("<shellId", "<command ", "<exit")


class Copilot(Host):
    name, title, aliases = "copilot", "Copilot", ("copilot-cli", "vscode")
    client_names = ("visual studio code",)
    settings_folder = ("COPILOT_HOME", ".copilot")
    events: Mapping[str, str] = {
        "session-start": "sessionStart",
        "prompt": "userPromptSubmitted",
        "file-touch": "postToolUse",
        "before-command": "preToolUse",
        "after-command": "postToolUse",
        "subagent-start": "subagentStart",
        "pre-compact": "preCompact",
        "stop": "agentStop",
        "session-end": "sessionEnd",
    }
    tools: Mapping[str, str] = {
        "file-touch": "view|edit|create|apply_patch|read_file|create_file|insert_edit_into_file|"
        "replace_string_in_file|multi_replace_string_in_file",
        "before-command": "bash|powershell|run_in_terminal|edit|create|apply_patch|"
        "str_replace_editor|create_file|insert_edit_into_file|replace_string_in_file|"
        "multi_replace_string_in_file|edit_notebook_file|editFiles",
        "after-command": "bash|powershell|run_in_terminal",
    }
    hook_files = (".github/hooks/backstory.json", "~/hooks/backstory.json")
    shows_notices = False
    resumes_with_context = False
    instructions = (
        "AGENTS.md",
        ".github/copilot-instructions.md",
        ".github/instructions/",
        ".claude/rules/",
    )
    has_transcripts = True
    past_transcripts = ("session-state/*/events.jsonl",)
    noise = (b'{"type":"system.', b'{"type":"hook.')
    opening_lines = 40

    def read(self, event: str, raw: Raw, environ: Environ) -> Payload | None:
        payload = super().read(event, raw, environ)
        if payload and os.path.basename(payload.transcript or "") == "events.jsonl":
            return payload.replace(ahead_since=str(raw.get("timestamp")))
        return payload

    def outcome(self, raw: Raw) -> tuple[bool | None, str] | None:
        result = fields_in(raw, "toolResult", "tool_result")
        if output := text_in(result, "textResultForLlm", "text_result_for_llm"):
            ok = _exited_well(output)
            return None if ok is None else (ok, output)
        return None if result else super().outcome(raw)

    def driven_by(self, raw: Raw, environ: Environ) -> str | None:
        """The CLI shows it only after the first prompt's hook, so that one is read at the stop."""
        folder = os.path.expanduser(self.past_folder(environ))
        folder = os.path.join(folder, "session-state", session_in(raw) or "unknown")
        if not os.path.isdir(folder):  # the editor keeps its sessions elsewhere
            return PERSON
        driver = self.driver_in(os.path.join(folder, "events.jsonl"))
        return driver or (None if text_in(raw, "prompt") else PERSON)

    def driver(self, line: Json) -> str | None:
        kind, data = line["type"], line["data"]
        if kind == "session.start" and data.get("detachedFromSpawningParentSessionId"):
            return AGENT
        if kind == "system.message":
            opening = text_of(data.get("content"))[:400]
            return SCRIPT if "running in non-interactive mode" in opening else PERSON
        return PERSON if kind == "assistant.message" else None

    def context_fields(self, payload: Payload, name: str, context: str) -> dict[str, object]:
        """The CLI reads only the flat form. VS Code, which names the event, only the nested one."""
        nested = super().context_fields(payload, name, context) if payload.hook else {}
        return {"additionalContext": context, **nested}

    def refusal_fields(self, payload: Payload, reason: str) -> dict[str, object]:
        nested = super().refusal_fields(payload, reason) if payload.hook else {}
        return {"permissionDecision": "deny", "permissionDecisionReason": reason, **nested}

    def items(self, line: Json) -> Iterator[Item]:
        kind, data = line["type"], line.get("data") or {}
        if line.get("agentId") or data.get("parentToolCallId"):
            return
        if kind == "user.message":
            if data.get("source") in (None, "user") and not data.get("isAutopilotContinuation"):
                yield Prompt(text_of(data["content"]), time_of(line))
        elif kind == "permission.completed":
            result = fields_in(data, "result")
            words = string(result.get("feedback"))
            if words and result.get("kind") == "denied-interactively-by-user":
                yield Prompt(words, time_of(line), refusing=True)
        elif kind == "assistant.message":
            if not data.get("toolRequests"):
                yield Remark(text_of(data.get("content")), time_of(line))
        elif kind == "tool.execution_start":
            name, given = data.get("toolName"), data.get("arguments")
            given = given if isinstance(given, dict) else {}
            command = given.get("command") if name in _SHELLS else None
            yield call(
                data.get("toolCallId"), command, given.get("path") if name in _EDITORS else None
            )
        elif kind == "tool.execution_complete":
            output = text_of((data.get("result") or {}).get("content"))
            ok = _exited_well(output) if _ending(output).startswith(_SHELL_ENDINGS) else True
            yield Result(str(data.get("toolCallId")), ok if data.get("success") else None, output)
        elif kind == "session.compaction_complete":
            yield Summary(text_of(data.get("summaryContent")), time_of(line))
        elif not kind.startswith(_FAMILIES):
            raise UnknownLine

    def origin(self, line: Json) -> tuple[object, object]:
        data = line["data"] if line.get("type") == "session.start" else {}
        return (data.get("context") or {}).get("cwd"), data.get("sessionId")


HOST = Copilot()


def _ending(output: str) -> str:
    return output.rstrip().rpartition("\n")[2]


def _exited_well(output: str) -> bool | None:
    """A command that was started is a success to the host; its exit code ends the output."""
    _, found, code = _ending(output).rpartition("exit code ")
    return worked(code[:-1]) if found and code.endswith(">") else None
