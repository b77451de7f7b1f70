"""Commands that look at stored records."""

from __future__ import annotations

import click

from core.lessons.reach import when_given
from core.model.records import Scope
from core.recall import showing
from core.recall.details import described, version_line
from core.share.scopes import outer
from core.store.workspace import Workspace
from core.text.quoting import as_data
from scripts.cli import output
from scripts.cli.completion import id_argument, kinds
from scripts.cli.options import command, kind_of

_DEFAULT_LIMIT = 50
_NONE = 'Nothing here. Save one with "backstory note".'


@command("list")
@click.option(
    "--kind",
    metavar="KIND",
    shell_complete=kinds,
    help="Only this kind. Episodes need this or --all.",
)
@click.option(
    "--limit",
    type=click.IntRange(0, 10**9),
    default=_DEFAULT_LIMIT,
    metavar="N",
    help=f"0 is no limit. Default: {_DEFAULT_LIMIT}.",
)
@click.option("--all", "include_all", is_flag=True, help="Add what is not current.")
@click.option("--scope", type=click.Choice([each.value for each in Scope]), help="Only this one.")
def list_records(
    ws: Workspace, kind: str | None, limit: int, include_all: bool, scope: str | None
) -> None:
    """List current memories, newest first."""
    found = outer.entries(
        ws,
        Scope(scope) if scope else None,
        kind_of(kind),
        limit + 1 if limit else None,
        include_all=include_all,
    )
    listed = found[: limit or None]
    rows = map(output.short_row, listed) if listed else _NONE
    output.show({"results": listed}, rows)
    if limit and len(found) > limit and not output.wants_json():
        click.echo("There are more; --limit 0 lists them all.", err=True)


@command()
@id_argument("id")
def show(ws: Workspace, id: str) -> None:
    """Show one memory in full, with where it came from."""
    detail = showing.detail(ws, id)
    entry, lines = detail.entry, list(described(detail))
    if given := when_given(entry):
        lines.append(f"given: {as_data(given)}")
        lines += [f"needed: in {entry.needed} sessions"] * (entry.needed > 1)
    output.show(detail.as_json(), lines)


@command()
@id_argument("id")
def history(ws: Workspace, id: str) -> None:
    """List every version of a memory, oldest first."""
    versions = showing.history(ws, id)
    output.show({"results": versions}, map(version_line, versions))
