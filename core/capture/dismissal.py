"""Take a dismissed candidate out of the episodes and session notes that quote it."""

from __future__ import annotations

from core.capture import wordings
from core.capture.progress import NO_DETAILS, Progress
from core.commit import commit, new_event, replace_derived
from core.records import Action, Kind
from core.storage import sayings, sessions
from core.text import sentences

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from core.records import Record
    from core.workspace import Workspace


def withdraw(ws: Workspace, candidate: Record) -> None:
    """An episode that said nothing else is forgotten; any other loses that sentence."""
    key = wordings.key(candidate.text)
    quoted = candidate.text.rstrip(".!").lower()

    def quotes(sentence: str) -> bool:
        return quoted in sentence.lower() or wordings.key(sentence) == key

    def cleaned(text: str) -> str:
        # A candidate may be two sentences, of which neither alone quotes it.
        return sentences.without(text, quotes).replace(candidate.text, "").strip()

    with ws.write() as db:
        for session in sayings.sessions_with_gist(db, key):
            for _seq, record, _state in sessions.captured_in(db, ws.view, session):
                if record.kind is Kind.SESSION:
                    _clean_note(ws, record, cleaned)
                elif not (text := cleaned(record.text)):
                    reason = "it held only a dismissed candidate"
                    commit(ws, events=[new_event(ws, Action.FORGET, record.id, reason)])
                elif text != record.text:
                    replace_derived(ws, record.replace(text=text))


def _clean_note(ws: Workspace, note: Record, cleaned: Callable[[str], str]) -> None:
    """The progress is cleaned too, or the next turn would write the words back."""
    old = Progress.from_json(sessions.progress(ws.db, note.id))
    quotes = {part: [episode, cleaned(words)] for part, (episode, words) in old.quotes.items()}
    new = old.replace(quotes=quotes, next=old.next and cleaned(old.next))
    if new != old:
        sessions.amend(ws.db, note.id, new.as_dict())
        replace_derived(ws, note.replace(text=new.note() or NO_DETAILS, next=new.next or None))
