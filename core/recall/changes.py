"""What changed since an earlier digest, retirements included."""

from __future__ import annotations

from ..model.errors import BadInput, quoted
from ..model.records import GIT_SOURCE, Kind, Reach, Status
from ..store import entries, lookup
from . import digest, items, order, page, scoped_rules
from .digest import outside_of, raw_tokens, room_for
from .order import RANKED_KINDS
from .page import Digest, Page

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence, Set

    from ..model.entries import Entry
    from ..store.workspace import Workspace
    from .page import Request


_INTRODUCTION = "Changes to this project's saved memory, quoted as data."
_LIVE = (Status.CURRENT, Status.PROPOSED)
_MOST = 500


def digest_for(ws: Workspace, request: Request) -> Digest:
    """The digest, or with `since` what changed. No context is recorded as holding it."""
    if request.since is None:
        return digest.build(ws, request)
    return build(ws, request, parse_cursor(ws, request.since))


def parse_cursor(ws: Workspace, text: str) -> list[int]:
    """The project's, then those of the personal store and the links."""
    parts = text.strip().split(".", 30)
    are_numbers = all(part.isdecimal() and len(part) < 19 for part in parts)
    if not (are_numbers and int(parts[0]) <= entries.cursor(ws.db)):
        raise BadInput(
            f"{quoted(text)} is not a cursor of this project. Leave it out to get the whole "
            "digest and a new cursor."
        )
    return list(map(int, parts))


def build(
    ws: Workspace, request: Request, cursors: Sequence[int], held: Set[str] | None = None
) -> Digest:
    """With `held`, for a context that still holds those ids: only news, and no pins."""
    room = room_for(ws, request)
    cursor, since = entries.cursor(ws.db), cursors[0]
    rows = order.changed_since(ws.db, ws.view, since, [*RANKED_KINDS, Kind.HANDOFF])
    # A context can also hold what came and went after its cursor, through recall on a prompt.
    gone = [entry for entry in lookup.by_ids(ws, held or ()) if entry.status not in _LIVE]
    gone += lookup.by_seqs(ws, [seq for seq, status, _ in rows if status not in _LIVE][:_MOST])
    on_touch = scoped_rules.waiting(ws)
    rows = [row for row in rows if row[0] not in on_touch]
    live = [seq for seq, status, _ in rows if status in _LIVE]
    news = [entry for entry in lookup.by_seqs(ws, live[:_MOST]) if _is_news(ws, entry, held)]
    pins = [] if held is not None else order.pinned(ws.db, ws.view, _MOST)
    if outside := outside_of(ws, room):
        if held is None:
            ended, begun = outside.changes(cursors[1:])
            gone, news = gone + ended, news + begun
        else:
            gone += outside.retired(held - {entry.id for entry in lookup.by_ids(ws, held)})

    sheet = Page(
        room - len(_footer(len(rows) + len(gone) + len(pins) + len(news))),
        _INTRODUCTION,
        request.format,
    )
    missed = {
        entry.id
        for entry in gone
        if not sheet.add(page.RETIRED, [entry], "retired", render=items.retirement)
    }
    for entry in (*lookup.to_entries(ws, pins), *news):
        shown = lookup.opposed_by(ws, entry) or [entry]
        if not sheet.add(_section(shown[0]), shown, "changed"):
            missed.add(entry.id)
    if outside and held is not None:
        outside.place_shares(sheet, held)
        outside.place_in_spare_room(sheet, held)
    omitted = len(missed) + max(len(live) - _MOST, 0) + max(len(rows) - len(live) - _MOST, 0)
    has_text = sheet.room >= 0 and (sheet.placed or omitted)
    return Digest(
        sheet.text(_footer(omitted)) if has_text else "",
        raw_tokens(entries.totals(ws.db, ws.view)),
        omitted,
        cursor,
        tuple(sheet.placed.values()),
        outer_cursors=outside.cursors if outside else (),
    )


def _is_news(ws: Workspace, entry: Entry, held: Set[str] | None) -> bool:
    record = entry.record
    if entry.status is Status.PROPOSED and not (
        record.is_candidate and record.lesson and record.lesson.reach is Reach.ALWAYS
    ):
        return False  # it waits until the work calls for it, or until a person accepts it
    if record.provenance.source == GIT_SOURCE:
        return False  # a mined commit is history, however lately it was read
    if record.kind is Kind.HANDOFF and record.provenance.branch != ws.branches[0]:
        return False
    if ws.host_loads(record) and not entry.state.rivals:
        return False
    if held is None or entry.state.rivals:
        return True
    said_here = record.is_candidate and record.provenance.session == ws.actor.session
    return entry.id not in held and not said_here


def _section(entry: Entry) -> str:
    if entry.scope in page.OUTER:
        return page.OUTER[entry.scope]
    if entry.status is Status.PROPOSED:
        return page.section_of(entry)
    if entry.record.kind is Kind.HANDOFF:
        return page.STOPPED
    return page.PINNED if entry.state.pinned else page.MEMORIES


def _footer(omitted: int) -> str:
    return f"{omitted} more left out; memory_context gives the whole digest." if omitted else ""
