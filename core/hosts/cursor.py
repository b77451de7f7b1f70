"""Cursor. Its transcripts' format is undocumented, so only their text is read."""

from __future__ import annotations

from core.hosts.events import EVENTS
from core.hosts.host import Host
from core.hosts.items import Prompt, Remark, UnknownLine, call, text_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from core.hosts.host import Payload
    from core.hosts.items import Item, Json
    from core.hosts.wiring.site import Site, Wiring


class Cursor(Host):
    name, title = "cursor", "Cursor"
    settings_folder = ("", ".cursor")
    events: Mapping[str, str] = {
        "sessionStart": "session-start",
        "beforeSubmitPrompt": "prompt",
        "postToolUse": "file-touch",
        "preCompact": "pre-compact",
        # Cursor's own `stop` does not carry the reply.
        "afterAgentResponse": "stop",
        "sessionEnd": "session-end",
    }
    tools: Mapping[str, str] = {"file-touch": "Read|Write|Shell"}
    listens: Mapping[str, str] = {"session-start": "sessionStart", "file-touch": "postToolUse"}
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
        entries = {
            name: {
                "command": launcher.hook(event, self),
                **self.matcher(event),
                "timeout": EVENTS[event].timeout,
            }
            for name, event in self.events.items()
        }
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
