"""Where the work stands, as a reader tells it."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ...model.ids import SHORT_LENGTH
from ...model.records import Kind, Status
from ...store import rows, sessions
from ...store import turns as stored_turns
from ...store.commit import replace_derived
from ...store.private_words import Cleaner
from ...store.turns import Role
from ...text.sentences import shortened
from ...work import finished_steps, open_work
from ...work.last_state import note_id
from ...work.next_steps import LIMIT
from ...work.progress import NO_DETAILS, Progress

if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ...model.records import Record
    from ...store.turns import Turn
    from ...store.workspace import Workspace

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


def shown(ws: Workspace, turns: Sequence[Turn]) -> Iterator[dict[str, str]]:
    """What others had left open before these turns."""
    for record in _open_before(ws, turns):
        steps = {"next": record.next} if record.next else {}
        yield {"open work": shortened(record.text, LIMIT), **steps, "id": record.id[:SHORT_LENGTH]}


def take(ws: Workspace, turns: Sequence[Turn], given: object) -> None:
    """Call it inside a write, with the turns that were read."""
    if not isinstance(given, dict):
        return
    closed = ids if isinstance(ids := given.get("closed"), list) else []
    for record in _open_before(ws, turns) if closed else ():
        if record.id[:SHORT_LENGTH] not in closed:
            continue
        if record.kind is Kind.SESSION:
            _judge(ws, record.id, "", "", "")
        else:
            finished_steps.close(ws, record.next or "", turns[-1].at)
    task, steps, session = given.get("task"), given.get("next"), turns[0].session
    if isinstance(task, str) and isinstance(steps, str) and _is_the_end(ws, turns[-1]):
        clean = Cleaner(ws.db, session).public
        task, steps = (" ".join(clean(text[:4_000]).split()) for text in (task, steps))
        episode = next((turn.episode for turn in reversed(turns) if turn.episode), "")
        _judge(ws, note_id(session), episode, task, shortened(steps, LIMIT) if task else "")


def _open_before(ws: Workspace, turns: Sequence[Turn]) -> list[Record]:
    """On the session's own branch, which need not be the one that the reader runs on."""
    id = note_id(turns[0].session)
    if not (note := _note(ws, id)):
        return []
    branches, start = [note.provenance.branch], turns[0].at
    works = [work for work in open_work.latest(ws, branches) if work.note != id and work.at < start]
    handoffs = sessions.handoffs(ws.db, ws.view, branches, Status.CURRENT.value, _MOST_HANDOFFS)
    return [
        *(entry.record for entry in open_work.still_open(ws, works)),
        *(record for _, record, state in handoffs if record.next and state.valid_from < start),
    ]


def _is_the_end(ws: Workspace, last: Turn) -> bool:
    """An answer about an earlier stretch says nothing of where the session stands now."""
    talk = stored_turns.of_session(ws.db, ws.view, last.session)
    later = talk[[turn.id for turn in talk].index(last.id) + 1 :]
    return all(turn.role not in (Role.USER, Role.AGENT, Role.EDITED) for turn in later)


def _judge(ws: Workspace, id: str, episode: str, task: str, steps: str) -> None:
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
