"""A large store for the dashboard's benchmark, in which every part grows with the whole."""

from __future__ import annotations

import random
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from core.api import Memory
from core.guards import refusals
from core.hosts.host import Payload
from core.model import ids, times
from core.model.drafts import Draft, guards_from
from core.model.records import (
    LASTING_KINDS,
    Actor,
    Anchor,
    Kind,
    Lesson,
    Origin,
    Provenance,
    Reach,
    Record,
    Triple,
)
from core.notes.anchoring import for_draft
from core.recall import openings
from core.store.commit import commit

#: Records in each round, which stands for one session's work.
ROUND = 100
_FILES = 200
_BATCH = 50
_YEAR = 365 * times.DAY
_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
#: Word frequencies follow Zipf's law, so `WORDS[0]` is in most records.
WORDS = [a + b + c for a in _SYLLABLES for b in _SYLLABLES[::5] for c in _SYLLABLES[::7]]
_WEIGHTS = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def fill(root: Path, home: Path, size: int) -> None:
    root.mkdir(parents=True)
    for number in range(_FILES):
        (root / f"part{number}.py").write_text(f"LIMIT = {number}\n", encoding="utf-8")
    rounds, start = size // ROUND, times.now() - _YEAR
    with Memory(str(root), str(home)) as memory:
        cited = [Draft("x", anchors=(f"part{number}.py",)) for number in range(_FILES)]
        anchors = [for_draft(memory.ws, draft)[0] for draft in cited]
        for first in range(0, rounds, _BATCH):
            numbers = range(first, min(first + _BATCH, rounds))
            played = (_Round(n, start + n * _YEAR // rounds, anchors[n % _FILES]) for n in numbers)
            commit(memory.ws, [record for each in played for record in each.records()])
        for number in range(10):
            word = WORDS[-number - 1]
            guards = guards_from([f"{word} *"], enforce=False)
            memory.write(Draft(f"Standing rule {word}.", Kind.CONSTRAINT, pin=True, guards=guards))
            for seconds in (5, 30):
                memory.write(Draft(f"The {WORDS[-number - 20]} timeout is {seconds} seconds."))
    for number in range(0, _FILES, 10):
        (root / f"part{number}.py").write_text("LIMIT = None\n", encoding="utf-8")
    for number in range(rounds - 20, rounds):
        with Memory(str(root), str(home), Actor(Origin.HOOK, "claude", f"s{number}")) as memory:
            openings.session_start(memory.ws, "startup", 9_000)
            refusals.rule_on(memory.ws, Payload("claude", command=f"{WORDS[-number % 10 - 1]} now"))


class _Round:
    """41 episodes, a session note, 2 rules, a lesson, 30 notes and 8 slots of 3 versions.

    The last is a proposal, except in one round of ten, where it disputes a slot.
    """

    def __init__(self, number: int, at: int, anchors: tuple[Anchor, ...]) -> None:
        self._number, self._at, self._anchors = number, at, anchors
        self._chance = random.Random(number)
        self._made = 0

    def records(self) -> Iterator[Record]:
        yield from (self._record(Kind.EPISODE, 60) for _ in range(41))
        yield self._record(Kind.SESSION, 80)
        for ref in (None, None, f"error {self._number}"):
            learned = self._record(Kind.GOTCHA, 12)
            by_hook = learned.provenance.replace(origin=Origin.HOOK)
            lesson = Lesson(Reach.TOPIC, words=tuple(learned.text.split()[:3]))
            yield learned.replace(proposed=True, provenance=by_hook, ref=ref, lesson=lesson)
        for _ in range(29):
            note = self._record(self._chance.choice(sorted(LASTING_KINDS)), 25)
            yield note.replace(tags=(self._chance.choice(WORDS[:40]),))
        yield self._record(Kind.GOTCHA, 25).replace(anchors=self._anchors)
        for slot in range(8):
            versions = self._versions(f"part {self._number}-{slot}", is_fact=slot % 2 == 0)
            yield from versions
        if self._number % 10:
            yield self._record(Kind.PREFERENCE, 12).replace(proposed=True)
        else:
            yield self._record(Kind.DECISION, 25).replace(
                key=versions[-1].key, saw=versions[-1].saw
            )

    def _versions(self, name: str, *, is_fact: bool) -> list[Record]:
        versions: list[Record] = []
        for _ in range(3):
            record = self._record(Kind.FACT, 2) if is_fact else self._record(Kind.DECISION, 25)
            if is_fact:
                triple = Triple(name, "runs on", record.text)
                record = record.replace(triple=triple, text=f"{name} runs on {record.text}")
            saw = tuple(earlier.id for earlier in versions[-1:])
            versions.append(record.replace(key=None if is_fact else name, saw=saw))
        return versions

    def _record(self, kind: Kind, words: int) -> Record:
        self._made += 1
        at = self._at + self._made * times.SECOND
        return Record(
            ids.derived_id(str(self._number), str(self._made)),
            kind,
            " ".join(self._chance.choices(WORDS, cum_weights=_WEIGHTS, k=words)),
            at,
            at,
            Provenance(Origin.AGENT, "dev-a", "claude", f"s{self._number}", "main"),
            importance=self._chance.randint(1, 5),
        )
