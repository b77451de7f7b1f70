"""A session's start that is answered ahead of time, and the entry that notes it once it is used."""

from __future__ import annotations

from ..model.times import SECOND
from ..model.value import Value
from ..share.scopes import cards, outer
from ..store import anchors, contexts, entries, failures, meta
from ..store.workspace import note_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..hosts.host import Payload
    from ..store.workspace import Workspace

#: Notes that only fill a cache, and so can be left out.
_CACHES = (note_name(anchors.update), note_name(meta.put))


class Start(Value):
    payload: Payload
    answer: str  #: as the host reads it
    entry: dict[str, Any]  #: for the journal
    holds_until: float | None  #: in seconds, when a memory that was dated ahead begins


def rehearsed(ws: Workspace, payload: Payload, answer: str, now: str) -> Start | None:
    """None if this start does more than give a digest, or gives one that is behind.

    In the entry, `now` stands for the time at which it is used.
    """
    notes = [note for note in ws.notes or () if note[0] not in _CACHES]
    if ws.warnings or [name for name, _ in notes] != [note_name(contexts.record)]:
        return None
    name, (context, _, cursor, _, given) = notes[0]
    entry = {"event": "started", "host": payload.host, "session": payload.session}
    details = {"root": ws.project.root, "source": payload.source, "wiring": payload.wiring}
    outcome = {
        "at": now,
        "text": answer,
        "notes": [(name, (context, now, cursor, None, given))],
        "logged": ws.unlogged,
    }
    dues = [entries.next_due(ws.db), *(cards.of(each).due for each in outer.around(ws))]
    due = min(filter(None, dues), default=None)
    return Start(payload, answer, entry | details | outcome, due and due / SECOND)


def apply(ws: Workspace, entry: dict[str, Any]) -> None:
    """Do what, beside its notes, the hook would have done had it made the answer itself."""
    from ..hosts.host import Payload
    from ..project import sessions
    from ..recall import given

    session, at = entry["session"], entry["at"]
    sessions.remember(ws.project, session)
    if entry["text"]:
        payload = Payload(entry["host"], session, source=entry["source"])
        given.add_answer(ws.project, "session-start", payload, entry["text"], at)
    for line in entry["logged"]:
        ws.log(**line | {"at": at})
    outcome = {"ok": True, "warm": False, "prepared": True}
    seconds = entry["ms"] / 1000
    failures.log_run(
        ws.project, "session-start", entry["host"], entry["wiring"], seconds, outcome, at
    )
