"""Commands that save a memory."""

from __future__ import annotations

import click

from core.model.drafts import Draft, guards_from
from core.model.entries import Receipt
from core.model.records import Kind, Triple
from core.notes import saving
from core.store.workspace import Workspace
from scripts.cli import output
from scripts.cli.completion import kinds
from scripts.cli.options import command, kind_of, text_of, time_of

_at = click.option("--at", metavar="TIME", help="When it became true, if not now.")
_importance = click.option("--importance", type=int, metavar="1-5", help="Default: 3.")
_anchor = click.option("--anchor", multiple=True, metavar="PATH[::SYMBOL]", help="Code it cites.")
_personal = click.option("--personal", is_flag=True, help="For all your projects, not this alone.")
_share = click.option(
    "--share/--private", default=None, help="Whether it goes to .backstory/ for the team."
)
enforce_option = click.option(
    "--enforce", is_flag=True, help="Refuse a guarded call each time, and not only once."
)


@command(saves=True)
@click.argument("text")
@click.option(
    "--kind",
    metavar="KIND",
    shell_complete=kinds,
    help=f"One of: {', '.join(Kind)}. Default: note.",
)
@click.option("--key", help="A later note with the same key replaces this one.")
@click.option("--title")
@click.option("--tags", metavar="A,B", multiple=True)
@_importance
@click.option("--pin", is_flag=True, help="Put it in every digest.")
@click.option("--append", is_flag=True, help="Add to the note with this key.")
@click.option("--supersedes", metavar="ID", multiple=True, help="A memory that this retires.")
@click.option(
    "--guard", metavar="PATTERN", multiple=True, help="Refuse commands such as 'npm install*' once."
)
@click.option(
    "--guard-path", metavar="GLOB", multiple=True, help="Refuse edits of 'src/generated/**' once."
)
@enforce_option
@_at
@_anchor
@_share
@_personal
def note(
    ws: Workspace,
    text: str,
    kind: str | None,
    key: str | None,
    title: str | None,
    tags: tuple[str, ...],
    importance: int | None,
    pin: bool,
    append: bool,
    supersedes: tuple[str, ...],
    guard: tuple[str, ...],
    guard_path: tuple[str, ...],
    enforce: bool,
    at: str | None,
    anchor: tuple[str, ...],
    share: bool | None,
    personal: bool,
) -> None:
    """Save a note. TEXT may be - for standard input."""
    draft = Draft(
        text_of(text),
        kind_of(kind),
        key,
        title,
        tags or None,
        importance,
        at=time_of(at),
        supersedes=tuple(id for ids in supersedes for id in ids.split(",")),
        anchors=anchor,
        pin=pin,
        append=append,
        guards=guards_from([*guard, *_on_paths(ws, guard_path)], enforce=enforce),
        share=share,
        personal=personal,
    )
    show_receipt(saving.save(ws, draft))


@command(saves=True)
@click.argument("subject")
@click.argument("relation")
@click.argument("object")
@_at
@click.option("--multi", is_flag=True, help="Stand beside other objects instead of replacing them.")
@_importance
@_anchor
@_share
@_personal
def fact(
    ws: Workspace,
    subject: str,
    relation: str,
    object: str,
    at: str | None,
    multi: bool,
    importance: int | None,
    anchor: tuple[str, ...],
    share: bool | None,
    personal: bool,
) -> None:
    """Save a fact. It replaces the one with the same subject and relation."""
    draft = Draft(
        triple=Triple(subject, relation, object),
        multi=multi,
        at=time_of(at),
        importance=importance,
        anchors=anchor,
        share=share,
        personal=personal,
    )
    show_receipt(saving.save(ws, draft))


@command(saves=True)
@click.argument("text")
@click.option("--next", "next_steps", metavar="TEXT", help="What to do next.")
def handoff(ws: Workspace, text: str, next_steps: str | None) -> None:
    """Say where the work on this branch stopped, for the next session."""
    show_receipt(saving.save(ws, Draft(text_of(text), Kind.HANDOFF, next=next_steps)))


def _on_paths(ws: Workspace, globs: tuple[str, ...]) -> list[str]:
    if not globs:
        return []
    from core.guards import decisions  # it loads all that suggests guards, which few notes need

    return decisions.on_paths(ws, globs)


def show_receipt(receipt: Receipt) -> None:
    output.show(receipt.as_json(), receipt.summary())
    if not output.wants_json():
        output.warn(*receipt.warnings)
