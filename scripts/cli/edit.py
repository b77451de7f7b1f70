"""The command that changes a memory, by options or in an editor."""

from __future__ import annotations

import os

import click

from core.model.drafts import Draft
from core.model.entries import Entry, Receipt
from core.model.errors import BackstoryError, BadInput
from core.notes import saving
from core.project.decoding import plain_text
from core.store.workspace import Workspace
from core.text.quoting import printable
from scripts.cli import output
from scripts.cli.completion import id_argument, kinds
from scripts.cli.options import command, kind_of, text_of
from scripts.cli.write import show_receipt


@command(saves=True)
@id_argument("id")
@click.option("--text", metavar="TEXT", help="The new text, or - for standard input.")
@click.option("--title", help='"" removes it.')
@click.option("--kind", metavar="KIND", shell_complete=kinds)
@click.option("--key", help='"" removes it.')
@click.option("--tags", metavar="A,B", multiple=True, help='"" removes them.')
@click.option("--importance", type=int, metavar="1-5")
@click.option("--next", "next_steps", metavar="TEXT", help="A handoff's next steps.")
@click.option("--object", metavar="VALUE", help="A fact's value.")
def edit(
    ws: Workspace,
    id: str,
    text: str | None,
    title: str | None,
    kind: str | None,
    key: str | None,
    tags: tuple[str, ...],
    importance: int | None,
    next_steps: str | None,
    object: str | None,
) -> None:
    """Change a memory, as a new version. With no option, its text opens in $EDITOR."""
    entry = saving.editable(ws, id)
    triple = entry.record.triple
    if object is not None and not triple:
        raise BadInput(f"{entry.short_id} has no subject, relation and object. Use --text.")
    changes = Draft(
        "" if text is None else _not_empty(text_of(text), entry),
        *(kind_of(kind), key, title, tags or None, importance),
        triple=triple.replace(object=object) if triple and object is not None else None,
        next=next_steps,
    )
    show_receipt(in_editor(ws, entry) if changes == Draft() else saving.edit(ws, entry.id, changes))


def in_editor(ws: Workspace, entry: Entry) -> Receipt:
    """Let the person rewrite the text. What they wrote is printed if it cannot be saved."""
    if ws.actor.unattended and not any(map(os.environ.get, ("VISUAL", "EDITOR"))):
        raise BadInput("There is no terminal to edit in, and $EDITOR is not set. Use --text.")
    # As bytes, so that whichever encoding and line ends the editor saves with are read.
    saved = click.edit(f"{entry.record.text}\n".encode(), extension=".md", require_save=False)
    read = plain_text(saved or b"")
    output.warn(*read.warnings("The edited text", "save it as UTF-8"))
    text = _not_empty(read.text.replace("\r\n", "\n"), entry)
    is_same = text.strip() == entry.record.text.replace("\r\n", "\n").strip()
    try:
        return saving.edit(
            ws, entry.id, Draft("" if is_same else text), revision=entry.record.revision
        )
    except BackstoryError:
        click.echo(printable(text))
        raise


def _not_empty(text: str, entry: Entry) -> str:
    if not text.strip():
        raise BadInput(
            "The text is empty, so nothing was changed. "
            f'To withdraw it, run "backstory forget {entry.short_id}".'
        )
    return text
