"""Codex CLI."""

from __future__ import annotations

from core.hosts.host import Host, text_in
from core.hosts.items import (
    Prompt,
    Remark,
    Reply,
    Result,
    Summary,
    UnknownLine,
    call,
    string,
    text_of,
    time_of,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from core.hosts.host import Environ, Raw
    from core.hosts.items import Item, Json
    from core.hosts.wiring.site import Site, Wiring


# A `response_item` with the role "user" may be injected context; events hold only what was typed.
_BOOKKEEPING = ("response_item", "session_meta", "turn_context", "world_state", "token_usage")


class Codex(Host):
    name, title = "codex", "Codex"
    settings_folder = ("CODEX_HOME", ".codex")
    windows_command = "commandWindows"
    tools: Mapping[str, str] = {
        "file-touch": "apply_patch",
        "before-command": "Bash",
        "after-command": "Bash",
    }
    hook_files = (".codex/hooks.json", "~/hooks.json")
    has_transcripts = True
    past_transcripts = ("sessions/**/*.jsonl", "archived_sessions/**/*.jsonl")

    def wiring(self, site: Site, scope: str) -> Wiring:
        from core.hosts.wiring.json_pieces import Hooks, grouped_hooks, server_fields
        from core.hosts.wiring.pieces import Instructions
        from core.hosts.wiring.site import Wiring
        from core.hosts.wiring.toml_pieces import StartupGrace, TomlServer

        launcher = site.launcher(scope)
        folder = self.folder(site) if scope == "user" else site.root / ".codex"
        entry = server_fields(launcher.server()) | {"startup_timeout_sec": 30}
        # Codex passes on no others, and the server answers only hooks that have its settings.
        homes = ["BACKSTORY_HOME", "XDG_DATA_HOME"] if launcher.home is None else []
        entry["env_vars"] = [*homes, "BACKSTORY_EMBEDDER", "OLLAMA_HOST", "XDG_CONFIG_HOME"]
        trust = "Approve" if scope == "user" else "Trust this project when asked, then approve"
        return Wiring(
            Hooks(folder / "hooks.json", grouped_hooks(launcher, self)),
            (TomlServer(folder / "config.toml", entry),),
            (
                StartupGrace(folder / "config.toml"),
                Instructions((folder if scope == "user" else site.root) / "AGENTS.md"),
            ),
            (f"{trust} the hooks in /hooks. Codex silently skips hooks that are not yet trusted.",),
        )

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
        """A subagent's prompts are not a person's."""
        meta = line["payload"] if line.get("type") == "session_meta" else {}
        if isinstance(meta.get("source"), dict) and "subagent" in meta["source"]:
            return None, None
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
        command, code = item["command"], item.get("exit_code")
        if isinstance(command, list):
            through_shell = len(command) == 3 and command[1] in ("-lc", "-c", "-Command")
            command = command[2] if through_shell else " ".join(command)
        yield call(identifier, command)
        output = string(item.get("aggregated_output")) or ""
        yield Result(identifier, None if code is None else code == 0, output)
    elif kind == "FileChange":
        yield call(identifier, None, *item["changes"])
        yield Result(identifier, item.get("status", "completed") == "completed")
    elif kind == "McpToolCall":
        yield call(identifier)
