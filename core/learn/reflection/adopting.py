"""Bring the memory into line with a reader's answer: add, repeat, rewrite and retire lessons.

What was only observed has no say over what the person said, and nothing here ends a deliberate
record: a lesson that contradicts one stands beside it until a person decides.
"""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress

from ...lessons import candidates, changes_of_mind
from ...lessons.due import OVERTURNED, Lessons
from ...lessons.reach import with_chosen_reach
from ...model.entries import Entry
from ...model.errors import BadInput
from ...model.ids import SHORT_LENGTH, derived_id
from ...model.records import LASTING_KINDS, READING, Origin, Provenance, Reach, Record, Status
from ...store import lessons, lookup, rows, sayings
from ...store.commit import commit
from ...store.private_words import Cleaner
from ...store.sessions import note_id
from ...store.workspace import Workspace
from ...text import likeness
from ...text.topics import terms_of
from .. import objections
from . import outcomes
from .grounding import NOT_THE_USERS, Dropped, Evidence, Grounded, signature_in

PURGED = "purged"
DISMISSED = "dismissed"
OUTDATED = "since changed"
KNOWN = "already known"
UNKNOWN = "no such lesson"

_MOST_WITHDRAWN, _COMPARED = 2_000, 600
_CUES, _MOST_CUES = ("words", "paths", "commands"), 12
_LIVE = (Status.CURRENT, Status.PROPOSED)
_READ = "read by a model"


