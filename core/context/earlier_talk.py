"""The passage of an earlier session that a prompt clearly bears on, if nothing has outdated it."""

from __future__ import annotations

from core.capture.evidence import terms_of
from core.capture.retired_values import repeats_retired
from core.storage import entries, sayings
from core.text import sentences
from core.text.english import is_everyday

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence, Set

    from core.records.entries import Entry
    from core.workspace import Workspace

#: How a sentence shows that something was tried, given up or explained.
_TELLING = (
    "tried", "revert", "rolled back", "roll back", "backed out", "gave up", "abandon", "undid",
    "didn't work", "did not work", "doesn't work", "does not work", "won't work", "dead end",
    "because", "cause", "reason", "the issue", "the problem", "turned out", "turns out", "due to",
    "instead", "can't", "cannot", "not possible", "decided", "so i ", "so we ", "workaround",
    "porque", "parce que", "weil ", "因为", "原因", "به دلیل", "چون",
)  # fmt: skip
_WIDTH = 380
_READ = 6_000
#: Terms that name a topic, of which a passage must share this many with the prompt.
_SHARED = 2


def passage(ws: Workspace, typed: str, episodes: Sequence[Entry], held: Set[str]) -> list[Entry]:
    """`episodes` match the prompt about equally well, so the latest speaks for them all."""
    asked = {term for term in terms_of(typed) if not is_everyday(term)}
    plain = typed.split()
    found = [
        entry.replace(record=entry.record.replace(text=text))
        for entry in episodes
        if entry.record.text.split() != plain and (text := _telling(entry.record.text, asked))
    ]
    latest = max(found, key=lambda entry: entry.record.valid_from, default=None)
    if latest is None or latest.id in held or latest.record.provenance.session == ws.actor.session:
        return []
    return [] if _is_outdated(ws, latest, episodes) else [latest]


def _telling(text: str, asked: Set[str]) -> str:
    """The sentence that is most about the prompt and tells something, with its neighbours."""
    lines = (sentences.list_item(line) or line for line in sentences.unfenced_lines(text[:_READ]))
    said = [
        s
        for line in lines
        if line[:1] not in ">|"
        for s in sentences.sentences(line.replace("**", "").strip("# "))
    ]
    shared = [terms_of(sentence) & asked for sentence in said]
    best, most = "", _SHARED - 1
    for at, sentence in enumerate(said):
        if sentence.endswith(("?", ":")) or not any(map(sentence.lower().__contains__, _TELLING)):
            continue
        start = at - 1 if at and shared[at - 1] - shared[at] else at
        if (count := len(shared[start] | shared[at])) > most:
            best, most = sentences.shortened(" ".join(said[start : at + 2]), _WIDTH), count
    return best


def _is_outdated(ws: Workspace, entry: Entry, episodes: Sequence[Entry]) -> bool:
    from core.text.likeness.opposition import remainder

    record = entry.record
    rare = sorted(term for term in terms_of(record.text) if not is_everyday(term))
    stated = entries.by_seqs(ws.db, ws.view, sayings.touching(ws.db, rare[:8], 8))
    later = [other for _, other, _ in stated] + [each.record for each in episodes]
    return repeats_retired(ws, [record.text])[0] or any(
        remainder(old, new) != old
        for other in later
        if other.valid_from > record.valid_from
        for new in sentences.sentences(other.text[:600])
        for old in sentences.sentences(record.text)
    )
