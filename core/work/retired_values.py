"""Keep a session note from repeating what has since been superseded, forgotten or dismissed.

A note quotes the conversation, which may have named the old value. This is applied as the note
is read, because the value can be retired at any later time.
"""

from __future__ import annotations

from ..model.records import Status
from ..model.value import Value
from ..store import entries, lookup, sayings
from ..store.workspace import Workspace
from ..text import sentences
from ..text.old_values import content_words
from .progress import VERBATIM, Line

MASK = "[since changed]"

_MOST_RETIRED = 50
#: Two versions that differ in no more words than this differ in a value.
_VALUE_WORDS = 3
_LEAVING = sentences.vocabulary("remove delete drop replace migrate retire uninstall old")


class Retired(Value):
    """A record that is no longer in force."""

    old: frozenset[str]  #: its words
    new: frozenset[str] | None  #: those of what replaced it, or None if it was withdrawn
    object: frozenset[str] = frozenset()  #: those of its object, if it is a fact


def without_retired(ws: Workspace, lines: list[Line], steps: str) -> tuple[list[Line], str]:
    """A note's lines and next steps, with retired values masked and retired statements left out."""
    spoken = [words or "" for label, words in lines if label not in VERBATIM]
    if not (retired := _retired(ws, [*spoken, steps])):
        return lines, steps
    cleaned: list[Line] = [
        (label, words if label in VERBATIM else _cleaned(words or "", retired))
        for label, words in lines
    ]
    return cleaned, _cleaned(steps, retired, ahead=True)


def repeats_retired(ws: Workspace, texts: list[str]) -> list[bool]:
    """For each text, whether it states what has since been superseded, forgotten or dismissed."""
    retired = _retired(ws, texts)
    return [
        any(_without(sentence, one) != sentence for sentence in each for one in retired)
        for each in map(sentences.sentences, texts)
    ]


def _retired(ws: Workspace, texts: list[str]) -> list[Retired]:
    """The recently retired records that a sentence of these texts might repeat."""
    spoken = [content_words(said) for text in texts for said in sentences.sentences(text)]
    found, replaced = {}, []
    for id, status, text, object in sayings.retired(ws.db, ws.view, _MOST_RETIRED):
        one = Retired(content_words(text), None, content_words(object or ""))
        if any(_may_repeat(said, one) for said in spoken):
            if status == Status.REJECTED and (later := sayings.replacing(ws.db, id)):
                one = one.replace(new=content_words(" ".join(later)))
            found[id] = one
            replaced += [id] if status == Status.SUPERSEDED else []
    states = lookup.states_at(ws, replaced, None, None) if replaced else {}
    for id in replaced:
        if heirs := entries.by_ids(ws.db, ws.view, lookup.heirs(id, states)):
            new = content_words(" ".join(record.text for _, record, _ in heirs))
            found[id] = found[id].replace(new=new)
    return list(found.values())


def _may_repeat(said: frozenset[str], retired: Retired) -> bool:
    shared = said & retired.old
    needed = min(3, len(retired.old) / 2, len(said) / 2)
    return len(shared) >= max(needed, 1) or any(_is_value(w, retired.object) for w in shared)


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
    said, old = content_words(sentence), retired.old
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
