"""Changes that come with the way to undo them.

Each function returns the receipt, and an `Undo` unless nothing changed.
"""

from __future__ import annotations

from collections.abc import Callable

from ..model import drafts
from ..model.drafts import Draft
from ..model.entries import Entry, Receipt
from ..model.records import Action, Reach, Scope
from ..share.scopes.outer import holder
from ..store import lookup
from ..store.workspace import Workspace
from . import moving, reach, saving, undoing

#: It may be called later, with the same project opened again.
Undo = Callable[[Workspace], Receipt]


def add(ws: Workspace, draft: Draft) -> tuple[Receipt, Undo | None]:
    there, _ = moving.destination(ws, drafts.checked(draft))
    return _traced(there, lambda: saving.save(ws, draft), None)


def decide(ws: Workspace, id: str, decision: Callable[[], Receipt]) -> tuple[Receipt, Undo | None]:
    """For any decision about the record `id` that stays within its store."""
    about = _entry(ws, id).id  # first, so that a mistyped id creates no store
    return _traced(holder(ws, id, to_change=True), decision, about)


def set_reach(ws: Workspace, id: str, to: Reach) -> tuple[Receipt, Undo | None]:
    before = _entry(ws, id)
    receipt = reach.choose(holder(ws, id, to_change=True), id, to)
    return _unless_unchanged(receipt, lambda ws: reach.put(ws, before.id, before.record.lesson))


def share(ws: Workspace, id: str) -> tuple[Receipt, Undo | None]:
    before = _entry(ws, id)
    receipt = saving.share(ws, id)
    return _unless_unchanged(receipt, lambda ws: undoing.undo_sharing(ws, receipt.entry.id, before))


def unshare(ws: Workspace, id: str) -> tuple[Receipt, Undo | None]:
    _entry(ws, id)
    receipt, taken = undoing.unshared(holder(ws, id, to_change=True), id)
    return _unless_unchanged(receipt, lambda ws: undoing.share_again(ws, taken))


def move(ws: Workspace, id: str, to: Scope) -> tuple[Receipt, Undo | None]:
    """Undoing it brings back the very record, with its history and the code that it cites."""
    receipt = moving.move(ws, id, to)

    def undo(ws: Workspace) -> Receipt:
        saving.act(ws, receipt.entry.id, Action.FORGET, "moved back")
        return saving.act(ws, id, Action.RESTORE)

    return _unless_unchanged(receipt, undo)


def _entry(ws: Workspace, id: str) -> Entry:
    return lookup.detail(holder(ws, id), id).entry


def _traced(
    ws: Workspace, change: Callable[[], Receipt], about: str | None
) -> tuple[Receipt, Undo | None]:
    receipt, traces = undoing.traced(ws, change, about)

    def undo(ws: Workspace) -> Receipt:
        return saving.change(ws, traces.about, lambda there: undoing.undo(there, traces))

    # Known words that come with a new guard or pin are "unchanged", and yet something was stored.
    return (receipt, undo) if traces.events else _unless_unchanged(receipt, undo)


def _unless_unchanged(receipt: Receipt, undo: Undo) -> tuple[Receipt, Undo | None]:
    return receipt, None if receipt.action == "unchanged" else undo
