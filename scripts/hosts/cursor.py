"""Cursor."""

from pathlib import Path

from scripts.hosts.json_pieces import Hooks, Server, server_fields, tool_matcher
from scripts.hosts.launcher import NAME, timeout
from scripts.hosts.pieces import Instructions
from scripts.hosts.wiring import Host, Site, Wiring

_EVENTS = {
    "sessionStart": "session-start",
    "beforeSubmitPrompt": "prompt",
    "postToolUse": "file-touch",
    "preCompact": "pre-compact",
    # Cursor's own `stop` does not carry the reply.
    "afterAgentResponse": "stop",
    "sessionEnd": "session-end",
}


def _folder(site: Site) -> Path:
    return site.user / ".cursor"


def _wiring(site: Site, scope: str) -> Wiring:
    launcher = site.launcher(scope)
    folder = _folder(site) if scope == "user" else site.root / ".cursor"
    entries = {
        name: {
            "command": launcher.hook(event, "cursor"),
            **tool_matcher(event, "Read|Write|Shell"),
            "timeout": timeout(event),
        }
        for name, event in _EVENTS.items()
    }
    # An editor does not always start its servers in the project.
    entry = {"type": "stdio", **server_fields(launcher.server("--project", "${workspaceFolder}"))}
    return Wiring(
        Hooks(folder / "hooks.json", entries, comments=True, preamble={"version": 1}),
        (Server(folder / "mcp.json", ("mcpServers",), entry, comments=True),),
        # Cursor keeps a person's own rules in its settings, not in a file.
        () if scope == "user" else (Instructions(site.root / "AGENTS.md"),),
        (f"Trust the workspace, and turn on the {NAME} server in Cursor's MCP settings.",),
    )


HOST = Host("cursor", "Cursor", _folder, _wiring)
