"""Saving and deciding, in whichever scope has the record, less what was marked private.

Front ends make every change through here. `write`, `decisions`, `editing` and `anchoring` do
the work, each within one store.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ..model.drafts import Draft
from ..model.entries import Entry, Receipt
from ..model.errors import BadInput
from ..model.records import Action, Scope
from ..share import publishing
from ..share.scopes.following import give_files
from ..share.scopes.outer import holder
from ..store import lookup, private_words
from ..store.private_words import kept_from
from ..store.workspace import Workspace
from . import anchoring, decisions, editing, offers
from .moving import destination
from .write import write


def save(
    ws: Workspace, draft: Draft, writer: Callable[[Workspace, Draft], Receipt] = write
) -> Receipt:
    """Write in the scope that the draft names."""
    public = private_words.without(ws, draft)
    there, scoped = destination(ws, public)
    receipt = writer(there, scoped)
    give_files(there)
    repeats = offers.among(there, [receipt.entry]) if there.project.scope is Scope.PROJECT else []
    receipt = receipt.replace(warnings=(*receipt.warnings, *map(str, repeats)))
    return _told_if_cut(receipt, draft, public)


def change(ws: Workspace, id: str, work: Callable[[Workspace], Receipt]) -> Receipt:
    """Do this in the scope that has the record. A linked repository's is refused."""
    receipt = work(there := holder(ws, id, to_change=True))
    give_files(there)
    return receipt


def find(ws: Workspace, id: str, action: Action) -> Entry:
    """The record that an id or a key names, for this decision about it."""
    return lookup.one(holder(ws, id, to_change=True, action=action), id, action)


def act(ws: Workspace, id: str, action: Action, reason: str | None = None) -> Receipt:
    id, reason = find(ws, id, action).id, reason and kept_from(ws, reason)
    return change(ws, id, lambda there: decisions.decide(there, id, action, reason))


def revise(ws: Workspace, id: str, changes: Draft) -> Receipt:
    """A new version, which keeps whatever `changes` leaves out."""
    public = private_words.without(ws, changes)
    receipt = change(ws, id, lambda there: decisions.revise(there, id, public))
    return _told_if_cut(receipt, changes, public)


def edit(ws: Workspace, id: str, changes: Draft, *, revision: str | None = None) -> Receipt:
    """As `editing.edit`: a new version with only these changes, or none if they change nothing."""
    public = private_words.without(ws, changes)
    receipt = change(ws, id, lambda there: editing.edit(there, id, public, revision))
    return _told_if_cut(receipt, changes, public)


def editable(ws: Workspace, id: str) -> Entry:
    """The record, or BadInput saying why `edit` would refuse it."""
    return editing.editable(holder(ws, id, to_change=True), id)


def confirm(
    ws: Workspace, id: str, reason: str | None = None, anchors: Sequence[str] = ()
) -> Receipt:
    """Anchor a record to its code as it is now, or to `anchors` instead."""
    reason = reason and kept_from(ws, reason)
    return anchoring.confirm(holder(ws, id, to_change=True), id, reason, anchors)


def share(ws: Workspace, id: str) -> Receipt:
    if holder(ws, id, to_change=True) is not ws:
        raise BadInput(
            'That memory is personal. To share it, first run "backstory move ID --to project".'
        )
    return decisions.accept_and_share(ws, id)


def unshare(ws: Workspace, id: str) -> Receipt:
    """Delete its file, and those of its earlier versions. It stays as a private memory."""
    return publishing.unshare(holder(ws, id, to_change=True), id)


def distinct(
    ws: Workspace, id: str, other: str | None = None, reason: str | None = None
) -> Receipt:
    """Settle a pair by saying that both hold; with no `other`, every pair that `id` is in."""
    reason = reason and kept_from(ws, reason)
    return decisions.mark_distinct(holder(ws, id, to_change=True), id, other, reason)


def supersede(ws: Workspace, kept: str, retired: str) -> Receipt:
    """Settle a pair by saving `kept` again, as the successor of both."""
    return revise(ws, kept, Draft(supersedes=(retired,)))


def _told_if_cut(receipt: Receipt, draft: Draft, public: Draft) -> Receipt:
    """An agent may repeat what the person marked private. It is told that this was left out."""
    told = () if public == draft else (private_words.LEFT_OUT,)
    return receipt.replace(warnings=(*told, *receipt.warnings))
