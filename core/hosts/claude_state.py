"""Notice that a repository has moved away from its Claude Code tools.

Local hooks travel with the repository, but the server is listed in the person's own
`.claude.json` under the old path. The session-start hook checks this, so it imports little.
"""

from __future__ import annotations

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

_NOTICE = (
    "Backstory's tools are not set up for this folder; was it moved or copied? "
    'Run "backstory init" again.'
)


def claude_state_file(environ: Mapping[str, str]) -> str:
    home = environ.get("USERPROFILE" if os.name == "nt" else "HOME") or os.path.expanduser("~")
    return os.path.join(environ.get("CLAUDE_CONFIG_DIR") or home, ".claude.json")


def claude_project_key(main_checkout: str) -> str:
    return main_checkout.replace(os.sep, "/")


def lost_tools(main_checkout: str, environ: Mapping[str, str]) -> str | None:
    """A line for the person if Claude Code runs our local hooks here but has no server."""
    settings = _read(os.path.join(main_checkout, ".claude", "settings.local.json"))
    if " hook session-start --host claude --home " not in settings:
        return None
    state = _read(claude_state_file(environ))
    # The file grows to megabytes, so only this project's entry is parsed on the usual path.
    key = json.dumps(claude_project_key(main_checkout), ensure_ascii=False) + ":"
    position = state.find(key)
    if position >= 0 and _has_server(_value_at(state, state.find("{", position + len(key)))):
        return None

    whole = _value_at(state, state.find("{"))
    projects = whole.get("projects")
    entry = projects.get(claude_project_key(main_checkout)) if isinstance(projects, dict) else None
    committed = _read(os.path.join(main_checkout, ".mcp.json"))
    sources = (entry, whole, _value_at(committed, committed.find("{")))
    return None if any(map(_has_server, sources)) else _NOTICE


def _read(path: str) -> str:
    try:
        with open(path, "rb") as file:
            return file.read().decode("utf-8", "replace")
    except OSError:
        return ""


def _value_at(text: str, position: int) -> dict[str, object]:
    try:
        value = json.JSONDecoder().raw_decode(text, max(position, 0))[0]
    except ValueError:
        return {}
    return value if isinstance(value, dict) else {}


def _has_server(entry: object) -> bool:
    servers = entry.get("mcpServers") if isinstance(entry, dict) else None
    return isinstance(servers, dict) and "backstory" in servers
