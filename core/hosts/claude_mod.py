"""Claude Code's mod, which carries hook events and has sessions read: its files, and its state."""

import json
import re
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from zlib import crc32

from .. import hosts
from ..project.files import program_on_path
from .wiring.json_text import Document, Unreadable
from .wiring.launcher import NAME, Launcher
from .wiring.mod_pieces import ModFile, ModRecord, ModSwitch
from .wiring.pieces import Piece
from .wiring.site import SCOPES, Site

MOD = f"{NAME}-reader"
#: The first release of Claude Code that has all that the mod calls.
OLDEST_CLIENT = (2, 1, 287)
#: The plugin's own script, which a wheel has in the same place. It runs `backstory` from PATH.
_SOURCE = Path(__file__).parents[2] / "plugin" / "hooks" / "register.js"
_ABOUT = "Carries Backstory's hook events, and has the session's model read each conversation."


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
        ModFile(folder / ".claude-plugin" / "marketplace.json", _json(listing)),
        ModRecord(plugins / "known_marketplaces.json", (market,), known),
        ModRecord(
            plugins / "installed_plugins.json",
            ("plugins", f"{MOD}@{market}"),
            installed,
            preamble={"version": 2},
        ),
        ModSwitch(_personal(site), MOD, market),
    )


def _files(folder: Path, launcher: Launcher) -> tuple[Piece, ...]:
    return (
        ModFile(
            folder / ".claude-plugin" / "plugin.json", _json({"name": MOD, "description": _ABOUT})
        ),
        ModFile(folder / "hooks" / "hooks.json", _json({"modules": ["./register.js"]})),
        ModFile(folder / "hooks" / "register.js", source(launcher)),
    )


def _json(value: object) -> str:
    return json.dumps(value, indent=2) + "\n"


def _settings(site: Site) -> Path:
    return hosts.load("claude").folder(site)


def _plugins(site: Site) -> Path:
    return Path(site.environ.get("CLAUDE_CODE_PLUGIN_CACHE_DIR") or _settings(site) / "plugins")


def _personal(site: Site) -> Path:
    return site.main_root / ".claude" / "settings.local.json"


def is_expected(site: Site) -> bool:
    """Whether Claude Code is wired here, by `init` or by the plugin."""
    return bool(_wired_scopes(site)) or has_plugin(site)


def has_plugin(site: Site) -> bool:
    return _switches(site).get(NAME) is True


def obstacle(site: Site) -> tuple[str, str] | None:
    """What in the settings keeps the mod from running, and the remedy."""
    switches, scopes = _switches(site), _wired_scopes(site)
    if [*_in_settings(site, "disableAllHooks")][-1:] == [True]:
        return "The mod is disabled with all hooks", 'Remove "disableAllHooks" from the settings.'
    if has_plugin(site):
        return None
    if switches.get(MOD) is False:
        return "The mod is disabled", f"Enable {MOD} with /plugin in Claude Code."
    if scopes and not any(all(map(_is_present, pieces(site, scope))) for scope in scopes):
        return "The mod is not installed", f'Run "{NAME} init --scope {scopes[0]}".'
    return None


def old_client() -> tuple[str, str] | None:
    """The same, if the client on PATH is too old for it."""
    if not (version := _client_version()) or version >= OLDEST_CLIENT:
        return None
    has, needs = (".".join(map(str, each)) for each in (version, OLDEST_CLIENT))
    return f"Claude Code {has} is too old for the mod, which needs {needs}", 'Run "claude update".'


def _wired_scopes(site: Site) -> list[str]:
    found = []
    for scope in SCOPES:
        hooks, via = hosts.load("claude").wiring(site, scope).hooks, site.launcher(scope).via
        with suppress(Unreadable):
            if any(launcher.via == via for launcher in hooks.launchers(_text(hooks.path))):
                found.append(scope)
    return found


def _is_present(piece: Piece) -> bool:
    """A mod's file may be another release's, and Claude Code may keep a list in another form."""
    text = _text(piece.path)
    with suppress(Unreadable):
        return piece.remove(text) != text or piece.add(text) == text
    return False


def _switches(site: Site) -> dict[str, object]:
    """Whether each plugin is enabled, by its name."""
    lists = (each for each in _in_settings(site, "enabledPlugins") if isinstance(each, dict))
    return {name.partition("@")[0]: value for each in lists for name, value in each.items()}


def _in_settings(site: Site, name: str) -> Iterator[object]:
    """Its value in each file that has it. Later ones overrule earlier ones."""
    shared = site.root / ".claude" / "settings.json"
    for path in (_settings(site) / "settings.json", shared, _personal(site)):
        with suppress(Unreadable):
            if (value := Document(_text(path)).get(name)) is not None:
                yield value


def _text(path: Path) -> str:
    with suppress(OSError):
        return path.read_text(encoding="utf-8-sig", errors="replace")
    return ""


def _client_version() -> tuple[int, ...] | None:
    if not (program := program_on_path("claude")):
        return None
    with suppress(OSError, subprocess.TimeoutExpired):
        done = subprocess.run(
            [program, "--version"], stdin=subprocess.DEVNULL, capture_output=True, timeout=10
        )
        if found := re.match(rb"(\d+)\.(\d+)\.(\d+)", done.stdout):
            return tuple(map(int, found.groups()))
    return None
