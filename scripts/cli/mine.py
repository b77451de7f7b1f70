"""`mine`: past transcripts into episodes, candidates and lessons."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from core.hosts import every
from core.memory import Memory
from scripts.cli import output
from scripts.cli.options import command

if TYPE_CHECKING:
    from core.memory.capture import Mined


_MINABLE = [host.name for host in every() if host.past_transcripts]


@command()
@click.option("--write", is_flag=True, help="Store what is found. Without it, only count.")
@click.option("--agent", metavar="NAMES", help=f"Any of {','.join(_MINABLE)}.")
@click.option("--moved-from", metavar="DIR", multiple=True, help="Where the project used to be.")
def mine(memory: Memory, write: bool, agent: str | None, moved_from: tuple[str, ...]) -> None:
    """Read this project's past agent sessions into episodes, candidates and lessons."""
    hosts = (agent or "").lower().replace(",", " ").split()
    with output.progress("Reading transcripts") as progress:
        mined = memory.capture.mine(hosts, write=write, progress=progress, moved_from=moved_from)
    output.warn(*(f"Could not read {problem}." for problem in mined.unreadable))
    output.show(vars(mined), [*_lines(mined), *_namesakes(mined)])


def _namesakes(mined: Mined) -> Iterator[str]:
    for folder, count in mined.namesakes.items():
        yield (
            f"{output.count(count, 'transcript')} came from {folder}, which is gone. "
            "If that was this project, name it with --moved-from."
        )


def _lines(mined: Mined) -> Iterator[str]:
    if not mined.transcripts:
        yield "No past sessions of this project were found."
        return
    hosts = ", ".join(f"{host} {count:,}" for host, count in mined.transcripts.items())
    found = output.count(mined.transcripts.total(), "transcript")
    yield f"Found {found} ({hosts}), with {mined.bytes_read / 1e6:,.1f} MB not read before."
    episodes = output.count(mined.episodes, "new episode")
    candidates = output.count(mined.candidates, "candidate")
    lessons = output.count(mined.lessons, "lesson")
    yield f"{'Stored' if mined.written else 'Would store'} {episodes}, {candidates} and {lessons}."
    yield from (f"  {' '.join(example.split())}" for example in mined.examples)
    if mined.skipped:
        reasons = ", ".join(f"{count:,} {reason}" for reason, count in mined.skipped.items())
        yield f"Skipped {output.count(mined.skipped.total(), 'line')}: {reasons}."
    if not mined.written:
        yield 'This was a dry run. Run "backstory mine --write" to store them.'
    elif mined.candidates:
        yield 'Run "backstory review" to keep or dismiss the candidates.'
