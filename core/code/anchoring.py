"""Anchors on records: making them for a write, listing the stale, and confirming."""

from __future__ import annotations

from core import lookup
from core.code import freshness
from core.code.mentions import paths_in
from core.errors import BadInput
from core.records import SESSION_KINDS, Action, Kind
from core.sharing import publishing
from core.storage import anchors as stored
from core.storage import entries
from core.writing import scrubbing
from core.writing.events import new_event
from core.writing.receipts import Receipt

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from core.entries import Entry
    from core.records import Anchor
    from core.workspace import Workspace
    from core.writing.drafts import Draft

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
    from core.code.citing import Citer

    citer = Citer(ws.project.root)
    return tuple(citer.given(draft.anchors) or citer.inferred(mentions, text)), citer.warnings


def stale(ws: Workspace, *, thorough: bool = False) -> list[Entry]:
    """Current records whose code has changed or gone, most important first.

    If `thorough`, code that is gone is looked for in every file, however large the tree.
    """
    ids = {id for _, id in stored.cited_after(ws.db, 0)}
    found = freshness.of_records(ws, entries.by_ids(ws.db, ws.view, ids), thorough=thorough)
    flagged = [id for id, sightings in found.items() if any(one.stale for one in sightings)]
    return lookup.by_seqs(ws, stored.foremost(ws.db, ws.view, flagged, len(flagged)))


def confirm(ws: Workspace, prefix: str, reason: str | None, specs: Sequence[str]) -> Receipt:
    """Say that a record holds for its code as it is now, or for `specs` in place of it."""
    from core.code.citing import Citer

    entry = lookup.one(ws, prefix)
    if entry.status not in freshness.CHECKED:
        raise BadInput(
            f"{entry.short_id} is {entry.status}. Only a current memory can be confirmed."
        )
    citer = Citer(ws.project.root)
    anchors = citer.given(specs) or citer.renewed(entry.sightings)
    if tuple(anchors) == entry.anchors:
        hint = () if anchors else ("It cites no code, so it cannot go stale.",)
        return Receipt(entry, "unchanged", warnings=(*citer.warnings, *hint))
    data = {"anchors": [anchor.as_dict() for anchor in anchors]}
    with ws.write():
        event = new_event(ws, Action.CONFIRM, entry.id, reason, data)
        done = publishing.save(ws, [event])
    warnings = (*citer.warnings, *scrubbing.notice(done.secrets))
    return Receipt(lookup.one(ws, entry.id), Action.CONFIRM.value, warnings=warnings)
