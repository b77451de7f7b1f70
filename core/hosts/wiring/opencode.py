"""What `init` writes for OpenCode, where a JavaScript plugin stands for hooks."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from ..events import EVENTS
from ..opencode import HOST
from . import harms
from .json_pieces import Server
from .json_text import Unreadable
from .launcher import NAME, Launcher, parse
from .pieces import Piece
from .site import Site, Wiring

# OpenCode adds this to any settings file that lacks it.
_PREAMBLE = {"$schema": "https://opencode.ai/config.json"}
_SOURCE = Path(__file__).with_name("opencode.js")
_MARK = "// Written by `backstory init`"
_COMMAND = re.compile(r"^const COMMAND = (\[.*?\]);", re.MULTILINE | re.DOTALL)


def wiring(site: Site, scope: str) -> Wiring:
    launcher = site.launcher(scope)
    folder = site.folder(*HOST.settings_folder) if scope == "user" else site.root
    plugins = (folder if scope == "user" else folder / ".opencode") / "plugins"
    entry = {"type": "local", "command": launcher.server()}
    instructions = harms.agents_file(site)
    if scope == "user":
        fallback = site.user / ".claude" / "CLAUDE.md"
        instructions = harms.instructions(site, folder / "AGENTS.md", lambda: [fallback])
    settings = _settings_file(folder, NAME)
    return Wiring(
        _Plugin(plugins / f"{NAME}.js", launcher),
        (Server(settings, ("mcp",), entry, comments=True, preamble=_PREAMBLE),),
        (instructions,),
    )


def _settings_file(folder: Path, server: str) -> Path:
    """The one of its two names that already lists our server, else one that exists."""
    plain, commented = folder / "opencode.json", folder / "opencode.jsonc"
    existing = [path for path in (commented, plain) if path.is_file()]
    ours = [path for path in existing if f'"{server}"'.encode() in path.read_bytes()]
    return (*ours, *existing, plain)[0]


@dataclass(frozen=True)
class _Plugin(Piece):
    launcher: Launcher
    label = "hooks"

    def add(self, text: str) -> str:
        if text.strip() and not text.startswith(_MARK):
            raise Unreadable("it is not the plugin that Backstory writes")
        source = _SOURCE.read_text(encoding="utf-8").replace(
            "__TIMEOUT__", str(EVENTS["stop"].timeout)
        )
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
