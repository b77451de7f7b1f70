"""What `init` writes for Copilot CLI and VS Code."""

import sys
from pathlib import Path

from ...project.files import read_small
from ..copilot import HOST
from ..events import EVENTS
from . import claude, harms
from .json_pieces import Hooks, Server, hooks_of, server_fields
from .launcher import NAME, Launcher
from .pieces import Instructions, Piece
from .shells import posix, powershell
from .site import Site, Wiring


def wiring(site: Site, scope: str) -> Wiring:
    launcher = site.launcher(scope)
    editor_step = "In VS Code, allow the server to start when asked."
    if scope != "user":
        server = claude.server(site.root / ".mcp.json", launcher)
        other = claude.server(site.root / ".github" / "mcp.json", launcher)
        if harms.hides_copilots_servers(site, server):
            server, other = other, server
        extras = harms.withdrawn(site, other) if NAME in (read_small(str(other.path)) or "") else ()
        return Wiring(
            _hooks(site.root / ".github", launcher),
            (server, _editor_server(site.root / ".vscode", launcher)),
            (harms.agents_file(site), *extras),
            (f"Trust this folder, and approve the {NAME} tools when asked.", editor_step),
        )
    folder, editor = site.folder(*HOST.settings_folder), _editor_folder(site)
    entry = {"type": "stdio", **server_fields(launcher.server()), "tools": ["*"]}
    in_editor = [_editor_server(editor, launcher)] if editor.is_dir() else []
    return Wiring(
        _hooks(folder, launcher),
        (Server(folder / "mcp-config.json", ("mcpServers",), entry), *in_editor),
        (Instructions(folder / "copilot-instructions.md"),),
        (f"Approve the {NAME} tools when asked.", *([editor_step] if in_editor else [])),
    )


def _hooks(folder: Path, launcher: Launcher) -> Piece:
    entries = [
        (
            name,
            {
                "type": "command",
                **matcher,
                "bash": posix(launcher.hook_words(event, HOST.name)),
                "powershell": powershell(launcher.hook_words(event, HOST.name)),
                "timeoutSec": EVENTS[event].timeout,
            },
        )
        for name, event, matcher in hooks_of(HOST)
    ]
    return Hooks(folder / "hooks" / f"{NAME}.json", entries, preamble={"version": 1})


def _editor_server(folder: Path, launcher: Launcher) -> Piece:
    words = launcher.server("--project", "${workspaceFolder}")
    entry = {"type": "stdio", **server_fields(words)}
    return Server(folder / "mcp.json", ("servers",), entry, comments=True)


def _editor_folder(site: Site) -> Path:
    if sys.platform == "win32":
        base = site.folder("APPDATA", "AppData/Roaming")
    elif sys.platform == "darwin":
        base = site.user / "Library" / "Application Support"
    else:
        base = site.folder("XDG_CONFIG_HOME", ".config")
    return base / "Code" / "User"
