"""Commands that bring memory in from other tools, and write it out."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

import click

from core.project.decoding import read_just_past
from core.project.files import write_atomically
from core.share.scopes import outer
from core.store.workspace import Workspace
from core.text.wording import count
from core.transfer import archive, document, sources
from core.transfer.formats import FORMATS
from core.transfer.importing import Options
from core.transfer.reports import Found, Report
from core.transfer.source import MAX_FILE_BYTES
from scripts.cli import output
from scripts.cli.options import command

_REASONS_SHOWN = 20
_PLACES_SHOWN = 3


@command("import")
@click.argument("path", required=False)
@click.option("--from", "format_name", metavar="FORMAT", help=f"One of {', '.join(FORMATS)}.")
@click.option("--all", "everything", is_flag=True, help="Import every source that is found.")
@click.option("--dry-run", is_flag=True, help="Say what would happen, and write nothing.")
@click.option("--strict", is_flag=True, help="Import nothing if any row is faulty.")
@click.option("--name", help="The source's name, to keep apart two files of the same name.")
@click.option("--source-project", metavar="NAME", help="Which of the source's projects to take.")
@click.option("--all-projects", is_flag=True, help="Take every project that the source holds.")
@click.option("--encoding", help="For a file in a legacy encoding, such as cp1251.")
@click.option(
    "--follow/--no-follow",
    default=None,
    help="Catch up when it changes. Default: if it is inside the project.",
)
@click.option("--personal", is_flag=True, help="Into personal memory, for all your projects.")
def import_(
    ws: Workspace,
    path: str | None,
    format_name: str | None,
    everything: bool,
    dry_run: bool,
    strict: bool,
    name: str | None,
    source_project: str | None,
    all_projects: bool,
    encoding: str | None,
    personal: bool,
    follow: bool | None,
) -> None:
    """Import a file or folder of memories. Without PATH, list what can be imported.

    The format is detected, and importing again adds only what changed. PATH may be "-".
    """
    if path and everything:
        raise click.UsageError("Give PATH or --all, not both.")
    if not path and any((format_name, name, source_project, all_projects, encoding, personal)):
        raise click.UsageError("Give the PATH that these options are for.")
    if not path and not everything:
        found = sources.discover(ws)
        output.show({"found": [asdict(each) for each in found]}, _offer(found))
        return
    options = Options(dry_run, strict, name, source_project, all_projects, follow=follow)
    with output.progress("Importing") as progress:
        if not path:
            report = sources.import_discovered(ws, options, progress)
        else:
            data = _piped(path)
            report = sources.import_path(
                outer.personal(ws) if personal else ws,
                path if data is None else "stdin",
                format_name,
                options,
                encoding=encoding,
                data=data,
                progress=progress,
            )
    output.show(report.as_json(), _summary(report))
    if not output.wants_json():
        output.warn(*report.warnings)


@command()
@click.option(
    "--format",
    "format_name",
    type=click.Choice(["jsonl", "markdown"], case_sensitive=False),
    default="jsonl",
    help="JSON Lines restores everything (default); Markdown is for reading.",
)
@click.option("--all", "include_all", is_flag=True, help="In Markdown, add history and sessions.")
@click.option("--output", "-o", "path", metavar="FILE", help="Write here, not to standard output.")
@click.option("--personal", is_flag=True, help="Your personal memory instead.")
def export(
    ws: Workspace, format_name: str, include_all: bool, path: str | None, personal: bool
) -> None:
    """Write out this project's memory."""
    ws = outer.personal(ws) if personal else ws
    if format_name == "jsonl":
        lines = archive.lines(ws)
    else:
        lines = document.lines(ws, include_all=include_all)
    if path and path != "-":
        with output.progress("Exporting"):
            _save(os.path.realpath(path), "".join(f"{line}\n" for line in lines))
        output.show({"path": path, "format": format_name}, f"Wrote {path}.")
    elif format_name == "markdown" and output.wants_json():
        output.show({"text": "\n".join(lines)}, "")
    else:
        # As bytes, since a terminal's encoding would replace what it cannot show.
        sys.stdout.buffer.writelines(f"{line}\n".encode() for line in lines)
        sys.stdout.buffer.flush()


def _piped(path: str) -> bytes | None:
    """The content of a source that can be read only once."""
    if path == "-":
        return read_just_past(sys.stdin.buffer.read, MAX_FILE_BYTES)
    if not Path(path).is_fifo():
        return None
    with open(path, "rb") as pipe:
        return read_just_past(pipe.read, MAX_FILE_BYTES)


def _save(path: str, text: str) -> None:
    if not os.path.isdir(os.path.dirname(path)):
        raise click.ClickException(f"There is no folder {os.path.dirname(path)}. Make it first.")
    if os.path.exists(path) and not os.path.isfile(path):
        raise click.ClickException(f"{path} is not an ordinary file. Give --output a file's name.")
    write_atomically(path, text)


def _offer(found: list[Found]) -> Iterator[str]:
    for each in found:
        yield f"{each.format:<16} {count(each.count, 'memory', 'memories'):>14}  {each.path}"
    if found:
        yield 'Run "backstory import PATH" for one of these, or "backstory import --all".'
    else:
        yield 'Found nothing new to import. For a file elsewhere, run "backstory import PATH".'


def _summary(report: Report) -> Iterator[str]:
    counts = {
        "new": report.created,
        "changed": report.updated,
        "withdrawn": report.withdrawn,
        "already here": report.unchanged,
        "skipped": len(report.skips),
    }
    parts = [f"{number:,} {what}" for what, number in counts.items() if number]
    parts += [count(report.events, "event")] if report.events else []
    verb = "Would import" if report.dry_run else "Imported"
    formats = ", ".join(report.formats)
    yield f"{verb} from {formats}: {', '.join(parts)}." if parts else "There was nothing to import."
    reasons = list(report.skipped_by_reason().items())
    for reason, places in reasons[:_REASONS_SHOWN]:
        shown = "; ".join(places[:_PLACES_SHOWN]) + ("; …" if places[_PLACES_SHOWN:] else "")
        yield f"  skipped {len(places):,}: {reason.rstrip('.')} ({shown})"
    if more := reasons[_REASONS_SHOWN:]:
        yield f"  and {count(len(more), 'other reason')}, which --json lists"
