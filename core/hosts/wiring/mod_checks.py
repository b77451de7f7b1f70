"""Whether Claude Code's mod can run here, and if not, why."""

import re
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ...project.files import program_on_path
from ..claude import HOST
from . import claude
from .claude_mod import MOD, personal_settings, pieces
from .json_text import Document, Unreadable
from .launcher import NAME
from .pieces import Piece
from .site import SCOPES, Site

#: The first release of Claude Code in which the mod can have sessions read.
_OLDEST_CLIENT = (2, 1, 287)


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
    """The fault and the remedy, if the client on PATH is too old for the mod."""
    if not (version := _client_version()) or version >= _OLDEST_CLIENT:
        return None
    has, needs = (".".join(map(str, each)) for each in (version, _OLDEST_CLIENT))
    return f"Claude Code {has} is too old for the mod, which needs {needs}", 'Run "claude update".'


def _wired_scopes(site: Site) -> list[str]:
    found = []
    for scope in SCOPES:
        hooks, via = claude.wiring(site, scope).hooks, site.launcher(scope).via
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
    for path in (
        site.folder(*HOST.settings_folder) / "settings.json",
        shared,
        personal_settings(site),
    ):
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
