"""Commands that recall: search, and the digest."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from core.api import Memory
from core.recall import changes, explaining
from core.recall.items import FORMATS
from core.recall.search.answers import Mode, Query
from scripts.cli import explanation, output
from scripts.cli.options import command, text_of, time_of

if TYPE_CHECKING:
    from core.recall.search.findings import Findings


def _searching(name: str, summary: str, *, verdict_first: bool) -> click.Command:
    @click.argument("query", nargs=-1, required=True)
    @click.option("-k", type=int, default=8, metavar="N", help="How many results. Default: 8.")
    @click.option("--kind", metavar="KIND", help="Only this kind, which may be symbol.")
    @click.option("--mode", type=click.Choice([mode.value for mode in Mode], case_sensitive=False))
    @click.option("--as-of", metavar="TIME", help="What was true then.")
    @click.option("--known-at", metavar="TIME", help="What we believed then.")
    @click.option("--all", "include_all", is_flag=True, help="Add what is not current.")
    def run(
        memory: Memory,
        query: tuple[str, ...],
        k: int,
        kind: str | None,
        mode: str | None,
        as_of: str | None,
        known_at: str | None,
        include_all: bool,
    ) -> None:
        moments = time_of(as_of, question=True), time_of(known_at, question=True)
        text = text_of(" ".join(query))
        answer = memory.search(Query(text, k, None, mode, *moments, include_all), kind)
        verdict, rows = [_verdict(answer)], list(_rows(answer))
        output.show(answer.as_json(), verdict + rows if verdict_first else rows + verdict)

    run.__doc__ = summary
    return command(name, any_text=True)(run)


search = _searching("search", "Find memories, episodes and code symbols.", verdict_first=False)
ask = _searching("ask", "Search, with the verdict (HIT, WEAK or MISS) first.", verdict_first=True)


def _verdict(answer: Findings) -> str:
    why = f"; {answer.degraded}" if answer.degraded else ""
    results = output.count(len(answer.hits) + len(answer.symbols), "result")
    return f"{answer.verdict}: {results} ({answer.served_by}{why})"


def _rows(answer: Findings) -> Iterator[str]:
    for hit in answer.hits:
        via = f" (replaces {hit.via.short_id}, which matched)" if hit.via else ""
        yield output.row(hit.entry, hit.passage + via, cut=False)
    yield from (f"{'':<22}symbol     {symbol}" for symbol in answer.symbols)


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
    memory: Memory,
    query: tuple[str, ...],
    budget: int | None,
    since: str | None,
    format: str,
    explain: str | None,
) -> None:
    """Print the digest that a session starts with, focused on QUERY if given."""
    from core.recall.page import Request

    request = Request(text_of(" ".join(query)), budget, format, since)
    if explain is not None:
        found = explaining.explain(memory.ws, request, explain)
        output.show(found.as_json(), explanation.lines(found))
        return
    digest = changes.digest_for(memory.ws, request)
    output.show(digest.as_json(), [digest.text] if digest.text else [])
    if not output.wants_json():
        nothing = f"Nothing to show ({digest.omitted} left out). " if not digest.text else ""
        saved = digest.raw_tokens - digest.tokens
        outcome = f"{saved:,} saved" if saved >= 0 else f"a loss of {-saved:,}"
        size = f"About {digest.tokens:,} tokens against {digest.raw_tokens:,} of raw history"
        click.echo(f"{size}: {outcome}.\n" if digest.text else "", nl=False, err=True)
        click.echo(f"{nothing}cursor: {digest.since}", err=True)
