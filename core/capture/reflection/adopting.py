"""Store grounded lessons as captured items, in place of the raw candidates that they cover."""

from __future__ import annotations

from contextlib import suppress
from typing import TYPE_CHECKING

from core.base.ids import SHORT_LENGTH, derived_id
from core.capture import candidates, wordings
from core.capture.evidence import terms_of
from core.capture.hearing import Hearing
from core.capture.reflection.grounding import Dropped, Lesson
from core.capture.statements import Statement
from core.commit import commit
from core.commit.tombstones import Tombstones
from core.errors import BadInput
from core.reading import lookup
from core.records import LASTING_KINDS, READING, Record, Status, plain
from core.storage import reflections, sayings

if TYPE_CHECKING:
    from core.records.entries import Entry
    from core.storage.sayings import Heard
    from core.workspace import Workspace

PURGED = "purged"
DISMISSED = "dismissed"
OUTDATED = "since changed"
KNOWN = "already known"

#: A clear rule, though below one that the person has had to repeat.
_SCORE = 1.0
_MOST_WITHDRAWN, _MOST_SAID = 2_000, 500
_COMPARED = 600
_READ_AS = "read by a model as "


class Adopting(Hearing):
    """A lesson in the person's words replaces, and is replaced, just as their statements are."""

    def __init__(self, ws: Workspace) -> None:
        super().__init__(ws, {}, Tombstones(ws.db))
        self._withdrawn = [
            (record, terms_of(record.text[:_COMPARED]))
            for _, record, _ in reflections.withdrawn(ws.db, ws.view, _MOST_WITHDRAWN)
        ]
        #: Ids of the captured items that gave way.
        self.replaced: list[str] = []

    def adopt(self, lesson: Lesson) -> str:
        """The id of its record, or Dropped. Nothing is written until `store`."""
        record = self._record(lesson)
        self._require_new(record, lesson)
        named = self._named(lesson)
        if lesson.is_said:
            self._as_statement(record, lesson, named)
        else:
            self._records[record.id] = record
        # What was only observed has no say over what the person said.
        for entry in named:
            may_go = entry.record.is_lesson or lesson.is_said
            if entry.status is Status.PROPOSED and entry.record.is_candidate and may_go:
                self._lapses[entry.id] = f"replaced by {record.id}"
        return record.id

    def store(self) -> None:
        with self._ws.write():
            commit(self._ws, self._records.values())
            super().store()
        self.replaced = [id for id in self._lapses if id not in self._records]

    def _record(self, lesson: Lesson) -> Record:
        source = lesson.turn.record
        id = derived_id("reading", wordings.key(lesson.text), source.id)
        provenance = source.provenance.replace(source=READING + lesson.quote)
        record = Record(id, lesson.kind, lesson.text, source.valid_from, self._ws.now(), provenance)
        return record.replace(proposed=True, ref=None if lesson.is_said else f"reading:{id}")

    def _require_new(self, record: Record, lesson: Lesson) -> None:
        ws, tombstones = self._ws, self._tombstones
        quotes_purged = any(tombstones.without(t) != t for t in (lesson.text, lesson.quote))
        if record.id in tombstones.ids or quotes_purged or self._quotes_purged(lesson.quote):
            raise Dropped(PURGED)
        for entry in lookup.by_ids(ws, self._withdrawn_like(lesson)):
            if candidates.was_dismissed(ws, entry):
                raise Dropped(DISMISSED)
            if self._has_changed(entry, lesson):
                raise Dropped(DISMISSED if entry.status is Status.FORGOTTEN else OUTDATED)
        # A raw candidate that says the same is replaced, so that the lesson's kind and mark count.
        known = (e for e in candidates.earlier(ws, lesson.text) if e.is_current or e.record.quote)
        if (
            any(entry.status in (Status.CURRENT, Status.PROPOSED) for entry in known)
            or wordings.key(lesson.text) in (wordings.key(r.text) for r in self._records.values())
            or lookup.by_ids(ws, [record.id])
        ):
            raise Dropped(KNOWN)

    def _withdrawn_like(self, lesson: Lesson) -> list[str]:
        """What is no longer in force and says the same, or rests on the same words."""
        terms = terms_of(lesson.text)
        return [
            record.id
            for record, held in self._withdrawn
            if _overlap(lesson.quote, record.quote or record.text)
            or (
                len(terms & held) * 2 >= len(held) > 0
                and wordings.is_reworded_as(wordings.gist(record.text[:_COMPARED]), lesson.text)
            )
        ]

    def _has_changed(self, entry: Entry, lesson: Lesson) -> bool:
        """It was withdrawn or replaced after these words, and did not merely lapse unrepeated."""
        reasons = [event.reason or "" for event in lookup.events(self._ws, [entry.id])]
        if entry.status is Status.REJECTED and reasons[-1].startswith((_READ_AS, "a hint")):
            return False
        heirs = lookup.by_ids(self._ws, sayings.ids_replacing(self._ws.db, entry.id))
        said = [heir.record.valid_from for heir in heirs]
        ended = max(said) if said else candidates.ended_at(self._ws, entry)
        return ended > lesson.turn.record.valid_from

    def _named(self, lesson: Lesson) -> list[Entry]:
        """The earlier memories that the model says it replaces. An invented id is passed over."""
        found = []
        for prefix in lesson.replaces:
            with suppress(BadInput):
                found += [lookup.one(self._ws, prefix)] if len(prefix) >= SHORT_LENGTH else []
        at = lesson.turn.record.valid_from
        return [e for e in found if e.record.kind in LASTING_KINDS and e.record.valid_from <= at]

    def _as_statement(self, record: Record, lesson: Lesson, named: list[Entry]) -> None:
        covered = self._covered(lesson)
        texts = [self._pool.text_of(heard) for heard in covered]
        for heard in covered:
            self._drop(heard, f"{_READ_AS}{record.id}")
        statement = _Reading(lesson.text, lesson.kind, frozenset())
        clashes, opposed = self._collisions(statement, record)
        # Only a person's accepting it makes these links retire a deliberate record.
        opposed += [e.record for e in named if e.is_current and e.record not in opposed]
        self._add(record.id, statement, record, clashes, opposed)
        if record.id in self._lapses:
            self._lapses[record.id] = "outdated by what was said or saved later"
        elif added := self._pool.get(record.id):
            added.score = max([added.score, *(each.score for each in covered)])
            self._pool.put(added)
        # So that saying the raw words again raises the lesson, and dismissing it covers them.
        for text in (lesson.text, *texts):
            self._sayings[wordings.key(text), record.provenance.session or ""] = (
                record.id,
                record.valid_from,
            )

    def _covered(self, lesson: Lesson) -> list[Heard]:
        """The raw statements that were quoted, unless they say more than the lesson does."""
        episode, pool = lesson.turn.record, self._pool
        session = episode.provenance.session or ""
        same = sayings.ids_with_gist(self._ws.db, wordings.key(lesson.text))
        pool.include([episode.id, *same, *sayings.ids_in_session(self._ws.db, session, _MOST_SAID)])
        near = (
            h for h in pool if h.id == episode.id or (h.is_candidate and h.id not in self._records)
        )
        quoted = [
            heard
            for heard in near
            if not pool.record_of(heard).quote
            and (heard.id in same or _overlap(lesson.quote, pool.text_of(heard)))
        ]
        about, said = terms_of(lesson.text), terms_of(lesson.quote)
        return [
            heard
            for heard in quoted
            if len(heard.terms - about - said) <= max(len(heard.terms) // 3, 1)
            and (len(quoted) == 1 or len(heard.terms & about) * 2 >= len(heard.terms))
        ]


class _Reading(Statement):
    """The model has judged that it lasts, so no cues are weighed."""

    @property
    def score(self) -> float:
        return _SCORE


def _overlap(quote: str, text: str) -> bool:
    """Whether one is a part of the other, and no slight one."""
    short, long = sorted((plain(each).strip(".!。 ") for each in (quote, text)), key=len)
    return short in long and (len(terms_of(short)) > 1 or len(short) * 2 >= len(long))
