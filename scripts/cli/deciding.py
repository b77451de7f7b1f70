"""Commands that decide about a stored record."""

from __future__ import annotations

import sys

import click

from core.model import limits
from core.model.errors import BadInput
from core.model.records import Action
from core.notes import saving
from core.store.workspace import Workspace
from core.text.quoting import printable
from core.text.wording import count
from scripts.cli import output
from scripts.cli.completion import id_argument
from scripts.cli.options import command
from scripts.cli.write import show_receipt

_ids = id_argument("id", nargs=-1, required=True)
_reason = click.option("--reason", help="Kept with the decision.")


def _found(ws: Workspace, names: tuple[str, ...], action: Action) -> list[str]:
    """All are looked up first, so that a mistyped one changes nothing."""
    limits.few_enough("ids", names)
    return list(dict.fromkeys(saving.find(ws, name, action).id for name in names))


def _decide(ws: Workspace, names: tuple[str, ...], action: Action, reason: str | None) -> None:
    """One that is refused does not hold up the others."""
    if len(names) == 1:
        show_receipt(saving.act(ws, names[0], action, reason))
        return
    receipts, errors = [], []
    for id in _found(ws, names, action):
        try:
            receipts.append(receipt := saving.act(ws, id, action, reason))
        except BadInput as error:
            errors.append({"id": id, "error": str(error)})
        else:
            if not output.wants_json():
                show_receipt(receipt)
    output.show({"results": [each.as_json() for each in receipts], "errors": errors}, [])
    if errors:
        raise BadInput(" ".join(each["error"] for each in errors[:10]))


def _decision(action: Action, summary: str) -> click.Command:
    def decide(ws: Workspace, id: tuple[str, ...], reason: str | None) -> None:
        _decide(ws, id, action, reason)

    decide.__doc__ = summary
    return command(action.value)(_ids(_reason(decide)))


accept = _decision(Action.ACCEPT, "Make a proposal current, or keep one side of a dispute.")
reject = _decision(Action.REJECT, "Dismiss a proposal, or one side of a dispute.")
pin = _decision(Action.PIN, "Put a memory, and its later versions, in every digest.")
unpin = _decision(Action.UNPIN, "Take a pin off.")
done = _decision(Action.DONE, "Close a todo.")
restore = _decision(Action.RESTORE, "Undo forget, done, reject or eviction.")


@command()
@id_argument("id")
@click.option("--anchor", multiple=True, metavar="PATH[::SYMBOL]", help="Cite this code instead.")
@_reason
def confirm(ws: Workspace, id: str, anchor: tuple[str, ...], reason: str | None) -> None:
    """Say that a stale memory still holds for its code as it is now."""
    show_receipt(saving.confirm(ws, id, reason, anchor))


@command()
@id_argument("id")
@id_argument("other", required=False)
@_reason
def distinct(ws: Workspace, id: str, other: str | None, reason: str | None) -> None:
    """Say that a flagged memory and OTHER, or all it is flagged with, both hold."""
    show_receipt(saving.distinct(ws, id, other, reason))


@command()
@_ids
@_reason
@click.option("--purge", is_flag=True, help="Erase it and its earlier versions for good.")
@click.option("--yes", is_flag=True, help="Purge without asking.")
def forget(ws: Workspace, id: tuple[str, ...], reason: str | None, purge: bool, yes: bool) -> None:
    """Withdraw a memory. The version before it does not return."""
    if not purge:
        _decide(ws, id, Action.FORGET, reason)
        return
    from core.upkeep.purge import purging  # it loads every feature that keeps a copy of a text

    ids = _found(ws, id, Action.PURGE)
    if not yes:
        if not (sys.stdin and sys.stdin.isatty()):
            raise BadInput(
                "A purge cannot be undone, and there is no terminal to ask at. Add --yes."
            )
        doomed = {entry.id: entry for each in ids for entry in purging.would_erase(ws, each)}
        for entry in doomed.values():
            click.echo(printable(output.short_row(entry)), err=True)
        what = count(len(doomed), "version")
        click.confirm(f"Erase {what} for good, from backups too?", abort=True, err=True)
    with output.progress("Erasing"):
        purged = [purging.purge(ws, each) for each in ids]
    results = [each.as_json() for each in purged]
    lines = dict.fromkeys(line for each in purged for line in each.lines())
    output.show({"results": results} if len(id) > 1 else results[0], lines)
