"""OpenCode, whose hooks are a JavaScript plugin."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from scripts.hosts.json_pieces import Server
from scripts.hosts.json_text import Unreadable
from scripts.hosts.launcher import NAME, Launcher, parse, timeout
from scripts.hosts.pieces import Instructions, Piece
from scripts.hosts.wiring import Host, Site, Wiring

_SOURCE = Path(__file__).with_name("opencode.js")
_MARK = "// Written by `backstory init`"
_COMMAND = re.compile(r"^const COMMAND = (\[.*?\]);", re.MULTILINE | re.DOTALL)
# OpenCode adds this to any settings file that lacks it.
_PREAMBLE = {"$schema": "https://opencode.ai/config.json"}


@dataclass(frozen=True)
class Plugin(Piece):
    launcher: Launcher
    label = "hooks"

    def add(self, text: str) -> str:
        if text.strip() and not text.startswith(_MARK):
            raise Unreadable("it is not the plugin that Backstory writes")
        source = _SOURCE.read_text(encoding="utf-8").replace("__TIMEOUT__", str(timeout("stop")))
        command = json.dumps(self.launcher.hook_words("EVENT", "opencode"))
        source = source.replace("__COMMAND__", command)
        return text if text.replace("\r\n", "\n") == source else source

    def remove(self, text: str) -> str:
        return "" if text.startswith(_MARK) else text

    def launchers(self, text: str) -> list[Launcher]:
        line = _COMMAND.search(text) if text.startswith(_MARK) else None
        try:
            found = parse(json.loads(line[1]), "hook") if line else None
        except ValueError:
            return []
        return [found] if found else []


def _folder(site: Site) -> Path:
    return site.folder("XDG_CONFIG_HOME", ".config") / "opencode"


def _settings_file(folder: Path) -> Path:
    """The one of its two names that already lists us, else one that exists."""
    plain, commented = folder / "opencode.json", folder / "opencode.jsonc"
    existing = [path for path in (commented, plain) if path.is_file()]
    ours = [path for path in existing if f'"{NAME}"'.encode() in path.read_bytes()]
    return (*ours, *existing, plain)[0]


def _wiring(site: Site, scope: str) -> Wiring:
    launcher = site.launcher(scope)
    folder = _folder(site) if scope == "user" else site.root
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
    return Wiring(
        Plugin(plugins / f"{NAME}.js", launcher),
        (Server(_settings_file(folder), ("mcp",), entry, comments=True, preamble=_PREAMBLE),),
        (Instructions(instructions),),
        tuple(steps),
    )


HOST = Host("opencode", "OpenCode", _folder, _wiring)
