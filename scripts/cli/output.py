"""Printing results, for people or as JSON."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import click

from core.model.entries import Entry
from core.recall.details import row
from core.text.quoting import printable
from core.text.wording import cut


def wants_json() -> bool:
    return bool(click.get_current_context().meta.get("backstory.json"))


def show(data: object, text: str | Iterable[str]) -> None:
    """Print `data` under `--json`, else `text`, whose control characters never reach a terminal.

    `data` may hold entries, which are turned into JSON only if that is asked for.
    """
    if wants_json():
        click.echo(json.dumps(data, indent=2, default=Entry.as_json))
    else:
        lines = [text] if isinstance(text, str) else text
        click.echo("".join(f"{printable(line)}\n" for line in lines), nl=False)


def warn(*warnings: str) -> None:
    for warning in warnings:
        click.echo(f"warning: {printable(warning)}", err=True)


def short_row(entry: Entry) -> str:
    """One record on one line, cut to the width of the terminal if there is one."""
    if not sys.stdout.isatty():
        return row(entry)
    from shutil import get_terminal_size  # it loads three compression libraries

    return cut(row(entry), get_terminal_size().columns)


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int | None], None]]:
    """A callback taking (done, total) that draws a bar, when stderr is a terminal."""
    if not sys.stderr.isatty():
        yield lambda _done, _total: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bars:
        task = bars.add_task(label, total=None)
        yield lambda done, total: bars.update(task, completed=done, total=total)
