"""Commands that look after the store and its settings."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict

import click

from core.health import configuring
from core.health.configuring import Change
from core.health.doctor import examine
from core.health.stats import gather
from core.health.stores import Store, link, listed
from core.learn.reflection import disclosure
from core.model import times
from core.model.checks import Check
from core.model.errors import BackstoryError, BadInput
from core.project.settings import layer_files
from core.recall import changes
from core.recall.page import Request
from core.share.scopes import outer
from core.store.workspace import Workspace
from core.text.wording import count
from core.upkeep import backups
from scripts.cli import output
from scripts.cli.options import command
from scripts.hosts.checks import wiring_checks


@command()
def stats(ws: Workspace) -> None:
    """Show counts, tiers, flags, search mode and hook failures."""
    found, digest = gather(ws), changes.digest_for(ws, Request())
    size = {"tokens": digest.tokens, "raw_tokens": digest.raw_tokens}
    line = f"Digest: about {digest.tokens:,} tokens, against {digest.raw_tokens:,} of raw history"
    line += ", which is a loss" * (digest.tokens > digest.raw_tokens)
    output.show({**found.as_json(), "digest": size}, [*found.lines(), line])


@command()
@click.option("--fix", is_flag=True, help="Rebuild indexes, and recover a damaged store.")
def doctor(ws: Workspace, fix: bool) -> None:
    """Check the wiring, the store and the hooks, and say what to do."""
    with output.progress("Examining"):
        checks = [*wiring_checks(ws.project), *examine(ws, fix=fix)]
    problems = [check.name for check in checks if check.level == "problem"]
    shown = {"ok": not problems, "checks": [asdict(check) for check in checks]}
    output.show(shown, (line for check in checks for line in _check_lines(check)))
    if problems:
        names = ", ".join(dict.fromkeys(problems))
        raise BackstoryError(f"{count(len(problems), 'problem')} found: {names}.")


def _check_lines(check: Check) -> Iterator[str]:
    level = check.level.upper() if check.level == "problem" else check.level
    yield f"{level:<8} {check.name:<9} {check.message}"
    if check.remedy:
        yield f"{'':<18} {check.remedy}"


@command()
@click.argument("path", required=False)
@click.option("--list", "only_list", is_flag=True, help="List the backups, and make none.")
@click.option("--personal", is_flag=True, help="Only the personal store.")
def backup(ws: Workspace, path: str | None, only_list: bool, personal: bool) -> None:
    """Back the store up now, into its own folder or to PATH.

    Without PATH the personal store is backed up too, into its own folder.
    """
    own = outer.personal(ws)
    if personal and not (only_list or own.project.has_store):
        raise BadInput('There is no personal memory yet. Save one with "note --personal".')
    has_own = own.project.has_store and not (path or only_list)
    if personal or (has_own and not ws.project.has_store):
        ws, has_own = own, False
    if only_list:
        kept = backups.existing(ws.project.folder)
        rows = [f"{times.day(each.at)}  {each.sort:<8} {each.path}" for each in kept]
        output.show({"results": [each.as_json() for each in kept]}, rows or "No backups yet.")
    else:
        made = backups.back_up(ws, path)
        shown, lines = made.as_json(), [f"Backed up to {made.path}"]
        if has_own:
            shown["personal"] = (also := backups.back_up(own)).as_json()
            lines.append(f"Backed up personal memory to {also.path}")
        output.show(shown, lines)


@command()
@click.argument("action", type=click.Choice(["list", "link"]), default="list")
@click.argument("store", required=False)
@click.option("--force", is_flag=True, help="Link even if either side is in use.")
def projects(ws: Workspace, action: str, store: str | None, force: bool) -> None:
    """List the stores, or link this project to STORE, a name or an old path."""
    if (action == "link") != (store is not None):
        raise BadInput('Use "backstory projects" or "backstory projects link STORE".')
    if store is not None:
        linked = link(ws, store, force=force)
        output.show(linked.as_json(), f"{ws.project.main_root} now uses {linked.name}.")
        return
    stores = listed(ws.project)
    rows = list(map(_store_line, stores)) or ["No project has a memory yet."]
    if stores and not ws.project.has_store:
        rows.append('This project has none. "backstory projects link STORE" gives it one of these.')
    output.show({"results": [each.as_json() for each in stores]}, rows)


def _store_line(store: Store) -> str:
    used = times.day(store.used_at) if store.used_at else "never used"
    place = f"{store.root or 'unknown'}{'' if store.root_exists else ' (gone)'}"
    return (
        f"{'*' if store.is_this else ' '} {store.name}  {used}  {store.bytes / 1e6:.1f} MB  {place}"
    )


_CONFIG_ARGUMENTS = {"show": "", "get": "NAME", "set": "NAME VALUE", "unset": "NAME"}


@command()
@click.argument("action", type=click.Choice(list(_CONFIG_ARGUMENTS)), default="show")
@click.argument("words", nargs=-1, metavar="[NAME [VALUE]]")
@click.option(
    "--layer",
    type=click.Choice(["user", "committed", "private"]),
    help="The file to change. Default: private, which is yours and for this project alone.",
)
def config(ws: Workspace, action: str, words: tuple[str, ...], layer: str | None) -> None:
    """Show the settings and where each comes from, or get, set or unset one."""
    if len(words) != len(_CONFIG_ARGUMENTS[action].split()):
        usage = f"backstory config {action} {_CONFIG_ARGUMENTS[action]}"
        raise BadInput(f'Write it as "{usage.strip()}".')
    if action == "show":
        _show_settings(ws)
    elif action == "get":
        setting = configuring.one(ws, words[0])
        text = str(setting.value)
        output.show(asdict(setting), text.lower() if isinstance(setting.value, bool) else text)
    else:
        value = words[1] if action == "set" else None
        change = configuring.configure(ws, words[0], value, layer)
        notice = disclosure.on_turning_on(ws) if value and words[0] == "reflect_with" else []
        _show_change(change, notice, is_set=action == "set")


def _show_settings(ws: Workspace) -> None:
    settings, files = configuring.current(ws.loaded_settings), layer_files(ws.project)
    shown = {
        "settings": {each.name: each.value for each in settings},
        "sources": {each.name: each.source for each in settings},
        "files": files,
        "problems": list(dict.fromkeys(ws.warnings)),
    }
    rows = [f"{each!s:<44} # {each.source}" for each in settings]
    output.show(shown, [*rows, "", *(f"# {layer}: {path}" for layer, path in files.items())])


def _show_change(change: Change, notice: list[str], *, is_set: bool) -> None:
    setting = change.setting
    if change.path is None:
        text = f"{setting.name} is not set there, so nothing changed."
    else:
        text = (
            f"Set {setting.name} in {change.path}" if is_set else f"Removed it from {change.path}"
        )
    shown = {**asdict(setting), "layer": change.layer, "path": change.path}
    output.show({**shown, "notice": " ".join(notice) or None}, [text, *notice])
    if is_set and setting.source != change.layer:
        output.warn(f"The {setting.source} layer overrides it: {setting}.")
