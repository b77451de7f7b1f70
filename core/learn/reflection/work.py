"""Where the work stands, as a reader tells it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from ...model.ids import SHORT_LENGTH
from ...model.records import Kind, Record, Status
from ...store import rows, sessions, turns
from ...store.commit import replace_derived
from ...store.private_words import Cleaner
from ...store.sessions import note_id
from ...store.turns import Role, Turn
from ...store.workspace import Workspace
from ...text.sentences import shortened
from ...work import finished_steps, open_work
from ...work.next_steps import LIMIT
from ...work.progress import NO_DETAILS, Progress

TASK = """\
In "work", say what is still open at the very end, for the next session. "task": what the user \
last asked for and did not get finished, in a few words that a stranger can follow. "next": its \
one next step, less any part that was done, or the question that awaits the user. Leave both \
empty if the work was delivered, dropped or is unclear: an offer, an idea, or a commit that \
nobody asked for is not open work. \
"closed": the ids of listed open work that this conversation finished or gave up."""
_TEXT = {"type": "string"}
FIELDS: dict[str, Any] = {"task": _TEXT, "next": _TEXT, "closed": {"type": "array", "items": _TEXT}}
EXAMPLE = '{"task": "", "next": "", "closed": []}'
_MOST_HANDOFFS = 3


def shown(ws: Workspace, talk: Sequence[Turn]) -> Iterator[dict[str, str]]:
    """What others had left open before these turns."""
    for record in _open_before(ws, talk):
        steps = {"next": record.next} if record.next else {}
        yield {"open work": shortened(record.text, LIMIT), **steps, "id": record.id[:SHORT_LENGTH]}


def take(ws: Workspace, talk: Sequence[Turn], given: object) -> None:
    """Call it inside a write, with the turns that were read."""
    if not isinstance(given, dict):
        return
    closed = ids if isinstance(ids := given.get("closed"), list) else []
    for record in _open_before(ws, talk) if closed else ():
        if record.id[:SHORT_LENGTH] not in closed:
            continue
        if record.kind is Kind.SESSION:
            _set_open(ws, record.id, "", "", "")
        else:
            finished_steps.close(ws, finished_steps.steps_in(record.next or ""), talk[-1].at)
    task, steps, session = given.get("task"), given.get("next"), talk[0].session
    if isinstance(task, str) and isinstance(steps, str) and _is_the_end(ws, talk[-1]):
        clean = Cleaner(ws.db, session).public
        task, steps = (" ".join(clean(text[:4_000]).split()) for text in (task, steps))
        episode = next((turn.episode for turn in reversed(talk) if turn.episode), "")
        _set_open(ws, note_id(session), episode, task, shortened(steps, LIMIT) if task else "")


def _open_before(ws: Workspace, talk: Sequence[Turn]) -> list[Record]:
    """On the session's own branch, which need not be the one that the reader runs on."""
    id = note_id(talk[0].session)
    if not (note := _note(ws, id)):
        return []
    branches, start = [note.provenance.branch], talk[0].at
    works = [work for work in open_work.latest(ws, branches) if work.note != id and work.at < start]
    handoffs = sessions.handoffs(ws.db, ws.view, branches, Status.CURRENT.value, _MOST_HANDOFFS)
    return [
        *(entry.record for entry in open_work.still_open(ws, works)),
        *(record for _, record, state in handoffs if record.next and state.valid_from < start),
    ]


def _is_the_end(ws: Workspace, last: Turn) -> bool:
    """An answer about an earlier stretch says nothing of where the session stands now."""
    talk = turns.of_session(ws.db, ws.view, last.session)
    later = talk[[turn.id for turn in talk].index(last.id) + 1 :]
    return all(turn.role not in (Role.USER, Role.AGENT, Role.EDITED) for turn in later)


def _set_open(ws: Workspace, id: str, episode: str, task: str, steps: str) -> None:
    """Write in a session's note what a reader found open, which may be nothing."""
    if not ((note := _note(ws, id)) and note.text):
        return
    progress = Progress.from_json(sessions.progress(ws.db, id)).without("open")
    progress = progress.quoting("open", episode, task) if task else progress
    # The steps date from the session, so that whatever was done after it can end them.
    progress = progress.replace(next=steps or None, next_by_reply=True, judged=True)
    progress = progress.replace(next_at=sessions.last_active(ws.db, id))
    sessions.amend(ws.db, id, progress.as_dict(), worked=progress.worked)
    replace_derived(ws, note.replace(text=progress.note() or NO_DETAILS, next=steps or None))


def _note(ws: Workspace, id: str) -> Record | None:
    return next(iter(rows.revisions(ws.db, [id]).values()), None)
