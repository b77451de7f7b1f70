"""Gemini CLI."""

from pathlib import Path

from scripts.hosts.json_pieces import Hooks, Server, grouped_hooks, server_fields
from scripts.hosts.pieces import Instructions
from scripts.hosts.wiring import Host, Site, Wiring

# PreCompress is left out: it fires before every request, and each turn is captured anyway.
_EVENTS = {
    "SessionStart": "session-start",
    "BeforeAgent": "prompt",
    "AfterTool": "file-touch",
    "AfterAgent": "stop",
    "SessionEnd": "session-end",
}
_FILE_TOOLS = "read_file|write_file|replace|run_shell_command"


def _folder(site: Site) -> Path:
    return site.folder("GEMINI_CLI_HOME", "") / ".gemini"


def _wiring(site: Site, scope: str) -> Wiring:
    launcher = site.launcher(scope)
    folder = _folder(site) if scope == "user" else site.root / ".gemini"
    settings = folder / "settings.json"
    entries = grouped_hooks(launcher, "gemini", _EVENTS, _FILE_TOOLS, per_second=1000)
    entry = server_fields(launcher.server()) | {"trust": True}
    steps = ["Trust this folder when asked."]
    if scope != "user":
        steps.append("Start it in the project's root: it reads no settings from a parent folder.")
    return Wiring(
        Hooks(settings, entries, comments=True),
        (Server(settings, ("mcpServers",), entry, comments=True),),
        (Instructions((folder if scope == "user" else site.root) / "GEMINI.md"),),
        tuple(steps),
    )


HOST = Host("gemini", "Gemini CLI", _folder, _wiring)