class Adopting:
    """Use it inside one write. Each method raises Dropped for what it does not take."""

    def __init__(self, ws: Workspace, session: str) -> None:
        self._ws, self._session, self._clean = ws, session, Cleaner(ws.db, session)
        self._withdrawn = [
            (record, terms_of(record.text[:_COMPARED]))
            for _, record, _ in outcomes.withdrawn(ws.db, ws.view, _MOST_WITHDRAWN)
        ]
        self.added: list[str] = []
        self.replaced: list[str] = []  #: ids of the captured items that gave way
        self._confirmed: set[str] = set()

    def add(self, given: Grounded) -> None:
        ws, record, found = self._ws, self._record(given), given.evidence
        self._require_wanted(record, found)
        named = self._named(given.replaces)
        same = [e for e in candidates.earlier(ws, record.text) if e.status in _LIVE]
        same = [entry for entry in same if entry.record.about in ("", record.about)]
        if twin := next((e for e in same if not _is_improved_by(e, record)), None):
            self._needed(twin.id, found, record.text)
            self._end([e.record for e in named if e.id != twin.id and _may_end(e, found)], twin.id)
            self._guard(twin.id, given.guard, found)
            raise Dropped(KNOWN)
        ending = [e.record for e in (*named, *same) if _may_end(e, found)]
        ending += self._on_its_error(given)
        opposed = []
        if found.is_said:
            earlier = [wish for wish in changes_of_mind.wishes(ws) if wish.id not in self.added]
            unread = (wish for wish in earlier if not (given.replaces and wish.quote))
            ending += changes_of_mind.clashing(unread, record.text, record.valid_from)
            opposed = [e.record for e in named if e.is_current]
            opposed += changes_of_mind.contradicted(ws, record.text)
        ending, opposed = (
            [r for r in each if not record.holds_beside(r)] for each in (ending, opposed)
        )
        # A guess from this session is only another wording of what the reader has just seen.
        later = (other for other in (*ending, *opposed) if other.valid_from > record.valid_from)
        if any(other.provenance.session != self._session for other in later):
            raise Dropped(OUTDATED)
        ending += (guess for guess in self._guesses() if _overlap(found.quote, guess.text))
        ended = tuple(dict.fromkeys(other.id for other in (*ending, *opposed)))
        if not commit(ws, [_inheriting(record, ending).replace(supersedes=ended)]).added:
            raise Dropped(KNOWN)
        self.added.append(record.id)
        self._end(ending, record.id)
        self._needed(record.id, found, record.text)
        self._guard(record.id, given.guard, found)

    def repeat(self, prefix: object, found: Evidence, guard: object) -> None:
        entry = self._lesson_named(prefix, found)
        self._needed(entry.id, found, entry.record.text)
        self._guard(entry.id, guard, found)

    def retire(self, prefix: object, found: Evidence) -> None:
        entry = self._lesson_named(prefix, found)
        if not _may_end(entry, found) or entry.record.valid_from > found.turn.at:
            raise Dropped(OUTDATED)
        changes_of_mind.retire(self._ws, [entry.record], f"{OVERTURNED}: {found.quote}")
        self.replaced.append(entry.id)

    def drop_guesses(self, start: int, until: int) -> None:
        """The reader has seen what they were taken from."""
        seen = (guess for guess in self._guesses() if start <= guess.valid_from <= until)
        guesses = [guess for guess in seen if not (guess.lesson and guess.lesson.chosen)]
        changes_of_mind.retire(self._ws, guesses, _READ)
        sayings.drop_unproven(self._ws.db, self._session, until)
        self.replaced += (guess.id for guess in guesses)

    def _guesses(self) -> list[Record]:
        found = lessons.guesses_in(self._ws.db, self._ws.view, self._session)
        return [record for _, record, _ in found if record.id not in self._confirmed]

    def _record(self, given: Grounded) -> Record:
        turn, clean = given.evidence.turn, self._clean.public
        # A command has no episode, so the session's note says where it ran.
        sources = [turn.episode or "", note_id(turn.session)]
        stored = {r.id: r.provenance for r in rows.revisions(self._ws.db, sources).values()}
        who = next(filter(None, map(stored.get, sources)), Provenance(Origin.HOOK, host=turn.host))
        who = who.replace(session=turn.session, source=READING + given.evidence.quote)
        id = derived_id("reading", likeness.key(given.text), turn.id)
        ref = None if given.evidence.is_said else given.signature or f"reading:{id}"
        record = Record(id, given.kind, clean(given.text), turn.at, self._ws.now(), who)
        cues = {
            name: tuple(cue for cue in getattr(given.lesson, name) if self._clean(cue) == cue)
            for name in _CUES
        }
        return record.replace(proposed=True, ref=ref, lesson=given.lesson.replace(**cues))

    def _needed(self, id: str, found: Evidence, text: str) -> None:
        """The quote or the error is noted too, so that meeting it again finds the lesson."""
        self._confirmed.add(id)
        shown = likeness.key(found.quote) if found.is_said else signature_in(found)
        keys = {likeness.key(text), *filter(None, [shown])}
        sayings.add(self._ws.db, [(key, self._session, id, found.turn.at) for key in keys])

    def _guard(self, id: str, pattern: object, found: Evidence) -> None:
        if found.is_said and isinstance(pattern, str) and self._clean(pattern) == pattern:
            entry = lookup.one(self._ws, id)
            if entry.status in _LIVE and not entry.record.is_lesson:
                objections.learn_guard(self._ws, entry, pattern, found.turn)

    def _end(self, ending: Iterable[Record], heir: str) -> None:
        ended = {record.id: record for record in ending}
        for record in ended.values():
            is_reworded = not record.quote and record.provenance.session == self._session
            why = f"{_READ} as {heir}" if is_reworded else f"{OVERTURNED} by {heir}"
            changes_of_mind.retire(self._ws, [record], why)
        sayings.pass_on(self._ws.db, ended, heir)
        self.replaced += ended

    def _on_its_error(self, given: Grounded) -> list[Record]:
        """The guesses about the same error. A model's lesson on it may have another cause."""
        output = given.evidence.turn.output or ""
        known = Lessons(self._ws).on_error([given.signature or ""], output) if output else []
        ids = (one.id for one in known if not (one.is_read or one.is_accepted))
        return list(rows.revisions(self._ws.db, ids).values())

    def _require_wanted(self, record: Record, found: Evidence) -> None:
        ws, tombstones = self._ws, self._clean.tombstones
        quotes_purged = any(tombstones.without(t) != t for t in (record.text, found.quote))
        if record.id in tombstones.ids or quotes_purged or "[purged]" in found.quote:
            raise Dropped(PURGED)
        for entry in lookup.by_ids(ws, self._withdrawn_like(record.text, found.quote)):
            if candidates.was_dismissed(ws, entry):
                raise Dropped(DISMISSED)
            if self._has_changed(entry, found.turn.at):
                raise Dropped(DISMISSED if entry.status is Status.FORGOTTEN else OUTDATED)

    def _withdrawn_like(self, text: str, quote: str) -> list[str]:
        """What is no longer in force and says the same, or is the sentence that was quoted."""
        terms = terms_of(text)
        return [
            record.id
            for record, held in self._withdrawn
            if _overlap(quote, record.quote or record.text)
            or (
                len(terms & held) * 2 >= len(held) > 0
                and likeness.rewords(text, record.text[:_COMPARED])
            )
        ]

    def _has_changed(self, entry: Entry, said_at: int) -> bool:
        """It was withdrawn or replaced after these words, and did not merely lapse unread."""
        reasons = [event.reason or "" for event in lookup.events(self._ws, [entry.id])]
        lapsed = (_READ, candidates.UNNEEDED, "a hint")
        if entry.status is Status.REJECTED and reasons[-1].startswith(lapsed):
            return False
        heirs = lookup.by_ids(self._ws, sayings.ids_replacing(self._ws.db, entry.id))
        if entry.record.is_lesson and not entry.record.quote:
            return False  # a guess at a cure, which the reader can better
        said = [heir.record.valid_from for heir in heirs]
        return (max(said) if said else candidates.ended_at(self._ws, entry)) > said_at

    def _named(self, prefixes: Iterable[object]) -> list[Entry]:
        """An id that the model invented is passed over."""
        found = []
        for prefix in prefixes:
            with suppress(BadInput):
                is_an_id = isinstance(prefix, str) and len(prefix) >= SHORT_LENGTH
                found += [lookup.one(self._ws, str(prefix))] if is_an_id else []
        return [e for e in found if e.record.kind in LASTING_KINDS and e.status in _LIVE]

    def _lesson_named(self, prefix: object, found: Evidence) -> Entry:
        if not (named := [e for e in self._named([prefix]) if e.record.is_candidate]):
            raise Dropped(UNKNOWN)
        if not (found.is_said or named[0].record.is_lesson):
            raise Dropped(NOT_THE_USERS)
        return named[0]


