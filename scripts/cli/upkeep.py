"""Commands that keep the live memory small and consistent."""

from __future__ import annotations

from collections.abc import Iterator

import click

from core.recall import showing
from core.recall.details import row
from core.store.workspace import Workspace
from core.text.wording import count
from core.upkeep import eviction, sweep
from core.upkeep.eviction import Evicted
from core.upkeep.sweep import Swept
from scripts.cli import output
from scripts.cli.options import command, kind_of

_LISTED = 20
_dry_run = click.option(
    "--dry-run", is_flag=True, help="Say what would happen, and change nothing."
)


@command()
@_dry_run
def consolidate(ws: Workspace, dry_run: bool) -> None:
    """Archive what has gone cold. This also runs by itself."""
    evicted = eviction.consolidate(ws, dry_run=dry_run)
    output.show(evicted.as_json(), _evictions(ws, evicted))


@command()
@click.option(
    "--days",
    type=click.IntRange(0, 10**6),
    default=90,
    metavar="N",
    help="Calendar days since it was written or used. Default: 90.",
)
@click.option("--kind", metavar="KIND", help="Only this kind.")
@_dry_run
def prune(ws: Workspace, days: int, kind: str | None, dry_run: bool) -> None:
    """Archive old, unused memories now, whatever their score."""
    evicted = eviction.prune(ws, days, kind_of(kind), dry_run=dry_run)
    output.show(evicted.as_json(), _evictions(ws, evicted))


@command()
@_dry_run
def dedupe(ws: Workspace, dry_run: bool) -> None:
    """Flag memories that repeat or contradict each other."""
    with output.progress("Comparing") as progress:
        swept = sweep.dedupe(ws, dry_run=dry_run, progress=progress)
    output.show(swept.as_json(), _pairs(swept))


def _evictions(ws: Workspace, evicted: Evicted) -> Iterator[str]:
    kinds = ", ".join(f"{number:,} {kind}" for kind, number in evicted.by_kind.items())
    verb = "Would evict" if evicted.dry_run else "Evicted"
    gone = count(len(evicted.ids), "memory", "memories")
    yield f"{verb} {gone} ({kinds})." if kinds else "Nothing to evict."
    for id in evicted.ids[:_LISTED]:
        yield "  " + output.short_row(showing.detail(ws, id).entry)
    if len(evicted.ids) > _LISTED:
        yield f"  and {len(evicted.ids) - _LISTED:,} more; --json lists every id."
    if evicted.protected:
        yield (
            f"Kept {evicted.protected:,} just as old: pins, decisions, constraints, preferences, "
            "open todos and shared records are never evicted."
        )
    if evicted.lapsed:
        waiting = count(len(evicted.lapsed), "unneeded guess", "unneeded guesses")
        yield f"{waiting} {'would lapse' if evicted.dry_run else 'lapsed'}."
    yield f"Live: {evicted.tiers}."
    if kinds and not evicted.dry_run:
        yield '"backstory restore ID" brings one back.'


def _pairs(swept: Swept) -> Iterator[str]:
    compared = count(swept.compared, "memory", "memories")
    flagged = "would be flagged" if swept.dry_run else "flagged"
    yield f"Looked at {compared}: {count(len(swept.open), 'pair')} {flagged}."
    if swept.settled:
        verdicts = ", ".join(f"{number:,} {verdict}" for verdict, number in swept.settled.items())
        yield f"Settled by the LLM: {verdicts}."
    for pair in swept.open[:_LISTED]:
        yield f"{'':13}{row(pair.newer)}"
        yield f"{pair.likeness:>12} {row(pair.older)}"
    if len(swept.open) > _LISTED:
        yield f"and {len(swept.open) - _LISTED:,} more; --json lists them all."
    if swept.open:
        yield 'Supersede or forget one side, or run "backstory distinct ID OTHER" if both hold.'
