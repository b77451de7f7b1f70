"""Claude Code's mod, which carries hook events and has sessions read: its files and entries."""

import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

from ..claude import HOST
from .json_pieces import JsonPiece
from .json_text import Document, Keys
from .launcher import NAME, Launcher
from .pieces import Piece
from .site import Site

MOD = f"{NAME}-reader"
#: The plugin's own script, which a wheel has in the same place. It runs `backstory` from PATH.
_SOURCE = Path(__file__).parents[3] / "plugin" / "hooks" / "register.js"
_ABOUT = "Carries Backstory's hook events, and has the session's model read each conversation."
_ENABLED = "enabledPlugins"


def pieces(site: Site, scope: str) -> tuple[Piece, ...]:
    if scope == "user":
        return _files(_settings(site) / "skills" / MOD, site.launcher(scope))
    if scope == "local":
        return _for_one_repository(site)
    # A project's own folder loads only at its root, and only once that is trusted.
    committed = _files(site.root / ".claude" / "skills" / MOD, site.launcher(scope))
    return (*committed, *_for_one_repository(site))


def source(launcher: Launcher) -> str:
    def reader(its: Launcher) -> str:
        return json.dumps([*its.program, "reflect", "--carry", "claude", *its.home_option()])

    script = _SOURCE.read_text(encoding="utf-8")
    return script.replace(reader(Launcher.portable("plugin")), reader(launcher))


def remove_data_folders(site: Site) -> None:
    """Claude Code makes one for each copy that runs. The mod keeps nothing in it."""
    for folder in _plugins(site).glob(f"data/{MOD}-*"):
        with suppress(OSError):
            folder.rmdir()


def _for_one_repository(site: Site) -> tuple[Piece, ...]:
    """A marketplace of one plugin, which the personal settings enable.

    Only that loads in subdirectories, worktrees and `claude -p`, and in no other project. Each
    repository has its own, so that `uninstall` in one leaves the others working.
    """
    market = f"{NAME}-{crc32(bytes(site.main_root)):08x}"
    folder = _settings(site) / NAME / market
    listing = {"name": market, "owner": {"name": NAME}, "plugins": [{"name": MOD, "source": "./"}]}
    known = {
        "source": {"source": "directory", "path": str(folder)},
        "installLocation": str(folder),
        "lastUpdated": "1970-01-01T00:00:00.000Z",
    }
    installed = [{"scope": "local", "projectPath": str(site.main_root), "installPath": str(folder)}]
    plugins = _plugins(site)
    return (
        *_files(folder, site.launcher("local")),
        _File(folder / ".claude-plugin" / "marketplace.json", _json(listing)),
        _ListEntry(plugins / "known_marketplaces.json", (market,), known),
        _ListEntry(
            plugins / "installed_plugins.json",
            ("plugins", f"{MOD}@{market}"),
            installed,
            preamble={"version": 2},
        ),
        _Switch(personal_settings(site), MOD, market),
    )


def _files(folder: Path, launcher: Launcher) -> tuple[Piece, ...]:
    return (
        _File(
            folder / ".claude-plugin" / "plugin.json", _json({"name": MOD, "description": _ABOUT})
        ),
        _File(folder / "hooks" / "hooks.json", _json({"modules": ["./register.js"]})),
        _File(folder / "hooks" / "register.js", source(launcher)),
    )


def _json(value: object) -> str:
    return json.dumps(value, indent=2) + "\n"


def _settings(site: Site) -> Path:
    return site.folder(*HOST.settings_folder)


def _plugins(site: Site) -> Path:
    return Path(site.environ.get("CLAUDE_CODE_PLUGIN_CACHE_DIR") or _settings(site) / "plugins")


def personal_settings(site: Site) -> Path:
    return site.main_root / ".claude" / "settings.local.json"


@dataclass(frozen=True)
class _File(Piece):
    """It lies in a folder that is named for Backstory."""

    content: str
    label = "mod"

    def add(self, text: str) -> str:
        return text if text.replace("\r\n", "\n") == self.content else self.content

    def remove(self, text: str) -> str:
        return ""


@dataclass(frozen=True)
class _ListEntry(JsonPiece):
    """An entry in one of Claude Code's own lists, which it keeps up to date once that is there."""

    keys: Keys
    first_value: object
    label = "mod"

    def _add(self, document: Document) -> None:
        is_known_form = all(document.get(key) == value for key, value in self.preamble.items())
        if is_known_form and document.get(*self.keys) is None:
            document.put(self.keys, self.first_value)

    def _places(self, document: Document) -> Iterator[Keys]:
        if document.get(*self.keys) is not None:
            yield self.keys


@dataclass(frozen=True)
class _Switch(JsonPiece):
    """What enables the plugin. A repository that has moved still has one of its old marketplace."""

    plugin: str
    marketplace: str
    label = "mod"

    def _add(self, document: Document) -> None:
        wanted = (_ENABLED, f"{self.plugin}@{self.marketplace}")
        document.put(wanted, True)
        for keys in set(self._places(document)) - {wanted}:
            document.delete(keys)

    def _places(self, document: Document) -> Iterator[Keys]:
        listed = document.get(_ENABLED)
        for name in listed if isinstance(listed, dict) else ():
            if name.startswith(f"{self.plugin}@{NAME}-"):
                yield _ENABLED, name
