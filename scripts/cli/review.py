"""Commands that decide about a stored record."""

from __future__ import annotations

import click

from core.memory import Memory
from core.records import Action
from scripts.cli.options import command
from scripts.cli.write import show_receipt

_reason = click.option("--reason", help="Kept with the decision.")


def _decision(action: Action, summary: str) -> click.Command:
    def decide(memory: Memory, id: str, reason: str | None) -> None:
        show_receipt(memory.act(id, action, reason))

    decide.__doc__ = summary
    return command(action.value)(click.argument("id")(_reason(decide)))


accept = _decision(Action.ACCEPT, "Make a proposal current, or keep one side of a dispute.")
reject = _decision(Action.REJECT, "Dismiss a proposal, or one side of a dispute.")
pin = _decision(Action.PIN, "Put a memory, and its later versions, in every digest.")
unpin = _decision(Action.UNPIN, "Take a pin off.")
done = _decision(Action.DONE, "Close a todo.")
forget = _decision(Action.FORGET, "Withdraw a memory. The version before it does not return.")
restore = _decision(Action.RESTORE, "Undo forget, done, reject or eviction.")
