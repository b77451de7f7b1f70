"""For `doctor`: is each wired host set up as `init` would set it up, and does that work?"""

import json
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from core.hosts.host import Host
from core.hosts.wiring import mod_checks
from core.hosts.wiring.json_text import Unreadable
from core.hosts.wiring.launcher import NAME, Launcher
from core.hosts.wiring.pieces import Piece
from core.hosts.wiring.site import SCOPES, Site
from core.model.checks import UNWIRED, Check, Level
from core.project.location import Project
from scripts.hosts import trial
from scripts.hosts.install import site_of
from scripts.hosts.passes import Passes
from scripts.hosts.settings_file import SettingsFile
from scripts.hosts.survey import HOSTS, harms_done, wired, wiring_of

OK, WARNING, PROBLEM = "ok", "warning", "problem"


@dataclass(frozen=True)
class Finding:
    host: str
    scope: str
    #: ok, warning or problem
    level: str
    message: str
    remedy: str | None = None


def check_hosts(project: Project, *, try_out: bool = True, afresh: bool = False) -> list[Finding]:
    """At least one finding for each wiring, and none if nothing is wired.

    With `try_out`, hooks and the server really run, but on a scratch store. A command found in a
    settings file is only compared, never run, since a cloned repository could name any program.
    A trial that has been passed is repeated only `afresh`, or once the installation has changed.
    """
    site = site_of(project)
    findings, passes = [], Passes(project.home, site.environ)
    with trial.scratch(site.environ) as bench:
        for host, scope in _expected(site):
            faults = list(_faults(site, host, scope))
            launcher, all_well = site.launcher(scope), "wired."
            if try_out and not afresh and passes.has(launcher, host.name):
                all_well = "the hook and the server answered, and no installed file has changed."
            elif try_out and not any(level == PROBLEM for level, _, _ in faults):
                all_well = "the hook and the server answer."
                failure = bench.failure(launcher, host.name)
                passes.put(launcher, host.name, passed=not failure)
                reinstall = f"Install Backstory again, then run {_init(host, scope)}."
                faults += [(PROBLEM, failure, reinstall)] if failure else []
            findings += [
                Finding(host.name, scope, level, f"{host.title} ({scope}): {message}", remedy)
                for level, message, remedy in dict.fromkeys(faults) or [(OK, all_well, None)]
            ]
    return findings


def wiring_checks(project: Project, try_out: bool = True, *, afresh: bool = False) -> list[Check]:
    """The findings as `doctor` and the dashboard list them."""
    return as_checks(
        check_hosts(project, try_out=try_out, afresh=afresh) or _plugin(site_of(project))
    )


def _plugin(site: Site) -> list[Finding]:
    """Claude Code's plugin needs no wiring, but does need to find Backstory."""
    if not mod_checks.has_plugin(site):
        return []
    fault = _unusable(site, Launcher.portable("plugin"))
    message, remedy = fault or ("enabled.", None)
    level = PROBLEM if fault else OK
    return [Finding("claude", "plugin", level, f"Claude Code (plugin): {message}", remedy)]


def as_checks(found: list[Finding]) -> list[Check]:
    return [Check(UNWIRED.name, Level(f.level), f.message, f.remedy) for f in found] or [UNWIRED]


def _expected(site: Site) -> list[tuple[Host, str]]:
    """What is wired, and what was: a server or a damaged file that no wiring accounts for."""
    found = wired(site)
    claimed = {
        piece.place for host, scope in found for piece in wiring_of(site, host, scope).pieces
    }
    for host in HOSTS.values():
        for scope in SCOPES:
            wiring = wiring_of(site, host, scope)
            servers = [server for server in wiring.servers if server.place not in claimed]
            # A portable server without hooks may be all that a team wants.
            ours = scope != "project" and any(x.home for y in servers for x in SettingsFile.peek(y))
            if ours or (wiring.hooks.place not in claimed and _is_damaged(wiring.hooks)):
                found.append((host, scope))
                claimed.update(piece.place for piece in wiring.pieces)
    return found


def _is_damaged(piece: Piece) -> bool:
    try:
        piece.launchers(SettingsFile.read(piece.path).text or "")
    except Unreadable:
        return SettingsFile.mentions_us(piece.path)
    except OSError:
        pass
    return False


def _init(host: Host, scope: str) -> str:
    return f'"{NAME} init --agent {host.name} --scope {scope}"'


def _faults(site: Site, host: Host, scope: str) -> Iterator[tuple[str, str, str | None]]:
    wiring, again = wiring_of(site, host, scope), f"Run {_init(host, scope)}."
    if harms := harms_done(site, host, scope):
        yield from ((WARNING, f"as it is wired, {harm}.", again) for harm in harms)
        return
    for piece in wiring.commands:
        name = site.show(piece.path)
        try:
            text = SettingsFile.read(piece.path).text or ""
            launchers, current = piece.launchers(text), piece.add(text) == text
        except (Unreadable, OSError) as error:
            yield PROBLEM, f"{name} cannot be used: {error}.", f"Fix that file. {again}"
            continue
        faults = [fault for found in launchers if (fault := _unusable(site, found))]
        if not launchers:
            yield PROBLEM, f"{name} has lost the {piece.label}.", again
        elif faults:
            yield PROBLEM, faults[0][0], faults[0][1] or again
        elif not current:
            events = host.lacks([str(site.root), str(site.main_root)], site.environ)
            how = "differs from what this installation writes"
            if events and piece is wiring.hooks:
                how = f"lacks hooks that init would add: {', '.join(events)}"
            yield WARNING, f"{name} {how}.", again
        if piece is wiring.hooks and _hooks_are_off(text):
            yield PROBLEM, f"{name} turns all hooks off.", 'Remove "disableAllHooks" from it.'


def _unusable(site: Site, launcher: Launcher) -> tuple[str, str | None] | None:
    """Why a wired command cannot reach this memory, and the remedy if `init` is not it."""
    program = launcher.program[0]
    if not shutil.which(program, path=site.environ.get("PATH", "")):
        if program == NAME:
            return f'"{NAME}" is not on PATH.', 'Add it, for example with "uv tool update-shell".'
        return f"{program} is gone.", None
    if launcher.home and Path(launcher.home).resolve() != site.home.resolve():
        return f"it keeps its memory in {launcher.home}, not in {site.home}.", None
    return None


def _hooks_are_off(text: str) -> bool:
    try:
        return json.loads(text).get("disableAllHooks") is True
    except ValueError:
        return False
