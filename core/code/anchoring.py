"""Anchors on records: making them for a write, and listing the stale."""

from __future__ import annotations

from core import lookup
from core.code import freshness, paths
from core.code.mentions import paths_in
from core.records import SESSION_KINDS, Kind
from core.storage import anchors as stored
from core.storage import entries

TYPE_CHECKING = False
if TYPE_CHECKING:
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


def stale(ws: Workspace, limit: int | None = None) -> list[Entry]:
    """Current records whose code has changed or gone, most important first."""
    return lookup.by_seqs(ws, stale_seqs(ws)[:limit])


def stale_seqs(ws: Workspace, *, thorough: bool = False) -> list[int]:
    """If `thorough`, every record is checked, and code that is gone is sought in every file."""
    if thorough:
        ids = {id for _, id in stored.cited_after(ws.db, 0)}
    else:
        in_doubt = stored.in_doubt(ws.db, paths.checkout_key(ws.project.root), ws.view)
        ids = {*in_doubt, *freshness.in_changed_files(ws)}
    found = freshness.of_records(ws, entries.by_ids(ws.db, ws.view, ids), thorough=thorough)
    flagged = [id for id, sightings in found.items() if any(one.stale for one in sightings)]
    return stored.foremost(ws.db, ws.view, flagged, len(flagged))
