"""Codex CLI."""

from __future__ import annotations

import os
from contextlib import suppress

from .fields import command_line, string, text_in, text_of, time_of, worked
from .host import Host
from .items import AGENT, PERSON, SCRIPT, Prompt, Remark, Reply, Result, Summary, UnknownLine, call
from .transcripts import BLOCK, open_transcript

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from .fields import Json, Raw
    from .host import Environ, Payload
    from .items import Item


# A `response_item` with the role "user" may be injected context; events hold only what was typed.
_BOOKKEEPING = ("response_item", "session_meta", "turn_context", "world_state", "token_usage")


class Codex(Host):
    name, title = "codex", "Codex"
    settings_folder = ("CODEX_HOME", ".codex")
    windows_command = "commandWindows"
    tools: Mapping[str, str] = {
        "file-touch": "apply_patch",
        # Two hooks, since Codex silently skips an approved one once its matcher has changed.
        "before-command": "Bash ^apply_patch$",
        "after-command": "Bash",
    }
    hook_files = (".codex/hooks.json", "~/hooks.json")
    instructions = ("AGENTS.override.md|AGENTS.md",)
    has_transcripts = True
    past_transcripts = ("sessions/**/*.jsonl", "archived_sessions/**/*.jsonl")
    opening_lines = 1

    def read(self, event: str, raw: Raw, environ: Environ) -> Payload | None:
        """Codex runs the person's hooks for the agent that tidies its own memories too."""
        if cwd := None if text_in(raw, "transcript_path") else text_in(raw, "cwd"):
            memories = os.path.join(os.path.expanduser(self.past_folder(environ)), "memories")
            with suppress(OSError, ValueError):
                if os.path.samefile(cwd, memories):
                    return None
        return super().read(event, raw, environ)

    def driven_by(self, raw: Raw, environ: Environ) -> str | None:
        is_ephemeral = raw.get("transcript_path", "") is None  # as with `codex exec --ephemeral`
        return SCRIPT if is_ephemeral else super().driven_by(raw, environ)

    def driver(self, line: Json) -> str | None:
        if line["type"] != "session_meta":
            return None
        source = line["payload"].get("source")
        if isinstance(source, dict):
            return AGENT if source.keys() & {"subagent", "internal"} else PERSON
        return {"exec": SCRIPT, "mcp": AGENT}.get(source, PERSON)

    def outcome(self, raw: Raw) -> tuple[bool | None, str] | None:
        """The hook is not told the exit code, but by then it is usually in the transcript."""
        path, identifier = text_in(raw, "transcript_path"), text_in(raw, "tool_use_id")
        result = self._recent_result(path, identifier) if path and identifier else None
        output = text_in(raw, "tool_response") or ""
        if result is None:
            return None, output
        return None if result.ok is None else (result.ok, output)

    def _recent_result(self, path: str, identifier: str) -> Result | None:
        with suppress(OSError):
            if file := open_transcript(path):
                with file:
                    file.seek(max(0, file.seek(0, os.SEEK_END) - BLOCK))
                    lines = file.read(BLOCK).splitlines()
                wanted = identifier.encode("utf-8", "replace")
                items = (x for line in lines if wanted in line for x in self.items_in(line)[0])
                results = (item for item in items if isinstance(item, Result))
                return next((result for result in results if result.id == identifier), None)
        return None

    def tool_session(self, meta: Raw, environ: Environ) -> str | None:
        turn = meta.get("x-codex-turn-metadata")
        return text_in(turn, "session_id") if isinstance(turn, dict) else None

    def items(self, line: Json) -> Iterator[Item]:
        kind, payload = line["type"], line["payload"]
        if kind == "event_msg":
            yield from _from_event(payload, line)
        elif kind == "compacted":
            text = text_of(payload.get("message"))
            if text.startswith("Another language model"):  # the host's own preamble
                text = text.partition("\n")[2]
            yield Summary(text, time_of(line))
        elif not kind.startswith(_BOOKKEEPING):
            raise UnknownLine

    def origin(self, line: Json) -> tuple[object, object]:
        """Another agent's session holds nothing of the person's, so it is not mined."""
        meta = line["payload"] if self.driver(line) in (PERSON, SCRIPT) else {}
        return meta.get("cwd"), meta.get("id")


HOST = Codex()


def _from_event(event: Json, line: Json) -> Iterator[Item]:
    kind = event["type"]
    if kind == "item_completed":
        yield from _from_item(event["item"], time_of(line))
    elif kind == "task_complete" and (text := string(event.get("last_agent_message"))):
        yield Reply(text, time_of(line))
    elif kind == "user_message":  # this and the next are how earlier versions wrote messages
        yield Prompt(text_of(event["message"]), time_of(line))
    elif kind == "agent_message" and event.get("phase") != "commentary":
        yield Remark(text_of(event["message"]), time_of(line))


def _from_item(item: Json, at: int | None) -> Iterator[Item]:
    kind, identifier = item["type"], str(item.get("id"))
    if kind == "UserMessage":
        yield Prompt(text_of(item["content"]), at)
    elif kind == "AgentMessage" and item.get("phase") != "commentary":
        yield Remark(text_of(item["content"]), at)
    elif kind == "CommandExecution":
        code = item.get("exit_code")
        yield call(identifier, command_line(item["command"]))
        output = string(item.get("aggregated_output")) or ""
        yield Result(identifier, None if item.get("status") == "declined" else worked(code), output)
    elif kind == "FileChange":
        yield call(identifier, None, *item["changes"])
        status = item.get("status", "completed")
        yield Result(identifier, None if status == "declined" else status == "completed")
    elif kind == "McpToolCall":
        yield call(identifier)
