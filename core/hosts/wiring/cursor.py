"""What `init` writes for Cursor."""

from ..cursor import HOST
from ..events import EVENTS
from . import harms
from .json_pieces import Hooks, Server, hooks_of, server_fields
from .launcher import NAME
from .site import Site, Wiring


def wiring(site: Site, scope: str) -> Wiring:
    launcher = site.launcher(scope)
    folder = site.folder(*HOST.settings_folder) if scope == "user" else site.root / ".cursor"
    entries = [
        (name, {**launcher.hook(event, HOST), **matcher, "timeout": EVENTS[event].timeout})
        for name, event, matcher in hooks_of(HOST)
    ]
    # An editor does not always start its servers in the project.
    entry = {
        "type": "stdio",
        **server_fields(launcher.server("--project", "${workspaceFolder}")),
    }
    return Wiring(
        Hooks(folder / "hooks.json", entries, comments=True, preamble={"version": 1}),
        (Server(folder / "mcp.json", ("mcpServers",), entry, comments=True),),
        # Cursor keeps a person's own rules in its settings, not in a file.
        () if scope == "user" else (harms.agents_file(site),),
        (f"Trust the workspace, and turn on the {NAME} server in Cursor's MCP settings.",),
    )
