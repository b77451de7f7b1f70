"""The command that puts guards on a memory, takes them off and lists them."""

from __future__ import annotations

from collections.abc import Iterator

import click

from core.errors import BadInput
from core.memory import Memory
from core.records.entries import Entry
from scripts.cli import output
from scripts.cli.options import command
from scripts.cli.write import enforce_option, show_receipt


@command()
@click.argument("id", required=False)
@click.argument("patterns", metavar="[PATTERN]...", nargs=-1)
@enforce_option
@click.option("--remove", is_flag=True, help="Take these guards off, or all of the memory's.")
def guard(
    memory: Memory, id: str | None, patterns: tuple[str, ...], enforce: bool, remove: bool
) -> None:
    """Stop the agent's commands that match PATTERN, with a memory as the reason.

    PATTERN is a glob over one simple command, in quotes, such as 'npm install*'. The command is
    refused once, and goes through if it is repeated. With no arguments, list the guards.
    """
    if remove and enforce:
        raise BadInput("Give --enforce or --remove, not both.")
    if id is None and not (remove or enforce):
        _list(memory)
    elif remove:
        show_receipt(memory.guards.remove(id or "", patterns))
    else:
        show_receipt(memory.guards.add(id or "", patterns, enforce=enforce))


def _list(memory: Memory) -> None:
    entries = memory.guards.in_force()
    stopped = {entry.id: len(memory.guards.refusals(id=entry.id)) for entry in entries}
    results = [{**entry.as_json(), "refusals": stopped[entry.id]} for entry in entries]
    lines = [line for entry in entries for line in _lines(entry, stopped[entry.id])]
    output.show({"results": results}, lines or "No guard is set.")


def _lines(entry: Entry, stopped: int) -> Iterator[str]:
    yield output.row(entry)
    yield f"  {', '.join(map(str, entry.guards))}; stopped {output.count(stopped, 'command')}"
