"""Commands about whole stores: their backups, and which project uses which."""

from __future__ import annotations

import click

from core.health.stores import Store, link, listed
from core.model import times
from core.model.errors import BadInput
from core.share.scopes import outer
from core.store.workspace import Workspace
from core.upkeep import backups
from scripts.cli import output
from scripts.cli.options import command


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
