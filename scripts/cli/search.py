"""`search` and `ask`."""

from __future__ import annotations

from collections.abc import Iterator

import click

from core.recall.details import row
from core.recall.search.answers import Mode, Query
from core.recall.search.findings import Findings, find
from core.store.workspace import Workspace
from core.text.wording import count
from scripts.cli import output
from scripts.cli.options import command, text_of, time_of


def _searching(name: str, summary: str, *, verdict_first: bool) -> click.Command:
    @click.argument("query", nargs=-1, required=True)
    @click.option("-k", type=int, default=8, metavar="N", help="How many results. Default: 8.")
    @click.option("--kind", metavar="KIND", help="Only this kind, which may be symbol.")
    @click.option("--mode", type=click.Choice([mode.value for mode in Mode], case_sensitive=False))
    @click.option("--as-of", metavar="TIME", help="What was true then.")
    @click.option("--known-at", metavar="TIME", help="What we believed then.")
    @click.option("--all", "include_all", is_flag=True, help="Add what is not current.")
    def run(
        ws: Workspace,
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
        answer = find(ws, Query(text, k, None, mode, *moments, include_all), kind)
        verdict, rows = [_verdict(answer)], list(_rows(answer))
        output.show(answer.as_json(), verdict + rows if verdict_first else rows + verdict)

    run.__doc__ = summary
    return command(name, any_text=True)(run)


search = _searching("search", "Find memories, episodes and code symbols.", verdict_first=False)
ask = _searching("ask", "Search, with the verdict (HIT, WEAK or MISS) first.", verdict_first=True)


def _verdict(answer: Findings) -> str:
    why = f"; {answer.degraded}" if answer.degraded else ""
    results = count(len(answer.hits) + len(answer.symbols), "result")
    return f"{answer.verdict}: {results} ({answer.served_by}{why})"


def _rows(answer: Findings) -> Iterator[str]:
    for hit in answer.hits:
        via = f" (replaces {hit.via.short_id}, which matched)" if hit.via else ""
        yield row(hit.entry, hit.passage + via)
    yield from (f"{'':<22}symbol     {symbol}" for symbol in answer.symbols)
