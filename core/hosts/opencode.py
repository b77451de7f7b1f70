"""OpenCode, whose hooks are a JavaScript plugin."""

from __future__ import annotations

from core.hosts.host import Host, text_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from pathlib import Path

    from core.hosts.host import Raw
    from core.hosts.wiring.site import Site, Wiring


# OpenCode adds this to any settings file that lacks it.
_PREAMBLE = {"$schema": "https://opencode.ai/config.json"}


class OpenCode(Host):
    name, title = "opencode", "OpenCode"
    settings_folder = ("", ".config/opencode")
    events: Mapping[str, str] = {name: "" for name in Host.events if name != "session-end"}
    hook_files = (".opencode/plugins/backstory.js", "~/plugins/backstory.js")
    hook_mark = '"{}"'

    def folder(self, site: Site) -> Path:
        return site.folder("XDG_CONFIG_HOME", ".config") / "opencode"

    def wiring(self, site: Site, scope: str) -> Wiring:
        from core.hosts.wiring.json_pieces import Server
        from core.hosts.wiring.launcher import NAME
        from core.hosts.wiring.pieces import Instructions
        from core.hosts.wiring.plugin_piece import Plugin
        from core.hosts.wiring.site import Wiring

        launcher = site.launcher(scope)
        folder = self.folder(site) if scope == "user" else site.root
        plugins = (folder if scope == "user" else folder / ".opencode") / "plugins"
        entry = {"type": "local", "command": launcher.server()}
        instructions = folder / "AGENTS.md"
        fallback = (site.user / ".claude" if scope == "user" else folder) / "CLAUDE.md"
        steps = []
        if fallback.exists() and not instructions.exists():
            steps.append(
                f"It will now read {site.show(instructions)} in place of {site.show(fallback)}. "
                'To keep both, list the second under "instructions" in its settings.'
            )
        settings = _settings_file(folder, NAME)
        return Wiring(
            Plugin(plugins / f"{NAME}.js", launcher),
            (Server(settings, ("mcp",), entry, comments=True, preamble=_PREAMBLE),),
            (Instructions(instructions),),
            tuple(steps),
        )

    def outcome(self, raw: Raw) -> tuple[bool | None, str] | None:
        code = raw.get("exit_code")
        return (code == 0, text_in(raw, "tool_response") or "") if isinstance(code, int) else None


HOST = OpenCode()


def _settings_file(folder: Path, server: str) -> Path:
    """The one of its two names that already lists our server, else one that exists."""
    plain, commented = folder / "opencode.json", folder / "opencode.jsonc"
    existing = [path for path in (commented, plain) if path.is_file()]
    ours = [path for path in existing if f'"{server}"'.encode() in path.read_bytes()]
    return (*ours, *existing, plain)[0]
