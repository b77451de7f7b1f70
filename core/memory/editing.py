"""Naming a record by its id or key, and editing it, in whichever scope has it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..notes import editing
from ..share.scopes import outer
from ..store import lookup

if TYPE_CHECKING:
    from ..model.drafts import Draft
    from ..model.entries import Entry, Receipt
    from ..model.records import Action
    from . import Memory


def edit(memory: Memory, id: str, changes: Draft, *, revision: str | None = None) -> Receipt:
    """A new version with only these changes, or none if they change nothing.

    None keeps a field and "" clears it. A version that has been replaced is refused, as is a
    shared one whose file is no longer at the `revision` that was read.
    """
    return memory.in_public(
        changes,
        lambda public: memory.scopes.change(
            id, lambda ws: editing.edit_here(ws, id, public, revision)
        ),
    )


def editable(memory: Memory, id: str) -> Entry:
    """The record, or BadInput saying why `edit` would refuse it."""
    return editing.editable(memory.scopes.holder(id, to_change=True), id)


def find(memory: Memory, id: str, action: Action) -> Entry:
    """The record that an id or a key names, for this decision about it."""
    return lookup.one(outer.holder(memory.ws, id, to_change=True, action=action), id, action)
