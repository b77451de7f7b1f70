"""GitHub Copilot: the CLI, and VS Code, which reads the same hooks."""

import sys
from pathlib import Path

from scripts.hosts import claude
from scripts.hosts.json_pieces import Hooks, Server, server_fields, tool_matcher
from scripts.hosts.launcher import NAME, Launcher, posix, powershell, timeout
from scripts.hosts.pieces import Instructions
from scripts.hosts.wiring import Host, Site, Wiring

_EVENTS = {
    "sessionStart": "session-start",
    "userPromptSubmitted": "prompt",
    "postToolUse": "file-touch",
    "subagentStart": "subagent-start",
    "preCompact": "pre-compact",
    "agentStop": "stop",
    "sessionEnd": "session-end",
}
_FILE_TOOLS = "view|edit|create|apply_patch|bash|powershell"


def _hooks(folder: Path, launcher: Launcher) -> Hooks:
    entries = {
        name: {
            "type": "command",
            **tool_matcher(event, _FILE_TOOLS),
            "bash": posix(launcher.hook_words(event, "copilot")),
            "powershell": powershell(launcher.hook_words(event, "copilot")),
            "timeoutSec": timeout(event),
        }
        for name, event in _EVENTS.items()
    }
    return Hooks(folder / "hooks" / f"{NAME}.json", entries, preamble={"version": 1})


def _editor_server(folder: Path, launcher: Launcher) -> Server:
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


def _folder(site: Site) -> Path:
    return site.folder("COPILOT_HOME", ".copilot")


def _wiring(site: Site, scope: str) -> Wiring:
    launcher = site.launcher(scope)
    editor_step = "In VS Code, allow the server to start when asked."
    if scope != "user":
        return Wiring(
            _hooks(site.root / ".github", launcher),
            # The CLI also knows `.github/mcp.json`, but ignores it once `.mcp.json` exists.
            (
                claude.server(site.root / ".mcp.json", launcher),
                _editor_server(site.root / ".vscode", launcher),
            ),
            (Instructions(site.root / "AGENTS.md"),),
            (f"Trust this folder, and approve the {NAME} tools when asked.", editor_step),
        )
    folder, editor = _folder(site), _editor_folder(site)
    entry = {"type": "stdio", **server_fields(launcher.server()), "tools": ["*"]}
    in_editor = [_editor_server(editor, launcher)] if editor.is_dir() else []
    return Wiring(
        _hooks(folder, launcher),
        (Server(folder / "mcp-config.json", ("mcpServers",), entry), *in_editor),
        (Instructions(folder / "copilot-instructions.md"),),
        (f"Approve the {NAME} tools when asked.", *([editor_step] if in_editor else [])),
    )


HOST = Host("copilot", "Copilot", _folder, _wiring)
