"""What `init` writes for Claude Code."""

from dataclasses import replace
from pathlib import Path

from ..claude import HOST
from ..claude_state import claude_project_key, claude_state_file
from . import claude_mod, harms
from .json_pieces import Approval, Hooks, Server, grouped_hooks, server_fields
from .launcher import NAME, Launcher
from .pieces import Piece
from .site import Site, Wiring


def wiring(site: Site, scope: str) -> Wiring:
    def permission(path: Path) -> Approval:
        return Approval(path, ("permissions", "allow"), f"mcp__{NAME}")

    launcher, mod = site.launcher(scope), claude_mod.pieces(site, scope)
    state = Path(claude_state_file(site.environ)).absolute()
    if scope == "user":
        settings = site.folder(*HOST.settings_folder) / "settings.json"
        return Wiring(
            hooks(settings, launcher), (server(state, launcher),), (permission(settings), *mod)
        )
    # The main checkout's copy is the one file that subdirectories and worktrees all load.
    personal = claude_mod.personal_settings(site)
    main = replace(site, root=site.main_root)
    private = (permission(personal), *main.exclusions(personal), *mod)
    steps = ("Start a new session, and trust the folder if asked.",)
    keys = ("projects", claude_project_key(str(site.main_root)), "mcpServers")
    own_server = server(state, site.launcher("local"), keys)
    if scope == "local":
        return Wiring(hooks(personal, launcher), (own_server,), private, steps)
    shared = site.root / ".claude" / "settings.json"
    approvals = (Approval(path, ("enabledMcpjsonServers",), NAME) for path in (shared, personal))
    # A session started in a subdirectory skips the shared file. Equal commands run once.
    extras = (permission(shared), *approvals, hooks(personal, launcher), *private)
    teams_server = server(site.root / ".mcp.json", launcher)
    if harms.hides_copilots_servers(site, teams_server):
        # Each teammate's `init` then gives them the server in their own settings.
        extras += harms.withdrawn(site, teams_server)
        return Wiring(hooks(shared, launcher), (own_server,), extras, steps)
    return Wiring(hooks(shared, launcher), (teams_server,), extras, steps)


def hooks(path: Path, launcher: Launcher) -> Piece:
    return Hooks(path, grouped_hooks(launcher, HOST))


def server(path: Path, launcher: Launcher, keys: tuple[str, ...] = ("mcpServers",)) -> Piece:
    # Without `alwaysLoad` the tools are deferred, and a slow start misses the first request.
    entry = {"type": "stdio", **server_fields(launcher.server()), "alwaysLoad": True}
    return Server(path, keys, entry)
