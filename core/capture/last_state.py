"""Where the work stopped: what a digest opens with."""

from __future__ import annotations

from core.base.ids import derived_id
from core.reading import lookup
from core.records import Kind, Status
from core.storage import sayings, sessions

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.records.entries import Entry
    from core.workspace import Workspace

    #: When next steps were stated, the record that states them, and the steps if any are left.
    Steps = tuple[int, str, str | None]

_MOST_SAID = 40


def note_id(session: str | None) -> str:
    return derived_id("session", session or "")


def where_work_stopped(ws: Workspace, *, session: str | None) -> list[Entry]:
    """The branch's handoff and the notes of `session`, or else of the latest sessions.

    Only the next steps that still stand are left on them, and a note no longer repeats what
    has since been superseded, forgotten or dismissed.
    """
    db, branch = ws.db, ws.provenance().branch
    handoffs = [
        row
        for status in (Status.CURRENT, Status.SUPERSEDED, Status.DONE)
        for row in sessions.handoffs(db, ws.view, branch, status.value)
    ]
    # A handoff that is done or replaced still ends the steps that were stated before it.
    stated: list[Steps] = [
        (state.valid_from, record.id, record.next if state.status is Status.CURRENT else None)
        for _seq, record, state in handoffs
        if record.next
    ]
    handoff = [entry for entry in lookup.to_entries(ws, handoffs[:1]) if entry.is_current]
    own = [e for e in lookup.by_ids(ws, [note_id(session)] if session else []) if e.is_current]
    if own and (at := sessions.progress(db, own[0].id).get("next_at")):
        stated.append((at, own[0].id, own[0].record.next))
    elif latest := sessions.latest_next(db, branch):
        stated.append(latest)
    found = own + handoff if own else _latest(ws, branch, handoff)
    found = _with_steps(found, max(stated, key=lambda steps: steps[0], default=None))
    if any(entry.record.kind is Kind.SESSION for entry in found):
        from core.capture.retired_values import without_echoes

        found = without_echoes(ws, found)
    return found


def said_in(ws: Workspace, session: str) -> list[Entry]:
    """The candidates and current records that stand for a session's lasting statements.

    They may date from an earlier session, in which the same was said. Oldest first.
    """
    said = lookup.by_ids(ws, reversed(sayings.ids_in_session(ws.db, session, _MOST_SAID)))
    ids = [id for entry in said for id in entry.state.successors or [entry.id]]
    return [e for e in lookup.by_ids(ws, ids) if e.status in (Status.PROPOSED, Status.CURRENT)]


def _latest(ws: Workspace, branch: str | None, handoff: list[Entry]) -> list[Entry]:
    """The last real work first, then a passing question that came after it."""
    work, passing = (
        lookup.by_ids(ws, filter(None, [sessions.latest_note(ws.db, branch, worked=worked)]))
        for worked in (True, False)
    )
    found = handoff
    for note in work + passing:
        if all(note.state.valid_from > entry.state.valid_from for entry in found):
            author = note.record.provenance.session
            leads = note in work and all(e.record.provenance.session != author for e in found)
            found = [note, *found] if leads else [*found, note]
    return found


def _with_steps(found: list[Entry], stated: Steps | None) -> list[Entry]:
    """Leave the steps on the entry that states them, or else carry them to the first."""
    _at, holder, steps = stated or (0, "", None)
    if found and all(entry.id != holder for entry in found):
        holder = found[0].id
    return [
        entry.replace(record=entry.record.replace(next=steps if entry.id == holder else None))
        for entry in found
    ]
