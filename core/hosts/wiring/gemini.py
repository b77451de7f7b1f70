"""What `init` writes for Gemini CLI."""

from ..gemini import HOST
from .json_pieces import Hooks, Server, grouped_hooks, server_fields
from .pieces import Instructions
from .site import Site, Wiring


def wiring(site: Site, scope: str) -> Wiring:
    launcher = site.launcher(scope)
    folder = site.folder(*HOST.settings_folder) if scope == "user" else site.root / ".gemini"
    settings = folder / "settings.json"
    entry = server_fields(launcher.server()) | {"trust": True}
    steps = ["Trust this folder when asked."]
    if scope != "user":
        steps.append("Start it in the project's root: it reads no settings from a parent folder.")
    return Wiring(
        Hooks(settings, grouped_hooks(launcher, HOST, per_second=1000), comments=True),
        (Server(settings, ("mcpServers",), entry, comments=True),),
        (Instructions((folder if scope == "user" else site.root) / "GEMINI.md"),),
        tuple(steps),
    )
