"""Taking a dismissed candidate out of the records that quote it, or putting it back."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable

from ..model.records import Action, Kind, Record, Status
from ..store import entries, rows, sayings, sessions
from ..store.commit import commit, new_event, replace_derived
from ..store.database import Database
from ..store.workspace import Workspace
from ..text import likeness, rules, sentences
from ..work.progress import NO_DETAILS, Progress

Rewording = Callable[[str, str, str], str]


_EMPTIED = "it held only a dismissed candidate"


def withdraw(ws: Workspace, candidate: Record) -> None:
    """An episode that said nothing else is forgotten; any other loses that sentence."""

    def cleaned(id: str, part: str, text: str) -> str:
        if (left := _without(text, candidate.text)) != text:
            whole, taken = _of_part(ws.db, id, part)
            if _without_all(ws, whole, taken) != text:
                whole, taken = text, []
            _put(ws.db, id, part, whole, {*taken, candidate.id})
        return left

    with ws.write() as db:
        for session in sayings.sessions_with_gist(db, likeness.key(candidate.text)):
            for _seq, record, _state in sessions.captured_in(db, ws.view, session):
                if record.kind is Kind.SESSION:
                    _reword_note(ws, record, cleaned)
                elif not (text := cleaned(record.id, "text", record.text)):
                    commit(ws, events=[new_event(ws, Action.FORGET, record.id, _EMPTIED)])
                elif text != record.text:
                    replace_derived(ws, record.replace(text=text))


def reinstate(ws: Workspace, candidate: str) -> None:
    """Undo `withdraw`. What a later turn has rewritten stays, as do other dismissals."""

    def mended(id: str, part: str, text: str) -> str:
        whole, taken = _of_part(ws.db, id, part)
        others = [each for each in taken if each != candidate]
        _put(ws.db, id, part, whole, others)
        is_as_left = candidate in taken and _without_all(ws, whole, taken) in (text, "")
        return _without_all(ws, whole, others) if is_as_left else text

    with ws.write() as db:
        for _seq, record, state in entries.by_ids(db, ws.view, _quoting(db, candidate)):
            if record.kind is Kind.SESSION:
                _reword_note(ws, record, mended)
            elif text := mended(record.id, "text", record.text):
                replace_derived(ws, record.replace(text=text))
                reasons = [event.reason for event in rows.events_on(db, [record.id])]
                if state.status is Status.FORGOTTEN and reasons[-1] == _EMPTIED:
                    commit(ws, events=[new_event(ws, Action.RESTORE, record.id)])


def _without(text: str, said: str) -> str:
    quoted = said.rstrip(".!").lower()

    def quotes(sentence: str) -> bool:
        """A rule that goes on from the same words is another rule."""
        rest = sentence.lower().partition(quoted)[2]
        is_another = bool(sentences.words(rest)) and rules.rule_in(sentence) is not None
        return (likeness.quotes(sentence, said) and not is_another) or likeness.same(said, sentence)

    # The errand that a rule rode on stays.
    text = re.sub(rf"(?:[,;]? (?:and|but|also)|[;,]| -) {re.escape(said)}(?! ?[a-z])", ".", text)
    # A candidate may be two sentences, of which neither alone quotes it.
    left = sentences.without(text, quotes)
    return left.replace(said, "").strip() if len(sentences.sentences(said)) > 1 else left


def _without_all(ws: Workspace, text: str, candidates: list[str]) -> str:
    for candidate in rows.revisions(ws.db, candidates).values():
        text = _without(text, candidate.text)
    return text


def _reword_note(ws: Workspace, note: Record, reworded: Rewording) -> None:
    """The progress is changed too, or the next turn would write the old words back."""
    old = Progress.from_json(sessions.progress(ws.db, note.id))
    quotes = {
        part: [episode, reworded(note.id, f"{part} {episode}", words)]
        for part, (episode, words) in old.quotes.items()
    }
    steps = None if old.next is None else reworded(note.id, f"next {old.next_at}", old.next)
    if (new := old.replace(quotes=quotes, next=steps)) != old:
        sessions.amend(ws.db, note.id, new.as_dict())
        replace_derived(ws, note.replace(text=new.note() or NO_DETAILS, next=new.next or None))


def _of_part(db: Database, id: str, part: str) -> tuple[str, list[str]]:
    """What the part said whole, and the candidates that have been taken out of it."""
    sql = "SELECT whole, candidate FROM dismissed_quotes WHERE id = ? AND part = ?"
    found = db.rows(sql, (id, part))
    return found[0][0] if found else "", [candidate for _whole, candidate in found]


def _put(db: Database, id: str, part: str, whole: str, candidates: Iterable[str]) -> None:
    db.run("DELETE FROM dismissed_quotes WHERE id = ? AND part = ?", (id, part))
    values = [(candidate, id, part, whole) for candidate in candidates]
    db.run_many("INSERT INTO dismissed_quotes VALUES (?, ?, ?, ?)", values)


def _quoting(db: Database, candidate: str) -> list[str]:
    return db.column("SELECT DISTINCT id FROM dismissed_quotes WHERE candidate = ?", [candidate])
