"""`mine`: what past transcripts and the git history can teach."""

from __future__ import annotations

from collections.abc import Iterator

import click

from core.hosts import every
from core.learn.mining import Mined
from core.store.workspace import Workspace
from core.text.quoting import excerpt
from core.text.wording import count
from core.transfer import learning
from core.transfer.history import mining
from core.transfer.history.mining import History
from scripts.cli import output
from scripts.cli.options import command

_EXAMPLE = 160
_MINABLE = [host.name for host in every() if host.past_transcripts]


@command()
@click.option("--write", is_flag=True, help="Store what is found. Without it, only count.")
@click.option("--agent", metavar="NAMES", help=f"Any of {','.join(_MINABLE)}.")
@click.option("--moved-from", metavar="DIR", multiple=True, help="Where the project used to be.")
@click.option("--git", is_flag=True, help="Store what the commits explain, and read no sessions.")
@click.option("--dry-run", is_flag=True, help="Only count, with --git too.")
def mine(
    ws: Workspace,
    write: bool,
    agent: str | None,
    moved_from: tuple[str, ...],
    git: bool,
    dry_run: bool,
) -> None:
    """Learn from this project's past agent sessions, or with --git from its commits."""
    if write and dry_run:
        raise click.UsageError("Give --write or --dry-run, not both.")
    if git and (agent or moved_from):
        raise click.UsageError(
            "--agent and --moved-from are for sessions, which --git does not read."
        )
    if git:
        with output.progress("Reading commits") as progress:
            history = mining.mine(ws, progress, dry_run=dry_run)
        output.show(history.as_json(), _history_lines(history))
        output.warn(*(() if output.wants_json() else history.report.warnings))
        return
    hosts = (agent or "").lower().replace(",", " ").split()
    with output.progress("Reading transcripts") as progress:
        mined = learning.mine_sessions(
            ws, hosts, write=write, progress=progress, moved_from=moved_from
        )
    output.warn(*(f"Could not read {problem}." for problem in mined.unreadable))
    output.show(vars(mined), [*_lines(mined), *_namesakes(mined)])


def explained(history: History) -> str:
    found = (count(history.found[f"{name}s"], name) for name in ("revert", "cause", "decision"))
    return "{}, {} and {}".format(*found)


def _history_lines(history: History) -> Iterator[str]:
    if not history.commits:
        yield "There are no commits that have not been read."
        return
    report = history.report
    yield f"Read {count(history.commits, 'commit')}, and found {explained(history)}."
    yield from (f"  {excerpt(example, _EXAMPLE)}" for example in history.examples)
    stored = count(report.created + report.updated, "new memory", "new memories")
    yield (
        f"This was a dry run, which would store {stored}."
        if report.dry_run
        else f"Stored {stored}."
    )


def _namesakes(mined: Mined) -> Iterator[str]:
    for folder, number in mined.namesakes.items():
        yield (
            f"{count(number, 'transcript')} came from {folder}, which is gone. "
            "If that was this project, name it with --moved-from."
        )


def _lines(mined: Mined) -> Iterator[str]:
    if mined.withheld:
        yield f"Left out {count(mined.withheld, 'session')} that ran with BACKSTORY_OFF."
    if not mined.transcripts:
        yield f"No {'other' if mined.withheld else 'past'} sessions of this project were found."
        return
    hosts = ", ".join(f"{host} {number:,}" for host, number in mined.transcripts.items())
    found = count(mined.transcripts.total(), "transcript")
    yield f"Found {found} ({hosts}), with {mined.bytes_read / 1e6:,.1f} MB not read before."
    episodes = count(mined.episodes, "new episode")
    candidates = count(mined.candidates, "candidate")
    lessons = count(mined.lessons, "lesson")
    yield f"{'Stored' if mined.written else 'Would store'} {episodes}, {candidates} and {lessons}."
    yield from (f"  {' '.join(example.split())}" for example in mined.examples)
    verb = "Kept" if mined.written else "Would keep"
    yield from (f'{verb} for all your projects: "{excerpt(rule, None)}"' for rule in mined.personal)
    if mined.skipped:
        reasons = ", ".join(f"{number:,} {reason}" for reason, number in mined.skipped.items())
        yield f"Skipped {count(mined.skipped.total(), 'line')}: {reasons}."
    if not mined.written:
        yield 'This was a dry run. Run "backstory mine --write" to store them.'
    elif mined.candidates:
        yield 'Run "backstory review" to keep or dismiss the candidates.'
