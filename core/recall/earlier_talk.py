"""The passage of an earlier session that a prompt clearly bears on, if nothing has outdated it."""

from __future__ import annotations

from ..store import entries, sayings
from ..text import sentences
from ..text.clarity import Phrases
from ..text.topics import telling, terms_of
from ..work.retired_values import repeats_retired

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence, Set

    from ..model.entries import Entry
    from ..store.workspace import Workspace

#: How a sentence shows a dead end or a cause, which the code will not show by itself.
_TELLING = Phrases(
    "tried|reverted|rolled back|backed out|gave up|abandoned|undid|didnt work|did not work"
    "|dead end|root cause|turned out|not possible|ruled out|decided against"
)
_WIDTH = 380
_READ = 6_000
#: Terms that name a topic, of which a passage must share this many with the prompt.
_SHARED = 2


def passage(ws: Workspace, typed: str, episodes: Sequence[Entry], held: Set[str]) -> list[Entry]:
    """`episodes` match the prompt about equally well, so the latest speaks for them all."""
    asked = telling(terms_of(typed))
    plain = typed.split()
    found = [
        entry.replace(record=entry.record.replace(text=text))
        for entry in episodes
        if entry.record.text.split() != plain
        and "prompt" not in entry.record.tags
        and (text := _telling(entry.record.text, asked))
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
        if sentence.endswith(("?", ":")) or not _TELLING.within(sentences.words(sentence)):
            continue
        start = at - 1 if at and shared[at - 1] - shared[at] else at
        if (count := len(shared[start] | shared[at])) > most:
            best, most = sentences.shortened(" ".join(said[start : at + 2]), _WIDTH), count
    return best


def _is_outdated(ws: Workspace, entry: Entry, episodes: Sequence[Entry]) -> bool:
    from ..text.likeness import replaces

    record = entry.record
    rare = sorted(telling(terms_of(record.text)))
    stated = entries.by_seqs(ws.db, ws.view, sayings.touching(ws.db, rare[:8], 8))
    later = [other for _, other, _ in stated] + [each.record for each in episodes]
    return repeats_retired(ws, [record.text])[0] or any(
        replaces(new, old)
        for other in later
        if other.valid_from > record.valid_from
        for new in sentences.sentences(other.text[:600])
        for old in sentences.sentences(record.text)
    )
