"""Changes that come with the way to undo them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..model import drafts
from ..model.entries import Receipt
from ..model.records import Action, Reach, Scope
from ..notes import moving, reach, undoing

if TYPE_CHECKING:
    from ..model.drafts import Draft
    from ..store.workspace import Workspace
    from . import Memory

#: It may be called later, with the same project opened again.
Undo = Callable[["Memory"], Receipt]


class Undoing:
    """Each method returns the receipt, and an `Undo` unless nothing changed."""

    def __init__(self, memory: Memory) -> None:
        self._memory = memory

    def add(self, draft: Draft) -> tuple[Receipt, Undo | None]:
        ws, _ = moving.destination(self._memory.ws, drafts.checked(draft))
        return _traced(ws, lambda: self._memory.write(draft), None)

    def decide(self, id: str, decision: Callable[[], Receipt]) -> tuple[Receipt, Undo | None]:
        """For any decision about the record `id` that stays within its store."""
        about = self._memory.show(id).entry.id  # first, so that a mistyped id creates no store
        return _traced(self._memory.scopes.holder(id, to_change=True), decision, about)

    def set_reach(self, id: str, to: Reach) -> tuple[Receipt, Undo | None]:
        before = self._memory.show(id).entry
        receipt = reach.choose(self._memory.scopes.holder(id, to_change=True), id, to)
        return _unless_unchanged(
            receipt, lambda m: reach.put(m.ws, before.id, before.record.lesson)
        )

    def share(self, id: str) -> tuple[Receipt, Undo | None]:
        before = self._memory.show(id).entry
        receipt = self._memory.sharing.share(id)
        return _unless_unchanged(
            receipt, lambda m: undoing.undo_sharing(m.ws, receipt.entry.id, before)
        )

    def unshare(self, id: str) -> tuple[Receipt, Undo | None]:
        self._memory.show(id)
        receipt, taken = undoing.unshared(self._memory.scopes.holder(id, to_change=True), id)
        return _unless_unchanged(receipt, lambda m: undoing.share_again(m.ws, taken))

    def move(self, id: str, to: Scope) -> tuple[Receipt, Undo | None]:
        """Undoing it brings back the very record, with its history and the code that it cites."""
        receipt = self._memory.scopes.move(id, to)

        def undo(memory: Memory) -> Receipt:
            memory.act(receipt.entry.id, Action.FORGET, "moved back")
            return memory.act(id, Action.RESTORE)

        return _unless_unchanged(receipt, undo)


def _traced(
    ws: Workspace, change: Callable[[], Receipt], about: str | None
) -> tuple[Receipt, Undo | None]:
    receipt, traces = undoing.traced(ws, change, about)

    def undo(memory: Memory) -> Receipt:
        return memory.scopes.change(traces.about, lambda ws: undoing.undo(ws, traces))

    # Known words that come with a new guard or pin are "unchanged", and yet something was stored.
    return (receipt, undo) if traces.events else _unless_unchanged(receipt, undo)


def _unless_unchanged(receipt: Receipt, undo: Undo) -> tuple[Receipt, Undo | None]:
    return receipt, None if receipt.action == "unchanged" else undo
