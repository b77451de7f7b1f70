"""Commands that decide about a stored record."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from core.base import times
from core.errors import BadInput
from core.memory import Memory
from core.records import Action, Status
from core.records.entries import Entry
from core.text.quoting import printable
from scripts.cli import output
from scripts.cli.options import command
from scripts.cli.write import show_receipt

if TYPE_CHECKING:
    from core.memory import Review


_reason = click.option("--reason", help="Kept with the decision.")


@command()
def review(memory: Memory) -> None:
    """List what awaits a decision."""
    waiting = memory.review(offers=True)
    output.show(waiting.as_json(), list(_agenda(waiting)) or "Nothing awaits a decision.")


def _agenda(waiting: Review) -> Iterator[str]:
    sections = {
        "Disputed: accept the true side, or save a new version.": waiting.disputes,
        "Proposed: accept or reject.": waiting.proposed,
        "May repeat or contradict: forget or supersede one, or mark distinct.": waiting.duplicates,
        "Cited code changed: confirm, or save a new version.": [[e] for e in waiting.stale],
    }
    for heading, groups in sections.items():
        yield from [heading] if groups else []
        for group in groups:
            for number, entry in enumerate(group):
                yield ("  vs " if number else "     ") + output.row(entry, cut=False)
                yield from (f"       {line}" for line in _background(entry))
    if waiting.offers:
        yield 'Taught in several projects: "backstory move ID --to personal" if it holds in all.'
        for offer in waiting.offers:
            yield f"     {output.row(offer.entry, cut=False)} (in {offer.projects} projects)"


def _background(entry: Entry) -> Iterator[str]:
    who = entry.record.provenance
    if entry.state.rivals:
        yield f"by {who.author or who.origin}" + (f" on {who.branch}" if who.branch else "")
    if entry.stale:
        yield entry.stale
    if entry.status is Status.PROPOSED and entry.chance is not None:
        how = "observed" if entry.record.is_lesson else "said"
        yield f"{how} on {times.day(entry.record.valid_from)}, score {entry.chance:.2f}"
    if entry.record.quote:
        yield f'a model\'s reading of "{entry.record.quote}"'


def _decision(action: Action, summary: str) -> click.Command:
    def decide(memory: Memory, id: str, reason: str | None) -> None:
        show_receipt(memory.act(id, action, reason))

    decide.__doc__ = summary
    return command(action.value)(click.argument("id")(_reason(decide)))


accept = _decision(Action.ACCEPT, "Make a proposal current, or keep one side of a dispute.")
reject = _decision(Action.REJECT, "Dismiss a proposal, or one side of a dispute.")
pin = _decision(Action.PIN, "Put a memory, and its later versions, in every digest.")
unpin = _decision(Action.UNPIN, "Take a pin off.")
done = _decision(Action.DONE, "Close a todo.")
restore = _decision(Action.RESTORE, "Undo forget, done, reject or eviction.")


@command()
@click.argument("id")
@click.option("--anchor", multiple=True, metavar="PATH[::SYMBOL]", help="Cite this code instead.")
@_reason
def confirm(memory: Memory, id: str, anchor: tuple[str, ...], reason: str | None) -> None:
    """Say that a stale memory still holds for its code as it is now."""
    show_receipt(memory.code.confirm(id, reason, anchor))


@command()
@click.argument("id")
@click.argument("other", required=False)
@_reason
def distinct(memory: Memory, id: str, other: str | None, reason: str | None) -> None:
    """Say that a flagged memory and OTHER, or all it is flagged with, both hold."""
    show_receipt(memory.upkeep.distinct(id, other, reason))


@command()
@click.argument("id")
@_reason
@click.option("--purge", is_flag=True, help="Erase it and its earlier versions for good.")
@click.option("--yes", is_flag=True, help="Purge without asking.")
def forget(memory: Memory, id: str, reason: str | None, purge: bool, yes: bool) -> None:
    """Withdraw a memory. The version before it does not return."""
    if not purge:
        show_receipt(memory.act(id, Action.FORGET, reason))
        return
    doomed = memory.upkeep.doomed(id)
    if not yes:
        if not (sys.stdin and sys.stdin.isatty()):
            raise BadInput(
                "A purge cannot be undone, and there is no terminal to ask at. Add --yes."
            )
        for entry in doomed:
            click.echo(printable(output.row(entry)), err=True)
        what = output.count(len(doomed), "version")
        click.confirm(f"Erase {what} for good, from backups too?", abort=True, err=True)
    purged = memory.upkeep.purge(doomed[0].id)
    output.show(purged.as_json(), purged.lines())
