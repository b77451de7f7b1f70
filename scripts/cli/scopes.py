"""Commands for personal memory and linked repositories."""

from __future__ import annotations

from dataclasses import asdict

import click

from core.model.records import Scope
from core.notes import moving
from core.share.scopes import linking
from core.share.scopes.linking import Link
from core.store.workspace import Workspace
from core.text.wording import count
from scripts.cli import output
from scripts.cli.options import command
from scripts.cli.write import show_receipt


@command()
@click.argument("id")
@click.option("--to", required=True, type=click.Choice([Scope.PERSONAL.value, Scope.PROJECT.value]))
def move(ws: Workspace, id: str, to: str) -> None:
    """Make a memory personal, or bring a personal one into this project alone."""
    show_receipt(moving.move(ws, id, Scope(to)))


@command()
@click.argument("path", required=False)
def link(ws: Workspace, path: str | None) -> None:
    """Read another checkout's shared memory here. Without PATH, list the links."""
    if path is not None:
        made = linking.link(ws, path)
        output.show(asdict(made), f"Linked {_line(made)}")
        return
    links = linking.listed(ws)
    none = 'No links. Add one with "backstory link PATH".'
    output.show({"results": [asdict(each) for each in links]}, list(map(_line, links)) or none)


def _line(link: Link) -> str:
    held = count(link.records, "memory", "memories")
    return f"{link.name} ({link.path}): {held if link.exists else 'gone'}"


@command()
@click.argument("path")
def unlink(ws: Workspace, path: str) -> None:
    """Stop reading a linked checkout, given by its path or name."""
    gone = linking.unlink(ws, path)
    output.show({"name": gone.name, "path": gone.path}, f"Unlinked {gone.path}")


@command()
@click.argument("id")
@click.argument("link", required=False)
def propose(ws: Workspace, id: str, link: str | None) -> None:
    """Offer a memory to a linked repository, as an uncommitted file there."""
    done = moving.propose(ws, id, link)
    replaces = ", ".join(id[:8] for id in done.replaces)
    lines = [
        f"Wrote {done.path}" + (f", which replaces {replaces} there." if replaces else ""),
        "Read it, and commit it there for the team; delete it to take it back.",
    ]
    output.show(asdict(done), lines if done.path else f"{done.link} has that already.")
