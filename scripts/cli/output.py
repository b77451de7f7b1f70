"""Printing results, for people or as JSON."""

from __future__ import annotations

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

import click

from core.model import times
from core.model.entries import Entry
from core.text.quoting import printable
from core.text.wording import cut


def wants_json() -> bool:
    return bool(click.get_current_context().meta.get("backstory.json"))


def show(data: object, text: str | Iterable[str]) -> None:
    """Print `data` under `--json`, else `text`, whose control characters never reach a terminal."""
    if wants_json():
        click.echo(json.dumps(data, indent=2))
    else:
        for line in [text] if isinstance(text, str) else text:
            click.echo(printable(line))


def warn(*warnings: str) -> None:
    for warning in warnings:
        click.echo(f"warning: {printable(warning)}", err=True)


def row(entry: Entry, text: str | None = None) -> str:
    """One record on one line."""
    record = entry.record
    marks = [*([] if entry.is_current else [entry.status.value]), *entry.flags]
    marks += filter(None, ["shared" if entry.is_shared else entry.scope_mark])
    name = record.title or record.key
    parts = [
        f"{entry.short_id}  {times.day(entry.state.valid_from)}  {record.kind:<10}",
        f"({', '.join(marks)})" if marks else "",
        f"{name}:" if name else "",
        " ".join((text or record.text or "[purged]").split()),
    ]
    return " ".join(filter(None, parts))


def short_row(entry: Entry) -> str:
    """The same, cut to the width of the terminal if there is one."""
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
