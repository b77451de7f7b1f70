"""Cursor. Its transcripts' format is undocumented, so only their text is read."""

from __future__ import annotations

import json
from contextlib import suppress

from core.hosts.events import EVENTS
from core.hosts.host import Host, fields_in, text_in
from core.hosts.items import Prompt, Remark, UnknownLine, call, text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from core.hosts.host import Payload, Raw
    from core.hosts.items import Item, Json
    from core.hosts.wiring.site import Site, Wiring


class Cursor(Host):
    name, title = "cursor", "Cursor"
    settings_folder = ("", ".cursor")
    events: Mapping[str, str] = {
        "session-start": "sessionStart",
        "prompt": "beforeSubmitPrompt",
        "file-touch": "postToolUse",
        "after-command": "postToolUse postToolUseFailure",
        "pre-compact": "preCompact",
        # Cursor's own `stop` does not carry the reply.
        "stop": "afterAgentResponse",
        "session-end": "sessionEnd",
    }
    tools: Mapping[str, str] = {"file-touch": "Read|Write", "after-command": "Shell"}
    hook_files = (".cursor/hooks.json", "~/hooks.json")
    listens: Mapping[str, str] = {
        "session-start": "sessionStart",
        "file-touch": "postToolUse",
        "after-command": "postToolUse",
    }
    shows_notices = False
    instructions = ("AGENTS.md", ".cursorrules", ".cursor/rules/")
    has_transcripts = True

    def wiring(self, site: Site, scope: str) -> Wiring:
        from core.hosts.wiring.json_pieces import Hooks, Server, server_fields
        from core.hosts.wiring.launcher import NAME
        from core.hosts.wiring.pieces import Instructions
        from core.hosts.wiring.site import Wiring

        launcher = site.launcher(scope)
        folder = self.folder(site) if scope == "user" else site.root / ".cursor"
        entries = [
            (
                name,
                {
                    "command": launcher.hook(event, self),
                    **self.matcher(event),
                    "timeout": EVENTS[event].timeout,
                },
            )
            for name, event in self.hooks()
        ]
        # An editor does not always start its servers in the project.
        entry = {
            "type": "stdio",
            **server_fields(launcher.server("--project", "${workspaceFolder}")),
        }
        return Wiring(
            Hooks(folder / "hooks.json", entries, comments=True, preamble={"version": 1}),
            (Server(folder / "mcp.json", ("mcpServers",), entry, comments=True),),
            # Cursor keeps a person's own rules in its settings, not in a file.
            () if scope == "user" else (Instructions(site.root / "AGENTS.md"),),
            (f"Trust the workspace, and turn on the {NAME} server in Cursor's MCP settings.",),
        )

    def outcome(self, raw: Raw) -> tuple[bool | None, str] | None:
        if raw.get("is_interrupt"):
            return None
        if error := text_in(raw, "error_message"):
            return False, error
        result = fields_in(raw, "tool_output")
        output = text_in(raw, "tool_output") or ""
        with suppress(ValueError, RecursionError):  # it may be JSON in a string
            result = fields_in({"parsed": json.loads(output)}, "parsed")
        code = result.get("exitCode")
        said = "\n".join(text_in(result, name) or "" for name in ("output", "stdout", "stderr"))
        return (None, output) if code is None else (code == 0, said)

    def context_fields(self, payload: Payload, name: str, context: str) -> dict[str, object]:
        return {"additional_context": context}

    def items(self, line: Json) -> Iterator[Item]:
        role = line.get("role")
        if role not in ("user", "assistant"):
            raise UnknownLine
        content = line["message"]["content"]
        if text := text_of(content):
            yield Prompt(text) if role == "user" else Remark(text)
        if isinstance(content, list) and any(block.get("type") == "tool_use" for block in content):
            yield call("")


HOST = Cursor()
