"""`config`: showing and changing the settings."""

from __future__ import annotations

from dataclasses import asdict

import click

from core.health import configuring
from core.health.configuring import Change
from core.learn.reflection import disclosure
from core.model.errors import BadInput
from core.project.settings import layer_files
from core.store.workspace import Workspace
from scripts.cli import output
from scripts.cli.options import command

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