def _may_end(entry: Entry, found: Evidence) -> bool:
    record = entry.record
    is_open = entry.status is Status.PROPOSED and record.is_candidate
    return is_open and (found.is_said or record.is_lesson)


def _inheriting(record: Record, ending: list[Record]) -> Record:
    """A reader is not shown what calls a lesson up, so a rewrite keeps that, and a chosen reach."""
    record = with_chosen_reach(record, ending)
    for old in ending:
        new, was = record.lesson, old.lesson
        if new and was and old.quote and new.reach is Reach.TOPIC:
            both = {name: (*getattr(new, name), *getattr(was, name)) for name in _CUES}
            cues = {name: tuple(dict.fromkeys(each))[:_MOST_CUES] for name, each in both.items()}
            record = record.replace(lesson=new.replace(**cues, error=new.error or was.error))
    return record


def _is_improved_by(entry: Entry, record: Record) -> bool:
    """Whether the same words are worth a new record: in place of a guess, or to reach further."""
    old, new = entry.record.lesson, record.lesson
    if entry.is_current or not entry.record.is_candidate:
        return False
    widens = bool(old and new and old.reach is Reach.TOPIC and new.reach is Reach.ALWAYS)
    return (widens and not (old and old.chosen)) or not entry.record.quote


def _overlap(quote: str, text: str) -> bool:
    return likeness.quotes(quote, text) or likeness.quotes(text, quote)
