"""One search of one store, from the query to the answer."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from ...model.entries import Entry
from ...model.errors import BadInput, quoted
from ...model.records import SESSION_KINDS, Kind, Status
from ...store import lookup, sessions
from ...store.workspace import Workspace
from ...text import passages
from . import eligible, periods, semantics, verdicts
from .answers import MAX_RESULTS, Answer, Hit, Mode, Query, Verdict
from .eligible import DELIBERATE_KINDS, Pool
from .keywords import Effort, Keywords
from .providers.joining import Opinion, joined
from .question import KIN_SHARE, Question
from .ranking import Ranked, Ranking

if TYPE_CHECKING:  # it brings numpy
    from .matrix import Closeness

_EFFORT = Effort(terms=20, postings=2_000, per_record=0.1, thorough=True)
_USUAL_STATUSES = frozenset({Status.CURRENT, Status.PROPOSED, Status.SUPERSEDED})
#: The share of the weakest score above it at which a lower grade of results starts.
_STEP_DOWN = 0.6
#: What a match is worth once the code that it cites has changed. It stays in its grade.
_STALE = 0.65


def search(ws: Workspace, query: Query, opinion: Opinion | None = None) -> Answer:
    """`opinion` is a recall provider's, on the same query."""
    asked = _asked_mode(query)
    near = degraded = None
    if _could_use_vectors(ws, query, asked):
        near, degraded = semantics.compare(ws, query.text, asked=asked is not None)
    found = _answer(ws, query, (asked or Mode.HYBRID) if near else Mode.KEYWORD, near, opinion)
    if opinion:
        degraded = " ".join(filter(None, (degraded, opinion.problem))) or None
        found = replace(found, provider=opinion.provider if opinion.ranking else None)
    return replace(found, degraded=degraded, warnings=tuple(ws.warnings))


def relevance(ws: Workspace, text: str, limit: int) -> dict[str, float]:
    query = Query(text, k=limit)
    keywords = Keywords(ws.db, ws.view, text, _EFFORT)
    pool = Pool(ws.view, DELIBERATE_KINDS, _USUAL_STATUSES - {Status.PROPOSED})
    ranked = Ranking(ws, query, Mode.KEYWORD, keywords, None).notes(pool)[:limit]
    ids = eligible.ids_of(ws.db, (each.seq for each in ranked))
    return {ids[each.seq]: each.score / (ranked[0].score or 1) for each in ranked}


def _could_use_vectors(ws: Workspace, query: Query, asked: Mode | None) -> bool:
    if asked is Mode.KEYWORD or not any(map(str.isalnum, query.text)):
        return False
    return asked is not None or ws.settings.embedder != "none"


def _asked_mode(query: Query) -> Mode | None:
    """Check the query, and read its mode."""
    if not 1 <= query.k <= MAX_RESULTS:
        raise BadInput(f"k must be from 1 to {MAX_RESULTS:,}, not {quoted(query.k)}.")
    try:
        return Mode(query.mode.strip().lower()) if query.mode else None
    except ValueError:
        modes = ", ".join(Mode)
        raise BadInput(f"There is no search mode {quoted(query.mode)}. Use {modes}.") from None


def _answer(
    ws: Workspace, query: Query, mode: Mode, near: Closeness | None, opinion: Opinion | None
) -> Answer:
    keywords = Keywords(ws.db, ws.view, query.text, _EFFORT)
    ranking = Ranking(ws, query, mode, keywords, near)
    notes = ranking.notes(pool := _pool(ws, query, DELIBERATE_KINDS))
    if opinion:
        leads = near is None and not keywords.question.is_literal
        notes = joined(ws, notes, opinion, pool, leads=leads)
    archived: tuple[Entry, ...] = ()
    archive = pool.replace(statuses=frozenset({Status.EVICTED}))
    if query.counts_as_use and pool.statuses == _USUAL_STATUSES and keywords.size(archive):
        evicted = Ranking(ws, replace(query, include_all=True), mode, keywords, near).notes(archive)
        archived = _better_answer(ws, evicted, notes)
    talk: list[Ranked] = []
    if keywords.size(pool := _pool(ws, query, SESSION_KINDS)):
        talk = ranking.conversation(pool, periods.mentioned(query.text, ws.now()), notes)
        # The prompt that is being answered matches the search for its answer best of all.
        typed = set() if query.include_all else sessions.being_answered(ws.db, ws.now())
        talk = [each for each in talk if each.seq not in typed]
    ranked = _graded(notes, talk)
    if all(each.confidence < verdicts.LOOSE for each in ranked):
        return Answer(mode, Verdict.MISS, (), archived=archived)
    hits = _first(_hits(ws, query, ranked, keywords.question, near), query.k)
    verdict = Verdict.HIT if any(hit.strong for hit in hits) else Verdict.WEAK
    return Answer(mode, verdict if hits else Verdict.MISS, hits, archived=archived)


