"""`context`: the digest that a session starts with, and why each item is in it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

import click

from core.recall import changes
from core.recall.details import row
from core.recall.items import FORMATS
from core.recall.page import Placed, Request
from core.store.workspace import Workspace
from core.text.wording import count, cut
from scripts.cli import output
from scripts.cli.options import command, text_of

if TYPE_CHECKING:
    from core.recall.explaining import Explanation

_WIDTH = 98


@command(any_text=True)
@click.argument("query", nargs=-1)
@click.option("--budget", type=int, metavar="TOKENS", help="Default: the budget setting, 2000.")
@click.option("--since", metavar="CURSOR", help="Only what changed after an earlier digest.")
@click.option("--format", type=click.Choice(FORMATS, case_sensitive=False), default="compact")
@click.option(
    "--explain",
    is_flag=False,
    flag_value="",
    metavar="[ID]",
    help="Say why each item is in, or why this one is in or out.",
)
def context(
    ws: Workspace,
    query: tuple[str, ...],
    budget: int | None,
    since: str | None,
    format: str,
    explain: str | None,
) -> None:
    """Print the digest that a session starts with, focused on QUERY if given."""
    request = Request(text_of(" ".join(query)), budget, format, since)
    if explain is not None:
        from core.recall import explaining  # it loads all of search, which a digest seldom needs

        found = explaining.explain(ws, request, explain)
        output.show(found.as_json(), _explained(found))
        return
    digest = changes.digest_for(ws, request)
    output.show(digest.as_json(), [digest.text] if digest.text else [])
    if not output.wants_json():
        nothing = f"Nothing to show ({digest.omitted} left out). " if not digest.text else ""
        saved = digest.raw_tokens - digest.tokens
        outcome = f"{saved:,} saved" if saved >= 0 else f"a loss of {-saved:,}"
        size = f"About {digest.tokens:,} tokens against {digest.raw_tokens:,} of raw history"
        click.echo(f"{size}: {outcome}.\n" if digest.text else "", nl=False, err=True)
        click.echo(f"{nothing}cursor: {digest.since}", err=True)


def _explained(found: Explanation) -> Iterator[str]:
    digest = found.digest
    if asked := found.asked:
        where = f'is in, under "{asked.section}"' if asked.section else "is out"
        yield cut(row(asked.entry), _WIDTH)
        yield f"It {where}: {asked.why}."
        return
    items = count(len(digest.items), "item")
    yield f"The digest has {items} in about {digest.tokens:,} tokens; {digest.omitted:,} left out."
    order = list(dict.fromkeys(one.section for one in digest.items))
    by_section = sorted(digest.items, key=lambda one: order.index(one.section))
    for section, placed in groupby((*by_section, *found.misses), key=lambda one: one.section):
        yield f"\n{section or 'Nearest of those left out'}"
        for one in placed:
            yield from _item(one)
    if digest.omitted:
        yield '\n"backstory context --explain ID" says why any one is out.'


def _item(one: Placed) -> Iterator[str]:
    yield "  " + cut(row(one.entry), _WIDTH)
    yield f"            why: {one.why}"
