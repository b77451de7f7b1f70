"""The command that puts guards on a memory, takes them off and lists them."""

from __future__ import annotations

from collections.abc import Iterator

import click

from core.guards import decisions
from core.guards.in_force import in_force
from core.guards.refusals import times_refused
from core.model.entries import Entry
from core.model.errors import BadInput
from core.model.guards import EDIT
from core.store.workspace import Workspace
from core.text.wording import count
from scripts.cli import output
from scripts.cli.options import command
from scripts.cli.write import enforce_option, show_receipt


@command()
@click.argument("id", required=False)
@click.argument("patterns", metavar="[PATTERN]...", nargs=-1)
@click.option("--path", metavar="GLOB", multiple=True, help="Guard these files against edits.")
@enforce_option
@click.option("--remove", is_flag=True, help="Take these guards off, or all of the memory's.")
@click.option("--decline", metavar="PATTERN", multiple=True, help="Never suggest this guard again.")
def guard(
    ws: Workspace,
    id: str | None,
    patterns: tuple[str, ...],
    path: tuple[str, ...],
    enforce: bool,
    remove: bool,
    decline: tuple[str, ...],
) -> None:
    """Stop the agent's commands that match PATTERN, or its edits, with a memory as the reason.

    PATTERN is a glob over one simple command, in quotes, such as 'npm install*'. The call is
    refused once, and goes through if it is repeated. With no arguments, list the guards.
    """
    wanted = [*patterns, *decisions.on_paths(ws, path)]
    if remove and enforce:
        raise BadInput("Give --enforce or --remove, not both.")
    if decline and (id or wanted or remove or enforce):
        raise BadInput("Give --decline by itself, once for each pattern.")
    if decline:
        decisions.decline(ws, decline)
        output.show({"declined": list(decline)}, "It will not be suggested again.")
    elif id is None and not (wanted or remove or enforce):
        _list(ws)
    elif remove:
        show_receipt(decisions.remove(ws, id or "", wanted))
    else:
        show_receipt(decisions.add(ws, id or "", wanted, enforce=enforce))


def _list(ws: Workspace) -> None:
    entries = in_force(ws)
    stopped = {entry.id: len(times_refused(ws, id=entry.id)) for entry in entries}
    results = [{**entry.as_json(), "refusals": stopped[entry.id]} for entry in entries]
    lines = [line for entry in entries for line in _lines(entry, stopped[entry.id])]
    output.show({"results": results}, lines or "No guard is set.")


def _lines(entry: Entry, stopped: int) -> Iterator[str]:
    yield output.short_row(entry)
    nouns = {"edit" if guard.pattern.startswith(EDIT) else "command" for guard in entry.guards}
    noun = nouns.pop() if len(nouns) == 1 else "attempt"
    yield f"  {', '.join(map(str, entry.guards))}; stopped {count(stopped, noun)}"
