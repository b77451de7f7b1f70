"""Claude Code."""

from dataclasses import replace
from pathlib import Path

from scripts.hosts.json_pieces import Approval, Hooks, Server, grouped_hooks, server_fields
from scripts.hosts.json_text import Keys
from scripts.hosts.launcher import NAME, Launcher
from scripts.hosts.moved import claude_project_key, claude_state_file
from scripts.hosts.wiring import Host, Site, Wiring

EVENTS = {
    "SessionStart": "session-start",
    "UserPromptSubmit": "prompt",
    "PostToolUse": "file-touch",
    "SubagentStart": "subagent-start",
    "PreCompact": "pre-compact",
    "PostCompact": "post-compact",
    "Stop": "stop",
    "SessionEnd": "session-end",
}
_FILE_TOOLS = "Read|Edit|MultiEdit|Write|NotebookEdit|Bash"


def hooks(path: Path, launcher: Launcher) -> Hooks:
    return Hooks(path, grouped_hooks(launcher, "claude", EVENTS, _FILE_TOOLS))


def server(path: Path, launcher: Launcher, keys: Keys = ("mcpServers",)) -> Server:
    # Without `alwaysLoad` the tools are deferred, and a slow start misses the first request.
    entry = {"type": "stdio", **server_fields(launcher.server()), "alwaysLoad": True}
    return Server(path, keys, entry)


def _folder(site: Site) -> Path:
    return site.folder("CLAUDE_CONFIG_DIR", ".claude")


def _permission(path: Path) -> Approval:
    return Approval(path, ("permissions", "allow"), f"mcp__{NAME}")


def _wiring(site: Site, scope: str) -> Wiring:
    launcher = site.launcher(scope)
    state = Path(claude_state_file(site.environ)).absolute()
    if scope == "user":
        settings = _folder(site) / "settings.json"
        return Wiring(
            hooks(settings, launcher), (server(state, launcher),), (_permission(settings),)
        )

    # The main checkout's copy is the one file that subdirectories and worktrees all load.
    personal = site.main_root / ".claude" / "settings.local.json"
    main = replace(site, root=site.main_root)
    private = (_permission(personal), *main.exclusions(personal))
    steps = ("Start a new session, and trust the folder if asked.",)
    if scope == "local":
        keys = ("projects", claude_project_key(str(site.main_root)), "mcpServers")
        return Wiring(hooks(personal, launcher), (server(state, launcher, keys),), private, steps)

    shared = site.root / ".claude" / "settings.json"
    approvals = (Approval(path, ("enabledMcpjsonServers",), NAME) for path in (shared, personal))
    return Wiring(
        hooks(shared, launcher),
        (server(site.root / ".mcp.json", launcher),),
        # A session started in a subdirectory skips the shared file. Equal commands run once.
        (_permission(shared), *approvals, hooks(personal, launcher), *private),
        steps,
    )


HOST = Host("claude", "Claude Code", _folder, _wiring, has_local_files=True)
