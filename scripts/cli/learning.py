"""What `init --learn` says, and `unlearn`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict

import click

from core.store.workspace import Workspace
from core.text.quoting import excerpt
from core.text.wording import count
from core.transfer import learning
from core.transfer.learning import Learned
from core.transfer.reports import Report
from scripts.cli import output
from scripts.cli.mine import explained
from scripts.cli.options import command

_EXAMPLES, _EXAMPLE_WIDTH = 3, 110
_SOURCES = 5


@command()
@click.option("--dry-run", is_flag=True, help="Say what would be withdrawn, and stop.")
def unlearn(ws: Workspace, dry_run: bool) -> None:
    """Withdraw everything that "init --learn" brought in."""
    undone = learning.unlearn(ws, dry_run=dry_run)
    withdrawn = count(undone.withdrawn, "memory", "memories")
    lines = [f"{'Would withdraw' if dry_run else 'Withdrew'} {withdrawn}."]
    if undone.kept:
        lines.append(
            f"Kept {undone.kept:,} that had been accepted, pinned, shared or imported before."
        )
    if not (undone.withdrawn or undone.kept):
        lines = ['There is nothing from "backstory init --learn" to withdraw.']
    output.show({**asdict(undone), "dry_run": dry_run}, lines)


def summary(learned: Learned, *, dry_run: bool) -> Iterator[str]:
    sessions, history = learned.sessions, learned.history
    yield "Would learn:" if dry_run else "Learned:"
    yield f"  Notes           {_imported(learned.imports)}"
    yield f"  Build and test  {_imported(learned.tasks)}"
    if sessions.episodes or sessions.candidates or sessions.lessons:
        found = count(sessions.candidates, "rule"), count(sessions.lessons, "lesson")
        hosts = ", ".join(f"{host} {number:,}" for host, number in sessions.transcripts.items())
        episodes = count(sessions.episodes, "episode")
        yield f"  Past sessions   {', '.join(found)} and {episodes} ({hosts})"
    else:
        yield f"  Past sessions   {'nothing new' if sessions.transcripts else 'none found'}"
    yield from _examples(sessions.examples)
    if learned.personal:
        rules = count(len(learned.personal), "rule")
        yield f"  Personal        {rules} for all your projects"
        yield from (f"    {excerpt(rule, None)}" for rule in learned.personal)
    if history and history.report.created + history.report.updated:
        yield f"  Git history     {explained(history)} in {count(history.commits, 'commit')}"
        yield from _examples(history.examples)
    else:
        yield f"  Git history     {'nothing new' if history else 'none read'}"
    if not dry_run:
        yield '"backstory context" shows what a session gets. "backstory unlearn" undoes this.'


def _imported(report: Report) -> str:
    if not (taken := report.created + report.updated):
        return "nothing new" if report.unchanged else "none found"
    names = [reading.name for reading in report.contents if reading.new]
    more = f" and {len(names) - _SOURCES:,} more" if names[_SOURCES:] else ""
    return f"{taken:,} from {', '.join(names[:_SOURCES])}{more}"


def _examples(texts: list[str]) -> Iterator[str]:
    return (f"    {excerpt(text, _EXAMPLE_WIDTH)}" for text in texts[:_EXAMPLES])
