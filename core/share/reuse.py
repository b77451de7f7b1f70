"""Telling an edit of a hand-written file from a new use of the path that gives it its id.

What was purged or withdrawn was the text. So its event carries marks of that text, and a file
at the same path that is not like it is a new memory.

A mark stands for one sentence. It reads "like:salt:digest:digest...", with a digest of the
sentence's telling words and of those less any one, so a changed word still leaves a match.
Marks travel among an event's "hashes", where every reader passes over a shape it does not know.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

from ..model import ids
from ..model.records import Action, Event, Record
from ..store import rows
from ..store.database import Database
from ..store.hashes import Hashes, sentences, words_of
from ..store.shared import Reading
from ..store.tombstones import Tombstones
from ..store.workspace import Workspace
from . import parsing
from .folder import Listing
from .rendering import slug
from .selection import Selection

_MARK = "like"
_MOST_SENTENCES, _MOST_WORDS = 6, 8
#: Fewer words than this are in too many other texts.
_FEWEST_WORDS = 3
_SHORT_WORD = 3

WITHDRAWALS = (Action.FORGET, Action.DONE, Action.REJECT)
#: How alike a file must stay for a withdrawal to hold. For a purge, any likeness is enough.
_STILL_WITHDRAWN = 0.5


def marks_of(text: str) -> list[str]:
    salt = ids.new_id()[: ids.SHORT_LENGTH]
    marks = []
    for words in _sentences(text)[:_MOST_SENTENCES]:
        kept = _telling(words) if len(_telling(words)) > _FEWEST_WORDS else words
        digests = (_digest(salt, some) for some in _less(kept[:_MOST_WORDS], 1))
        marks.append(":".join((_MARK, salt, *digests)))
    return marks


def _marks_among(hashes: Iterable[object]) -> list[str]:
    return [hash for hash in map(str, hashes) if hash.startswith(f"{_MARK}:")]


def likeness(text: str, marks: Iterable[str]) -> float:
    """From 0, when no sentence of `text` is like a marked one, to 1."""
    said = _sentences(text)
    forms = {
        some
        for words in said
        for some in (*_less(words[:_MOST_WORDS], 1), *_less(_telling(words)[:_MOST_WORDS], 2))
    }
    parts = [mark.split(":")[1:] for mark in marks]
    found = {salt: {_digest(salt, some) for some in forms} for salt in {part[0] for part in parts}}
    matched = sum(not found[salt].isdisjoint(digests) for salt, *digests in parts)
    return matched / max(len(parts), min(len(said), _MOST_SENTENCES))


def _sentences(text: str) -> list[list[str]]:
    """The distinct words of each, with those likeliest to be a secret first."""
    found = [words for part in sentences(text) if len(words := {*words_of(part)}) > _FEWEST_WORDS]
    return [
        sorted(words, key=lambda word: (word.isalpha(), -len(word), word))
        for words in found or [{*words_of(text)}]
    ]


def _telling(words: list[str]) -> list[str]:
    return [word for word in words if len(word) > _SHORT_WORD or not word.isalpha()]


def _less(words: list[str], most: int) -> Iterator[tuple[str, ...]]:
    """The words, and what is left without some. A number or a code is never left out."""
    yield tuple(words)
    spare = [word for word in words if word.isalpha()]
    for count in range(1, min(most, len(words) - _FEWEST_WORDS) + 1):
        for dropped in combinations(spare, count):
            yield tuple(word for word in words if word not in dropped)


def _digest(salt: str, words: tuple[str, ...]) -> str:
    return ids.derived_id(salt, *words)[: ids.SHORT_LENGTH]


def ids_from_paths(ws: Workspace) -> set[str]:
    """Every id that a file of this checkout may have taken from its path."""
    purged = Tombstones(ws.db).ids
    return {id for path in Listing(ws.project).files for id in _ids_at(path, purged)}


def marked(event: Event, texts: Sequence[str]) -> Event:
    marks = [mark for text in dict.fromkeys(texts) if text for mark in marks_of(text)]
    return event.replace(data={"hashes": [*_hashes(event), *marks]})


def past_purges(db: Database, path: str, record: Record, purged: Collection[str]) -> Record:
    """The record of a file, with a new id unless it is like the text purged under its name."""
    if record.id not in purged or record.id != parsing.id_of_path(path):
        return record
    for id in _ids_at(path, purged):
        purges = [event for event in rows.events_on(db, [id]) if event.action is Action.PURGE]
        marks = _marks_among(hash for event in purges for hash in _hashes(event))
        quotes = Hashes(purges).without(record.text) != record.text
        if quotes or (marks and likeness(record.text, marks)):
            break
    return record.replace(id=id)


def without_outgrown(db: Database, chosen: Selection, readings: Mapping[str, Reading]) -> Selection:
    """Less the withdrawals of a text that its file no longer holds. `readings` are by path."""
    paths = {reading.event or reading.id: path for path, reading in readings.items()}
    outgrown = set()
    for event in rows.events_on(db, set(chosen.events.values())):
        if event.action not in WITHDRAWALS or event.id not in chosen.events:
            continue
        marks = _marks_among(_hashes(event))
        if not marks and event.target != parsing.id_of_path(paths.get(event.target, "")):
            continue
        for record in rows.revisions(db, [event.target]).values():
            if record.text and record.revision == chosen.records[record.id].revision:
                alike = (
                    likeness(record.text, marks) if marks else _named_for(paths[event.id], record)
                )
                if alike < _STILL_WITHDRAWN:
                    outgrown.add(event.id)
    events = {event: id for event, id in chosen.events.items() if event not in outgrown}
    return replace(chosen, events=events)


def _named_for(path: str, record: Record) -> float:
    """An earlier release left no marks, but named an event's file after the text's first words."""
    name = re.search(r"/[a-z]+-((?:[a-z0-9]+-){4,})[a-z2-7]{8}\.md$", path)
    if not name:
        return 1
    then = set(name[1].rstrip("-").split("-"))
    now = f"{slug(record)}-{slug(record.replace(title=None))}".split("-")
    return len(then.intersection(now)) / len(then)


def _ids_at(path: str, purged: Collection[str]) -> Iterator[str]:
    """Those of the files purged at this path, then the next file's. Every clone counts alike."""
    yield (id := parsing.id_of_path(path))
    while id in purged:
        yield (id := ids.derived_id("shared file after", id))


def _hashes(event: Event) -> Sequence[object]:
    hashes: Sequence[object] = (event.data or {}).get("hashes", ())
    return hashes
