"""`review`: what awaits a decision."""

from __future__ import annotations

import sys
from collections.abc import Iterator

import click

from core.health.review import Review, pending
from core.recall.details import row
from core.store.workspace import Workspace
from scripts.cli import output
from scripts.cli.options import command
from scripts.cli.review_walk import background, walk


@command()
@click.option("--list", "only_list", is_flag=True, help="List it, and ask nothing.")
def review(ws: Workspace, only_list: bool) -> None:
    """Go through what awaits a decision. At a terminal, each takes one key."""
    waiting = pending(ws, offers=True)
    agenda = list(_agenda(waiting))
    at_terminal = sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()
    if agenda and at_terminal and not (only_list or output.wants_json()):
        walk(ws, waiting)
    else:
        output.show(waiting.as_json(), agenda or "Nothing awaits a decision.")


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
                yield ("  vs " if number else "     ") + row(entry)
                yield from (f"       {line}" for line in background(entry))
    yield from (["Suggested guards: run the command, or edit it first."] if waiting.guards else [])
    for each in waiting.guards:
        yield "     " + (row(each.entry) if each.entry else each.text)
        yield from (f"       {each.why}", f"       {each.command}")
        yield f"       or, for good: {each.declining}"
    if waiting.offers:
        yield 'Taught in several projects: "backstory move ID --to personal" if it holds in all.'
        for offer in waiting.offers:
            yield f"     {row(offer.entry)} (in {offer.projects} projects)"
