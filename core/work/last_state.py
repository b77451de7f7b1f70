"""Where the work stopped: what a digest opens with."""

from __future__ import annotations

import os

from ..model.records import Kind, Status
from ..project.packages import overlap
from ..store import lookup, sayings, sessions, turns
from ..store.branches import apart
from ..store.sessions import note_id
from . import open_work
from .finished_steps import left_of
from .progress import Progress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..model.entries import Entry
    from ..model.records import Record
    from ..store.workspace import Workspace
    from .open_work import Work

_MOST_SAID, _INSTRUCTIONS_ROOM = 40, 1_200
#: Pieces of work that are shown side by side, and other branches that get a line.
_MOST_PARALLEL, _MOST_BRANCHES = 3, 3
_RECENT = 30


def where_work_stopped(ws: Workspace, *, session: str | None) -> list[Entry]:
    """The branch's handoffs, with the whole note of `session`, or else what others left open.

    A note no longer repeats what has since been superseded, forgotten or dismissed.
    """
    works = open_work.latest(ws, ws.branches, ws.project.package)
    works = [work for work in works if not _is_detached_elsewhere(ws, work)]
    if own := lookup.by_ids(ws, [note_id(session)]) if session else []:
        return _whole_note(ws, own[0]) + _handoffs(ws, ws.branches, works)
    return _on_branch(ws, ws.branches, works)


def open_elsewhere(ws: Workspace) -> list[Entry]:
    """For each other branch that was worked on lately, what is open there."""
    if not (checkout := ws.project.checkout):
        return []
    found: list[Entry] = []
    for branch in sessions.recent_branches(ws.db, _RECENT):
        if (
            len(found) < _MOST_BRANCHES
            and branch not in ws.branches
            and checkout.has_branch(branch)
        ):
            works = open_work.latest(ws, [branch], ws.project.package)
            there = [e for e in _on_branch(ws, [branch], works) if _is_unmerged(ws, e.record)]
            found += sorted(there, key=lambda entry: not entry.record.next)[:1]
    detached = open_work.latest(ws, [None], ws.project.package)
    found += open_work.still_open(ws, [w for w in detached if _is_detached_elsewhere(ws, w)])
    return found[:_MOST_BRANCHES]


def current_handoffs(ws: Workspace, branches: Sequence[str | None], place: str = "") -> list[Entry]:
    """The latest, and those that sessions working beside it left, in `place`. The latest first."""
    rows = sessions.handoffs(ws.db, ws.view, branches, Status.CURRENT.value, _RECENT)
    rows = [row for row in rows if overlap(row[1].about, place)]
    beside = [row for row in rows[1:] if (row[1].key or "").partition("/")[0] == "handoff"]
    return lookup.to_entries(ws, rows[:1] + beside)


def said_in(ws: Workspace, session: str) -> list[Entry]:
    """The session's rules, and word for word its other instructions. Oldest first.

    A rule may date from an earlier session, in which the same was said.
    """
    from ..text import rules

    said = lookup.by_ids(ws, reversed(sayings.ids_in_session(ws.db, session, _MOST_SAID)))
    ids = [id for e in said if not e.record.is_lesson for id in e.state.successors or [e.id]]
    found = [e for e in lookup.by_ids(ws, ids) if e.status in (Status.PROPOSED, Status.CURRENT)]
    prompts, room = turns.prompts_in(ws.db, ws.view, session, _MOST_SAID), _INSTRUCTIONS_ROOM
    # What was said in another repository made no rule here, but still holds for this session.
    away = sessions.said_away(ws.db, ws.view, session, _MOST_SAID)
    spoken: list[Entry] = []
    for entry in lookup.to_entries(ws, away):
        text = " … ".join(rules.instructions_in(entry.record.text))
        if text and (room := room - len(text)) >= 0:
            spoken.append(entry.replace(record=entry.record.replace(text=text)))
    for turn in reversed(prompts):
        # A rule that is not in force has been taken back.
        own = [each for each in rules.instructions_in(turn.text) if not rules.rule_in(each)]
        if own and (room := room - len(text := " … ".join(own))) >= 0:
            episodes = lookup.by_ids(ws, [turn.episode or ""])
            spoken += [e.replace(record=e.record.replace(text=text)) for e in episodes]
    return found + spoken[::-1]


def _is_unmerged(ws: Workspace, record: Record) -> bool:
    """`still_open` has checked a note already. A handoff on no branch belongs to every branch."""
    who = record.provenance
    trunks = ws.project.checkout.trunks() if ws.project.checkout else ()
    is_checked = record.kind is Kind.SESSION or who.branch in trunks or not who.commit
    return bool(who.branch and (is_checked or record.shared or apart(ws, [record])))


def _is_detached_elsewhere(ws: Workspace, work: Work) -> bool:
    root = work.progress.root
    return not work.branch and root not in (None, ws.project.root) and os.path.isdir(root or "")


def _whole_note(ws: Workspace, note: Entry) -> list[Entry]:
    if not note.is_current:
        return []
    progress = Progress.from_json(sessions.progress(ws.db, note.id))
    steps = left_of(ws, note.record.next, progress.next_at or 0)
    return open_work.as_shown(ws, note, progress.lines(), steps)


def _on_branch(ws: Workspace, branches: Sequence[str | None], works: list[Work]) -> list[Entry]:
    """A handoff, even a finished one, stands in for its own session and for those before it."""
    handoffs = _handoffs(ws, branches, works)
    ended = sessions.handoffs(ws.db, ws.view, branches, Status.DONE.value)
    states = [*(entry.state for entry in handoffs), *(state for _, _, state in ended)]
    last = max((state.valid_from for state in states), default=0)
    authors = {note_id(entry.record.provenance.session) for entry in handoffs}
    later = [
        work
        for work in works
        if (_stated_at(work) or (0 if work.note in authors else work.at)) > last
        or (work.progress.package and work.note not in authors)
    ]
    return [*open_work.still_open(ws, later), *handoffs]


def _handoffs(ws: Workspace, branches: Sequence[str | None], works: list[Work]) -> list[Entry]:
    """Steps that a session has stated since take the place of a lone handoff's."""
    current = current_handoffs(ws, branches, ws.project.package)[:_MOST_PARALLEL]
    works = [w for w in works if current and overlap(w.progress.package, current[0].record.about)]
    if len(current) == 1 and max(map(_stated_at, works), default=0) > current[0].state.valid_from:
        current = [current[0].replace(record=current[0].record.replace(next=None))]
    shown = [_with_steps_left(ws, entry) for entry in current]
    return shown[:1] + [
        e
        for e, was in zip(shown[1:], current[1:], strict=True)
        if e.record.next or not was.record.next
    ]


def _stated_at(work: Work) -> int:
    return 0 if work.progress.next is None else work.progress.next_at or 0


def _with_steps_left(ws: Workspace, handoff: Entry) -> Entry:
    steps = left_of(ws, handoff.record.next, handoff.state.valid_from)
    return handoff.replace(record=handoff.record.replace(next=steps))
