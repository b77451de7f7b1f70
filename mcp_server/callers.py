"""Who is calling a tool, for provenance."""

from __future__ import annotations

import os
from typing import Any

from mcp.server.mcpserver import Context

from core import hosts
from core.model.records import Actor, Origin


def actor_of(context: Context[Any, Any] | None) -> Actor:
    host = session = None
    if context is not None:
        client = context.session.client_params
        name = client.client_info.name.lower() if client else ""
        host = name[:40] or None
        for known in hosts.every():
            if any(word in name for word in (known.name, *known.client_names)):
                host = known.name
                session = known.tool_session(context.request_context.meta or {}, os.environ)
                break
    return Actor(Origin.AGENT, host, session, unattended=True, through_tools=True)
