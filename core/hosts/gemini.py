"""Gemini CLI. Its transcripts write a message again, with the same id, as its tool calls end."""

from __future__ import annotations

from ..project.files import read_small
from .fields import fields_in, text_in, text_of, time_of, worked
from .host import Host
from .items import AGENT, SCRIPT, Prompt, Remark, Result, UnknownLine, call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from pathlib import Path

    from .fields import Json, Raw
    from .host import Environ, Payload
    from .items import Item


_EDITORS = ("replace", "write_file")
#: What it writes after a command's output, each only if there is something to say.
_TRAILERS = ("Error", "Exit Code", "Signal", "Background PIDs", "Process Group PGID")
_REJECTED = "Plan rejected. User feedback: "


class Gemini(Host):
    name, title, aliases = "gemini", "Gemini CLI", ("gemini-cli",)
    settings_folder = ("GEMINI_CLI_HOME", "", ".gemini")
    # PreCompress is left out: it fires before every request, and each turn is captured anyway.
    events: Mapping[str, str] = {
        "session-start": "SessionStart",
        "prompt": "BeforeAgent",
        "file-touch": "AfterTool",
        "before-command": "BeforeTool",
        "after-command": "AfterTool",
        "stop": "AfterAgent",
        "session-end": "SessionEnd",
    }
    tools: Mapping[str, str] = {
        "file-touch": "read_file|write_file|replace",
        "before-command": "|".join(("run_shell_command", *_EDITORS)),
        "after-command": "run_shell_command",
    }
    hook_files = (".gemini/settings.json", "~/settings.json")
    listens: Mapping[str, str] = {
        "session-start": "SessionStart",
        "prompt": "BeforeAgent",
        "file-touch": "AfterTool",
        "after-command": "AfterTool",
    }
    resumes_with_context = False
    instructions = ("GEMINI.md",)
    follows_imports = True
    has_transcripts = True
    past_transcripts = ("tmp/*/chats/session-*.jsonl",)
    noise = (b'{"$',)
    opening_lines = 1

    def read(self, event: str, raw: Raw, environ: Environ) -> Payload | None:
        if event == "pre-compact" and raw.get("trigger") == "auto":
            return None  # It fires this before every request, whether or not it compresses.
        payload = super().read(event, raw, environ)
        return payload and payload.replace(prompt=_without_context(payload.prompt or "") or None)

    def driven_by(self, raw: Raw, environ: Environ) -> str | None:
        is_scripted = _is_scripted(text_in(raw, "prompt") or "")
        return SCRIPT if is_scripted else super().driven_by(raw, environ)

    def answer(self, event: str, payload: Payload, context: str | None, notice: str | None) -> str:
        """A start is always given some context, since `_is_scripted` goes by where that lands."""
        context = context or (" " if event == "session-start" else None)
        return super().answer(event, payload, context, notice)

    def driver(self, line: Json) -> str | None:
        return AGENT if line.get("kind") == "subagent" else None

    def outcome(self, raw: Raw) -> tuple[bool | None, str] | None:
        output = text_in(fields_in(raw, "tool_response"), "llmContent") or ""
        ok = _exited_well(output)
        return None if ok is None else (ok, output.replace("Output: ", "", 1))

    def filed_under(self, transcript: Path, root: str) -> str | None:
        return (read_small(str(transcript.parents[1] / ".project_root")) or "").strip()

    def origin(self, line: Json) -> tuple[object, object]:
        return None, line.get("sessionId")

    def refusal_fields(self, payload: Payload, reason: str) -> dict[str, object]:
        return {"decision": "deny", "reason": reason}

    def items(self, line: Json) -> Iterator[Item]:
        kind = line.get("type")
        if kind == "user":
            # `content` has the files that were named with "@" pasted in.
            if text := text_of(line.get("displayContent") or line["content"]):
                yield Prompt(text, time_of(line), scripted=_is_scripted(text))
        elif kind == "gemini":
            yield Remark(text_of(line.get("content")), time_of(line))
            for tool in line.get("toolCalls") or ():
                yield from _from_tool(tool, time_of(line))
        elif kind not in ("info", "warning", "error") and not {"sessionId", "$set"} & line.keys():
            raise UnknownLine


HOST = Gemini()


def _from_tool(tool: Json, at: int | None) -> Iterator[Item]:
    name, given = tool["name"], tool.get("args") or {}
    command = given.get("command") if name == "run_shell_command" else None
    made = call(tool.get("id"), command, given.get("file_path") if name in _EDITORS else None)
    yield made
    responses = (part.get("functionResponse") or {} for part in tool.get("result") or ())
    output = "\n".join(str((each.get("response") or {}).get("output", "")) for each in responses)
    ok = not command or _exited_well(output)
    yield Result(
        made.id, ok if tool.get("status") == "success" else None, output.replace("Output: ", "", 1)
    )
    if name == "exit_plan_mode" and output.startswith(_REJECTED):
        words = output.removeprefix(_REJECTED).partition("\n\nThe plan is stored at: ")[0]
        yield Prompt(words, at, refusing=True)


def _without_context(prompt: str) -> str:
    while prompt.startswith("<hook_context>"):
        prompt = prompt.partition("</hook_context>")[2].lstrip()
    return prompt


def _is_scripted(prompt: str) -> bool:
    """Only `gemini -p` puts what the session's start was told in front of the prompt."""
    return prompt.startswith("<hook_context>") and bool(_without_context(prompt))


def _exited_well(output: str) -> bool | None:
    """The exit code follows the output, and only when it is not 0."""
    body = output.removeprefix("<untrusted_context>").removesuffix("</untrusted_context>").strip()
    said = {}
    for line in body.rsplit("\n", len(_TRAILERS))[::-1]:
        label, _, value = line.partition(": ")
        if label not in _TRAILERS:
            break
        said[label] = value
    # "Command moved to background", "Command was cancelled" and the like replace the usual form.
    if body.startswith("Command ") or not (said or body.startswith("Output:")):
        return None
    if any(said.get(name, "(none)") != "(none)" for name in ("Signal", "Background PIDs")):
        return None
    return worked(said.get("Exit Code", 0))
