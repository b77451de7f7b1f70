"""Who is calling a tool, for provenance."""

from __future__ import annotations

import os
from typing import Any

from mcp.server.mcpserver import Context

from core.records import Origin
from core.workspace import Actor

#: A word in the name that each client gives, and the host that it stands for.
_HOSTS = {
    "claude": "claude",
    "codex": "codex",
    "cursor": "cursor",
    "gemini": "gemini",
    "opencode": "opencode",
    "copilot": "copilot",
    "visual studio code": "copilot",
}


def actor_of(context: Context[Any, Any] | None) -> Actor:
    host = session = None
    if context is not None:
        client = context.session.client_params
        name = client.client_info.name.lower() if client else ""
        host = next((host for word, host in _HOSTS.items() if word in name), name[:40] or None)
        turn = (context.request_context.meta or {}).get("x-codex-turn-metadata")
        if host == "claude":
            session = os.environ.get("CLAUDE_CODE_SESSION_ID")
        elif isinstance(turn, dict) and isinstance(turn.get("session_id"), str):
            session = turn["session_id"]
    return Actor(Origin.AGENT, host, session, unattended=True, through_tools=True)