def _better_answer(ws: Workspace, evicted: list[Ranked], live: list[Ranked]) -> tuple[Entry, ...]:
    """The best archived match, if it would be a HIT, and a surer one than any live match."""
    bar = max((each.confidence for each in live), default=0)
    answers = [e.seq for e in evicted if e.confidence >= verdicts.STRONG and e.confidence > bar]
    return tuple(lookup.by_seqs(ws, answers[:1]))


def _pool(ws: Workspace, query: Query, grade: frozenset[Kind]) -> Pool:
    kinds = grade if query.kind is None else grade & {query.kind}
    if query.include_all:
        return Pool(ws.view, kinds, frozenset(Status), known_by=query.known_at, versions=query.k)
    then = query.known_at if query.as_of is None else query.as_of
    if then is None:
        return Pool(ws.view, kinds, _USUAL_STATUSES)
    # Today's status says little about another time; the resolver is asked about each match.
    return Pool(ws.view, kinds, frozenset(Status), None, then, query.known_at, then)


def _graded(notes: list[Ranked], talk: list[Ranked]) -> list[Ranked]:
    """Deliberate records, then conversation, then the records that barely match beside it."""
    bar = min(max((each.confidence for each in talk), default=0) / 2, verdicts.STRONG)
    grades = (
        [each for each in notes if each.confidence >= bar],
        talk,
        [each for each in notes if each.confidence < bar],
    )
    ranked: list[Ranked] = []
    for grade in filter(None, grades):
        factor = (ranked[-1].score * _STEP_DOWN if ranked else 1) / (grade[0].score or 1)
        for each in grade:
            each.score *= factor
        ranked += grade
    return ranked


def _hits(
    ws: Workspace, query: Query, ranked: list[Ranked], question: Question, near: Closeness | None
) -> Iterator[Hit]:
    """Loads records only as they are asked for."""
    weights = {term: question.surprise[asked] * KIN_SHARE for term, asked in question.kin.items()}
    weights |= {form: question.surprise[asked] for form, asked in question.forms.items()}
    weights |= question.surprise
    for start in range(0, len(ranked), query.k):
        batch = ranked[start : start + query.k]
        entries = _entries(ws, query, [seq for e in batch for seq in (e.seq, e.via) if seq])
        for each in batch:
            entry = entries.get(each.seq)
            # An heir may be purged, or of another kind than the record that matched.
            if entry is None or entry.purged or query.kind not in (None, entry.record.kind):
                continue
            offset = near.passage(each.seq) * passages.EMBEDDED_WIDTH if near else 0
            yield Hit(
                entry,
                each.score * (_STALE if entry.stale else 1),
                passages.matching(entry.record.text, weights, near=offset),
                entries.get(each.via or 0),
                each.confidence >= verdicts.STRONG and verdicts.can_be_relied_on(entry),
            )


def _first(hits: Iterator[Hit], k: int) -> tuple[Hit, ...]:
    """Staleness shows only once a record is loaded, so each stale hit lets one more compete."""
    taken = list(islice(hits, k))
    taken += islice(hits, sum(bool(hit.entry.stale) for hit in taken))
    return tuple(sorted(taken, key=lambda hit: -hit.score)[:k])


def _entries(ws: Workspace, query: Query, seqs: list[int]) -> dict[int, Entry]:
    found = lookup.by_seqs(ws, seqs)
    if query.as_of is not None or query.known_at is not None:
        found = lookup.by_ids(ws, [entry.id for entry in found], query.as_of, query.known_at)
    return {entry.seq: entry for entry in found}
