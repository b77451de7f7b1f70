"""What `init` writes for Codex."""

from ..codex import HOST
from . import harms
from .json_pieces import Hooks, grouped_hooks, server_fields
from .pieces import Instructions
from .site import Site, Wiring
from .toml_pieces import TomlServer


def wiring(site: Site, scope: str) -> Wiring:
    launcher = site.launcher(scope)
    folder = site.folder(*HOST.settings_folder) if scope == "user" else site.root / ".codex"
    entry = server_fields(launcher.server()) | {"startup_timeout_sec": 30}
    # Codex passes on no others, and the server answers only hooks that have its settings.
    homes = ["BACKSTORY_HOME", "XDG_DATA_HOME"] if launcher.home is None else []
    entry["env_vars"] = [*homes, "BACKSTORY_EMBEDDER", "OLLAMA_HOST", "XDG_CONFIG_HOME"]
    trust = "Approve" if scope == "user" else "Trust this project when asked, then approve"
    return Wiring(
        Hooks(folder / "hooks.json", grouped_hooks(launcher, HOST)),
        (TomlServer(folder / "config.toml", entry),),
        (
            harms.startup_grace(site, folder / "config.toml", scope),
            Instructions(folder / "AGENTS.md") if scope == "user" else harms.agents_file(site),
        ),
        (f"{trust} the hooks in /hooks. Codex silently skips hooks that are not yet trusted.",),
    )
