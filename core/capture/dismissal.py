"""Take a dismissed candidate out of the episodes and session notes that quote it."""

from __future__ import annotations

from core.capture import gists, prose
from core.records import Action
from core.storage import sayings, sessions
from core.writing.commit import commit, replace_derived
from core.writing.events import new_event

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.records import Record
    from core.workspace import Workspace


def withdraw(ws: Workspace, candidate: Record) -> None:
    """An episode that said nothing else is forgotten; any other loses that sentence."""
    key = gists.key(candidate.text)
    quoted = candidate.text.rstrip(".!").lower()

    def quotes(sentence: str) -> bool:
        return quoted in sentence.lower() or gists.key(sentence) == key

    with ws.write() as db:
        for session in sayings.sessions_with_gist(db, key):
            for _seq, record, _state in sessions.captured_in(db, ws.view, session):
                text = prose.without(record.text, quotes)
                text = text.replace(candidate.text, "").strip()  # it may be several sentences
                if not text:
                    reason = "it held only a dismissed candidate"
                    commit(ws, events=[new_event(ws, Action.FORGET, record.id, reason)])
                elif text != record.text:
                    replace_derived(ws, record.replace(text=text))
