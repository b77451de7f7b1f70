"""Anchoring a draft to the code that it names, and a record again to its code as that is now.

A draft cites the files that its text names, or only those of their symbols that it names too.
Nothing is inferred for handoffs, progress notes, captured conversation or imports.
"""

from __future__ import annotations

from collections.abc import Sequence

from ..code.mentions import paths_in
from ..model.drafts import Draft
from ..model.entries import Receipt
from ..model.errors import BadInput
from ..model.records import SESSION_KINDS, Action, Anchor, Kind
from ..share import publishing
from ..store import freshness, lookup
from ..store.commit import new_event
from ..store.workspace import Workspace
from ..text import redaction

#: These name files in order to say that they are changing, so they would be stale at once.
_ABOUT_WORK_IN_HAND = SESSION_KINDS | {Kind.HANDOFF, Kind.PROGRESS}


def for_draft(ws: Workspace, draft: Draft) -> tuple[tuple[Anchor, ...], list[str]]:
    """The anchors of a write, and warnings about any that could not be made as asked.

    It reads the working tree, so call it before taking the write lock.
    """
    facts = draft.triple.as_dict().values() if draft.triple else ()
    text = "\n".join([draft.title or "", draft.text, *facts])
    infers = draft.infer_anchors and draft.kind not in _ABOUT_WORK_IN_HAND
    # A writer who gives anchors has said what the note is about.
    mentions = paths_in(text) if infers and not draft.anchors else []
    if not draft.anchors and not mentions:
        return (), []
    from ..code.anchors.citing import Citer  # slow to load, and most notes name no file

    citer = Citer(ws.project.root, text)
    return tuple(citer.given(draft.anchors) or citer.inferred(mentions, text)), citer.warnings


def confirm(ws: Workspace, prefix: str, reason: str | None, specs: Sequence[str]) -> Receipt:
    """Say that a record holds for its code as it is now, or for `specs` in place of it."""
    entry = lookup.one(ws, prefix)
    if entry.status not in freshness.CHECKED:
        raise BadInput(
            f"{entry.short_id} is {entry.status}. Only a current memory can be confirmed."
        )
    from ..code.anchors.citing import Citer

    citer = Citer(ws.project.root, entry.record.text)
    anchors = citer.given(specs) or citer.renewed(entry.sightings)
    if tuple(anchors) == entry.anchors:
        hint = () if anchors else ("It cites no code, so it cannot go stale.",)
        return Receipt(entry, "unchanged", warnings=(*citer.warnings, *hint))
    data = {"anchors": [anchor.as_dict() for anchor in anchors]}
    with ws.write():
        event = new_event(ws, Action.CONFIRM, entry.id, reason, data)
        done = publishing.save(ws, [event])
    warnings = (*citer.warnings, *redaction.notice(done.secrets))
    return Receipt(lookup.one(ws, entry.id), Action.CONFIRM.value, warnings=warnings)
