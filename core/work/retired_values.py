"""Keep a session note from repeating what has since been superseded, forgotten or dismissed.

A note quotes the conversation, which may have named the old value. This is applied as the note
is read, because the value can be retired at any later time.
"""

from __future__ import annotations

from functools import lru_cache

from ..model.records import Kind, Status
from ..model.value import Value
from ..store import entries, lookup, sayings
from ..text import sentences
from ..text.english import STOP_WORDS
from .progress import FILES, NO_DETAILS, UNCOMMITTED

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..model.entries import Entry
    from ..store.workspace import Workspace

MASK = "[since changed]"

_MOST_RETIRED = 50
_COMPARED = 600
#: Two versions that differ in no more words than this differ in a value.
_VALUE_WORDS = 3
_EMPTY = STOP_WORDS | sentences.vocabulary("now always never please use uses using used decided")
_LEAVING = sentences.vocabulary("remove delete drop replace migrate retire uninstall old")


class Retired(Value):
    old: frozenset[str]  #: its words
    new: frozenset[str] | None  #: those of what replaced it, or None if it was withdrawn
    object: frozenset[str] = frozenset()


def without_echoes(ws: Workspace, found: list[Entry]) -> list[Entry]:
    """The entries with their notes cleaned. A note with nothing left is dropped."""
    notes = [entry.record for entry in found if entry.record.kind is Kind.SESSION]
    lines = [line.partition(": ")[2] for note in notes for line in note.text.split("\n")]
    lines += [note.next or "" for note in notes]
    retired = _retired(ws, [_words(said) for line in lines for said in sentences.sentences(line)])
    kept = []
    for entry in found:
        record = entry.record
        if retired and record.kind is Kind.SESSION:
            steps = _cleaned(record.next or "", retired, ahead=True) or None
            text = _note(record.text, retired) or (NO_DETAILS if steps else "")
            record = record.replace(text=text, next=steps)
        kept += [entry.replace(record=record)] if record.text else []
    return kept


def repeats_retired(ws: Workspace, texts: list[str]) -> list[bool]:
    """For each text, whether it states what has since been superseded, forgotten or dismissed."""
    said = [sentences.sentences(text) for text in texts]
    retired = _retired(ws, [_words(sentence) for each in said for sentence in each])
    return [
        any(_without(sentence, one) != sentence for sentence in each for one in retired)
        for each in said
    ]


def states_old_value(text: str, old: str, new: str) -> bool:
    """Whether `text` is on the subject of two versions, and has only what the old one said."""
    said, before, after = _words(text), _words(old[:_COMPARED]), _words(new[:_COMPARED])
    if said & (after - before) or not said & (before - after):
        return False
    return len(said & before) >= max(2, min(len(said), len(before)) * 2 / 3)


def _retired(ws: Workspace, sentences: list[frozenset[str]]) -> list[Retired]:
    """The recently retired records that any of these sentences might repeat."""
    found, replaced = {}, []
    for id, status, text, object in sayings.retired(ws.db, ws.view, _MOST_RETIRED):
        one = Retired(_words(text), None, _words(object or ""))
        if any(_may_repeat(said, one) for said in sentences):
            if status == Status.REJECTED and (later := sayings.replacing(ws.db, id)):
                one = one.replace(new=_words(" ".join(later)))
            found[id] = one
            replaced += [id] if status == Status.SUPERSEDED else []
    states = lookup.states_at(ws, replaced, None, None) if replaced else {}
    for id in replaced:
        if heirs := entries.by_ids(ws.db, ws.view, lookup.heirs(id, states)):
            new = _words(" ".join(record.text for _, record, _ in heirs))
            found[id] = found[id].replace(new=new)
    return list(found.values())


def _may_repeat(said: frozenset[str], retired: Retired) -> bool:
    shared = said & retired.old
    needed = min(3, len(retired.old) / 2, len(said) / 2)
    return len(shared) >= max(needed, 1) or any(_is_value(w, retired.object) for w in shared)


def _note(text: str, retired: list[Retired]) -> str:
    lines = []
    for line in text.split("\n"):
        label, _, words = line.partition(": ")
        if words := words if label in (FILES, UNCOMMITTED) else _cleaned(words, retired):
            lines.append(f"{label}: {words}")
    return "\n".join(lines)


def _cleaned(text: str, retired: list[Retired], *, ahead: bool = False) -> str:
    kept = []
    for sentence in sentences.sentences(text):
        # A step such as "remove the old client" has to name what was retired.
        leaving = ahead and not _LEAVING.isdisjoint(sentences.words(sentence))
        for one in retired:
            sentence = sentence if leaving and one.new else _without(sentence, one)
        kept.append(sentence)
    return " ".join(filter(None, kept))


def _without(sentence: str, retired: Retired) -> str:
    """The sentence with the old value masked, or nothing if it restates the old record."""
    said, old = _words(sentence), retired.old
    shared = said & old
    if retired.new is None:
        quoted = len(shared) >= 0.75 * len(old) or (len(said) > 2 and said <= old)
        return "" if shared and quoted else sentence
    gone = old - retired.new
    topic = shared - gone
    # One word in common is chance, unless the record or the sentence has few others.
    on_topic = topic and (len(topic) >= min(2, len(old - gone)) or len(shared) * 2 >= len(said))
    restated = len(shared) >= max(2, min(len(said), len(old)) / 2) and shared & gone
    if restated and len(gone) > _VALUE_WORDS and not said & (retired.new - old):
        return ""
    values = {
        word
        for word in said & gone
        if _is_value(word, retired.object) or (on_topic and len(gone) <= _VALUE_WORDS)
    }
    return " ".join(_masked(word, values) for word in sentence.split(" ")) if values else sentence


def _masked(word: str, values: set[str]) -> str:
    if sentences.bare_word(word) not in values:
        return word
    return MASK + word[len(word.rstrip(".,;:!?")) :]


def _is_value(word: str, object: frozenset[str]) -> bool:
    return word in object or (len(word) > 1 and any(map(str.isdigit, word)))


@lru_cache(maxsize=256)
def _words(text: str) -> frozenset[str]:
    return frozenset(sentences.words(text)) - _EMPTY
