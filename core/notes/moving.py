"""Saving to personal memory, and moving a record there and back.

A move saves the present version anew and forgets the old record, so no history crosses.
"""

from __future__ import annotations

from ..model.drafts import Draft
from ..model.entries import Receipt
from ..model.errors import BadInput, NotAllowed
from ..model.records import SESSION_KINDS, Action, Kind, Scope, Status
from ..share.scopes import linking, outer, twins
from ..share.scopes.following import give_files
from ..share.scopes.linking import Proposed
from ..store import lookup
from ..store.workspace import Workspace
from . import decisions
from .write import needs_review, write

_OF_ONE_PROJECT = (*SESSION_KINDS, Kind.HANDOFF)


def destination(ws: Workspace, draft: Draft) -> tuple[Workspace, Draft]:
    """The store that a draft is for, and the draft as that store takes it."""
    wanted = Scope.PERSONAL if draft.personal else ws.project.scope
    for prefix in draft.supersedes:
        held = outer.holder(ws, prefix, to_change=True)
        if held.project.scope is not wanted:
            id = lookup.one(held, prefix).short_id
            how = "Save this as personal too" if held is not ws else "Leave out personal"
            raise BadInput(f"{id} is {held.project.scope} memory. {how}, or move that one first.")
    if wanted is not Scope.PERSONAL:
        return ws, draft
    if draft.share:
        raise BadInput("A memory is personal or shared with the team, not both. Choose one.")
    if draft.anchors:
        raise BadInput("A personal memory holds in every project, so it cannot cite one's code.")
    if draft.kind in _OF_ONE_PROJECT:
        raise BadInput(f"A {draft.kind} is about one project's work, so it cannot be personal.")
    own = outer.personal(ws) if ws.project.scope is Scope.PROJECT else ws
    return own, draft.replace(share=None, infer_anchors=False)


def move(ws: Workspace, prefix: str, to: Scope) -> Receipt:
    if to is Scope.LINKED:
        raise BadInput('A link is only read. "backstory propose" offers it a memory.')
    source = outer.holder(ws, prefix, to_change=True)
    entry = lookup.one(source, prefix)
    record = entry.record
    if entry.scope is to:
        return Receipt(entry, "unchanged")
    require_a_person(own := outer.personal(ws), f"move {entry.short_id} --to {to}")
    if entry.status not in (Status.CURRENT, Status.PROPOSED):
        raise BadInput(f"{entry.short_id} is {entry.status}. Move a current memory instead.")
    draft = Draft(
        record.text,
        record.kind,
        record.key,
        record.title,
        record.tags,
        record.importance,
        record.triple,
        record.multi,
        pin=entry.state.pinned,
        guards=entry.guards,
        share=False,
        personal=to is Scope.PERSONAL,
    )
    saved = write(*destination(ws, draft), moved=record)
    ids = (saved.entry.id, entry.id) if draft.personal else (entry.id, saved.entry.id)
    twins.add(own, ws, *ids)
    give_files(own)
    warnings = list(saved.warnings)
    if entry.is_shared:
        warnings.append(
            f"The team keeps {entry.short_id}. To withdraw it for everyone here, "
            f'run "backstory forget {entry.short_id}".'
        )
    else:
        decisions.decide(
            source, entry.id, Action.FORGET, f"moved to {to} memory as {saved.entry.id}"
        )
    if record.anchors:
        warnings.append("It no longer cites this project's code.")
    return saved.replace(action="move", warnings=tuple(warnings))


def require_a_person(ws: Workspace, command: str) -> None:
    if ws.actor.through_tools or needs_review(ws):
        raise NotAllowed(
            f'That is for a person to decide: run "backstory {command}" in a terminal.'
        )


def propose(ws: Workspace, id: str, link: str | None = None) -> Proposed:
    """Write a record into a linked checkout, uncommitted. With one link, that is the one."""
    entry = lookup.one(outer.holder(ws, id, to_change=True), id)
    require_a_person(ws, f"propose {entry.short_id}")
    return linking.propose(ws, entry, link)
