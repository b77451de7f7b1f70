"""Commands about the repository's code: why it is so, its map, and what searching it saves."""

from __future__ import annotations

from pathlib import Path

import click

from core.health import savings, savings_report
from core.health.why import explain
from core.notes import saving
from core.project.decoding import plain_text
from core.store.workspace import Workspace
from core.symbols import repository_map
from scripts.cli import output
from scripts.cli.options import command, text_of


@command()
@click.argument("place", metavar="PATH[::SYMBOL]")
@click.option(
    "--limit", type=click.IntRange(0), default=30, metavar="N", help="Default: 30; 0 for all."
)
@click.option("--all", "include_all", is_flag=True, help="Add what was replaced or withdrawn.")
def why(ws: Workspace, place: str, limit: int, include_all: bool) -> None:
    """Tell what is known about some code: decisions, lessons, reverts and sessions."""
    known = explain(ws, place, limit or None, include_all=include_all)
    output.show(known.as_json(), "\n".join(known.lines()).split("\n"))
    if not output.wants_json():
        output.warn(*known.warnings)


@command("map")
@click.option(
    "--budget",
    type=int,
    default=repository_map.DEFAULT_BUDGET,
    metavar="TOKENS",
    help=f"Default: {repository_map.DEFAULT_BUDGET}.",
)
def save_map(ws: Workspace, budget: int) -> None:
    """Save the repository's structure and imports as a reference."""
    with output.progress("Indexing code") as progress:
        receipt = saving.save(ws, repository_map.draft(ws, budget, progress))
    text = receipt.entry.record.text
    output.show({**receipt.as_json(), "text": text}, [*text.split("\n"), "", receipt.summary()])
    if not output.wants_json():
        output.warn(*receipt.warnings)


@command()
@click.argument("query", nargs=-1)
@click.option("--expect", multiple=True, metavar="PATH", help="A file that answers QUERY.")
@click.option("--suite", metavar="FILE", help='Lines of "question => answer file, another".')
@click.option("--report", metavar="DIR", help="Write report.md and SVG charts there.")
@click.option("-k", type=int, default=5, metavar="N", help="Results per search. Default: 5.")
def bench(
    ws: Workspace,
    query: tuple[str, ...],
    expect: tuple[str, ...],
    suite: str | None,
    report: str | None,
    k: int,
) -> None:
    """Compare the cost of a search with that of reading files."""
    if bool(query) == bool(suite) or (suite and expect):
        raise click.UsageError("Give either a QUERY, with any --expect, or --suite FILE.")
    if suite:
        read = plain_text(Path(suite).read_bytes())
        output.warn(*read.warnings(Path(suite).name))
        questions = savings.read_suite(read.text)
    else:
        questions = [savings.Question(text_of(" ".join(query)), expect)]
    with output.progress("Indexing code") as progress:
        measured = savings.measure(ws, questions, k, progress)
    lines = list(savings_report.as_text(measured))
    if report:
        Path(report).mkdir(parents=True, exist_ok=True)
        for name, text in savings_report.report_files(measured).items():
            Path(report, name).write_text(text, encoding="utf-8")
        lines.append(f"Wrote {Path(report, 'report.md')} and its charts.")
    output.show(measured.as_json(), lines)
