"""Decide which pieces `init` adds and `uninstall` removes."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from core.hosts.host import Host
from core.hosts.wiring import claude_mod
from core.hosts.wiring.launcher import NAME
from core.hosts.wiring.pieces import Piece
from core.hosts.wiring.site import Site
from core.model.errors import BadInput
from core.project.files import read_small
from core.project.location import Project
from scripts.hosts.changes import Change, carry_out
from scripts.hosts.settings_file import SettingsFile
from scripts.hosts.survey import HOSTS, detected, harms_done, is_wired, pieces_of, wired, wiring_of


@dataclass(frozen=True)
class Outcome:
    changes: list[Change]
    #: What the person must still do, or should know.
    notes: list[str]


def site_of(project: Project) -> Site:
    git_dir = Path(project.checkout.common_dir) if project.checkout else None
    return Site(
        Path(project.root), Path(project.main_root), git_dir, Path(project.home), os.environ
    )


def install(site: Site, hosts: Sequence[Host], scope: str, *, dry_run: bool = False) -> Outcome:
    if scope != "user" and site.git_dir is None and site.root == site.user.resolve():
        # A store here would become the memory of every folder below that has no repository.
        raise BadInput(
            f'This is your home folder. Run "{NAME} init" in a project, '
            'or add "--scope user" for every project.'
        )
    add: list[Piece] = []
    remove: list[Piece] = []
    notes: list[str] = []
    # Wiring that has come to hide something of the person's is mended, whichever host's it is.
    asked = {
        host: its
        for host, its in wired(site)
        if (its == "user") == (scope == "user") and harms_done(site, host, its)
    } | dict.fromkeys(hosts, scope)
    scopes = {host: _scope_for(site, host, its) for host, its in asked.items()}
    for host, chosen in scopes.items():
        wiring = wiring_of(site, host, chosen)
        if chosen != asked[host]:
            notes.append(f"{host.title}: its files here are shared, so they got portable wiring.")
        elif chosen == "local" and _tracked(site, [wiring.hooks.path]):
            name = site.show(wiring.hooks.path)
            notes.append(f"Git tracks {name}, which has this machine's paths. Do not commit it.")
        for piece in _wanted(site, host, chosen):
            harm = piece.harm()
            (remove if harm else add).append(piece)
            if harm and (note := f"{harm}, so Backstory does without it.") not in notes:
                notes.append(note)
        if chosen == "project":  # Local scope may have hidden from git what is now to be committed.
            remove += site.exclusions(*wiring.files)
        notes += [f"{host.title}: {step}" for step in wiring.steps]
    _refuse_planted_links(site, add)
    changes = carry_out(site, add=add, remove=remove, dry_run=dry_run)
    return Outcome(changes, [*notes, *_warnings(site, set(scopes.values())), *_others(site, hosts)])


def uninstall(
    site: Site, hosts: Sequence[Host], scopes: Sequence[str], *, dry_run: bool = False
) -> Outcome:
    going = [(host, scope) for host in hosts for scope in scopes]
    staying = [pair for pair in wired(site) if pair not in going]
    needed = {piece.place for host, scope in staying for piece in pieces_of(site, host, scope)}
    needed |= {piece.place for piece in _hidden_in_other_worktrees(site)}
    remove = [
        piece
        for host, scope in going
        for piece in pieces_of(site, host, scope)
        if piece.place not in needed
    ]
    notes = [
        f'{host.title} stays wired in {scope} scope: "{NAME} uninstall --agent {host.name} '
        f'--scope {scope}" removes that.'
        for host, scope in staying
        if host in hosts
    ]
    if HOSTS["claude"] in hosts and not dry_run:
        claude_mod.remove_data_folders(site)
    return Outcome(carry_out(site, remove=remove, dry_run=dry_run), notes)


def _hidden_in_other_worktrees(site: Site) -> Iterator[Piece]:
    """All worktrees share one list of exclusions, but each has its own local wiring."""
    if site.git_dir is None:
        return
    links = site.git_dir.glob("worktrees/*/gitdir")
    roots = {(x.parent / (read_small(str(x)) or "").strip()).resolve().parent for x in links}
    for root in {site.main_root, *roots} - {site.root}:
        other = replace(site, root=root)
        for host in HOSTS.values():
            if not host.has_local_files and is_wired(other, host, "local"):
                yield from other.exclusions(*wiring_of(other, host, "local").files)


def _wanted(site: Site, host: Host, scope: str) -> list[Piece]:
    pieces = pieces_of(site, host, scope)
    if scope == "project" and host.has_local_files and is_wired(site, host, "local"):
        # Local hooks already cover what the project's wiring would put in their place.
        local = wiring_of(site, host, "local").hooks
        return [piece for piece in pieces if piece.place != local.place]
    return list(pieces)


def _scope_for(site: Site, host: Host, scope: str) -> str:
    """Local scope must not put this machine's paths into files that a team shares."""
    if scope != "local" or host.has_local_files:
        return scope
    wiring = wiring_of(site, host, scope)
    launchers = (found for piece in wiring.commands for found in SettingsFile.peek(piece))
    portable = any(found.home is None for found in launchers)
    return "project" if portable or _tracked(site, wiring.files) else scope


def _tracked(site: Site, files: Sequence[Path]) -> bool:
    if site.git_dir is None or not shutil.which("git"):
        return False
    command = ["git", "--literal-pathspecs", "ls-files", "--", *map(str, files)]
    done = subprocess.run(command, cwd=site.root, capture_output=True, check=False)
    there = [file for file in files if os.path.lexists(file)]
    if done.returncode and b"safe.directory" in done.stderr and there:
        raise BadInput(
            f"Git will not say whether {site.show(there[0])} is committed, as the repository is "
            "another user's. Nothing was changed; if you trust it, add it with "
            '"git config --global --add safe.directory".'
        )
    return bool(done.stdout)


def _refuse_planted_links(site: Site, pieces: Sequence[Piece]) -> None:
    """A cloned repository must not be able to aim our writes at a file outside it."""
    for path in dict.fromkeys(piece.path for piece in pieces):
        if path.is_relative_to(site.root) and not path.resolve().is_relative_to(site.root):
            inside = (x for x in (path, *path.parents) if x.is_relative_to(site.root))
            links = [link for link in inside if link.is_symlink()]
            if links and _tracked(site, links[-1:]):
                raise BadInput(
                    f"{site.show(links[-1])} is a committed link that leads out of the project. "
                    "Nothing was changed; replace it with a real file and try again."
                )


def _warnings(site: Site, scopes: set[str]) -> list[str]:
    warnings = []
    if "project" in scopes and not shutil.which(NAME, path=site.environ.get("PATH", "")):
        warnings.append(
            f'Portable wiring runs "{NAME}" from PATH, where it is missing. '
            'Add it, for example with "uv tool update-shell".'
        )
    if scopes - {"project"} and any(
        part.startswith("archive-v") for part in Path(sys.prefix).parts
    ):
        warnings.append(
            "This copy runs from uv's cache, which may be cleared. "
            f'Install it with "uv tool install", then run "{NAME} init" again.'
        )
    return warnings


def _others(site: Site, hosts: Sequence[Host]) -> list[str]:
    done = {*hosts, *(host for host, _ in wired(site))}
    others = [host for host in detected(site) if host not in done]
    if not others:
        return []
    titles, names = ", ".join(x.title for x in others), ",".join(x.name for x in others)
    return [f'Also found {titles}. To share this memory, run "{NAME} init --agent {names}".']
