"""Ranking the records of one pool, by keywords and by meaning where that is at hand."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ...model.records import DEFAULT_IMPORTANCE, Status
from ...model.times import DAY
from ...store.workspace import Workspace
from . import eligible, verdicts
from .answers import Mode, Query
from .eligible import Pool, Summary
from .keywords import Keywords
from .question import Match

if TYPE_CHECKING:  # it brings numpy
    from .matrix import Closeness

#: Shares of a turn's score for the turns one and two before it, and one and two after it.
_SHARES = (0.2, 0.15, 0.3, 0.15)
_SHARES_OF_A_QUESTION = (0.2, 0.15, 0.6, 0.15)
_SESSION_SHARE = 0.4
_PERIOD_BONUS = 0.8
#: People tell of a thing for some days after it happened.
_TOLD_WITHIN = 3 * DAY

#: The customary 60 lets two middling ranks beat one first place, and measures worse.
_RRF_K = 2
#: The weight of meaning: for a question in plain words, for one that names identifiers or
#: versions, and among conversation turns, which mean little out of context.
PLAIN, LITERAL, CONVERSATION = 0.8, 0.5, 0.35
#: A ranking whose best is less close than this is noise, and is not stretched to full weight.
_CONVINCING = 0.8
_COVERAGE_DISCOUNT = 0.5

_NOTE_DEPTH, _EPISODE_DEPTH, _GLANCE = 32, 90, 16
_IMPORTANCE_STEP = 0.02
#: Just short of 1, so that of two equal matches the direct one leads.
_INHERITED = 0.98
#: A match that is not even loose is listed only with this share of the best score.
_ALSO_RAN = 0.35
_NOT_CURRENT = 0.85
_UNCONFIRMED_OR_CURRENT = (Status.CURRENT, Status.PROPOSED)


@dataclass(slots=True)
class Ranked:
    seq: int
    score: float
    confidence: float
    via: int | None = None  #: the superseded record that earned the score


class Ranking:
    def __init__(
        self, ws: Workspace, query: Query, mode: Mode, keywords: Keywords, near: Closeness | None
    ) -> None:
        self._ws = ws
        self._query = query
        self._mode = mode
        self._keywords = keywords
        self._near = near

    def notes(self, pool: Pool) -> list[Ranked]:
        """Deliberate records, best first, with each superseded one replaced by its heirs."""
        weight = LITERAL if self._keywords.question.is_literal else PLAIN
        found, scores = self._scored(pool, _NOTE_DEPTH + self._query.k, weight)
        for seq in scores:
            scores[seq] *= 1 + _IMPORTANCE_STEP * (found[seq].importance - DEFAULT_IMPORTANCE)
        return self._shown(found, scores, self._confidences(scores))

    def conversation(
        self, pool: Pool, period: tuple[int, int] | None, notes: list[Ranked]
    ) -> list[Ranked]:
        """Episodes and session notes, best first."""
        # Where `notes` can fill the answer, only a far better match gets in, and that ranks early.
        is_filled = sum(each.confidence >= verdicts.LOOSE for each in notes) >= self._query.k
        db, depth = self._ws.db, (_GLANCE if is_filled else _EPISODE_DEPTH) + self._query.k
        dated: list[Summary] = []
        if period:
            end = period[1] if pool.begun_by is None else min(period[1], pool.begun_by)
            then = pool.replace(begun_from=period[0], begun_by=end)
            dated = self._keywords.shortlist(then, depth // 2)
            dated += eligible.latest_episodes(db, then, self._query.k)
        found, scores = self._scored(pool, depth, CONVERSATION, dated)
        sure = self._confidences(scores)
        sure |= {
            each.seq: max(sure[each.seq], verdicts.LOOSE) for each in dated if each.seq in sure
        }
        surroundings = eligible.surroundings(db, scores)
        for seq, _session, _asks, *neighbours in surroundings:
            for other in filter(None, neighbours):
                sure[other] = max(sure.get(other, 0), sure[seq] / 2)
        scores = spread(scores, surroundings)
        found |= {each.seq: each for each in eligible.among(db, [*scores.keys() - found], pool)}
        scores = {
            seq: score + period_bonus(found[seq].start, period)
            for seq, score in scores.items()
            if seq in found
        }
        return self._shown(found, scores, sure)

    def _scored(
        self, pool: Pool, depth: int, weight: float, also: list[Summary] | None = None
    ) -> tuple[dict[int, Summary], dict[int, float]]:
        keywords, near = self._keywords, self._near
        if not keywords.size(pool):
            return {}, {}
        by_words = [] if self._mode is Mode.SEMANTIC else keywords.shortlist(pool, depth)
        found = {each.seq: each for each in by_words + (also or [])}
        words = {seq: match.score for seq, match in keywords.matches(found).items()}
        if near is None:
            return found, scaled(words)
        embedded = min(near.records / max(keywords.question.corpus.records, 1), 1)
        weight = 1.0 if self._mode is Mode.SEMANTIC else weight * embedded
        by_meaning = eligible.first(self._ws.db, near.nearest(pool.kinds), pool, depth)
        found |= {each.seq: each for each in by_meaning}
        fused = fuse([*best_first(words)], [e.seq for e in by_meaning], weight)
        top = [*fused][: max(len(words), len(by_meaning)) + depth // 2]
        last = near.of([by_meaning[-1].seq]) if len(by_meaning) >= depth else {}
        floor = max([0, *last.values()])
        return found, rescore(keywords.matches(top), near.of(top), floor, weight)

    def _confidences(self, scores: Mapping[int, float]) -> dict[int, float]:
        closeness = self._near.of(scores) if self._near else {}
        return {
            seq: verdicts.confidence(self._keywords.question, match, closeness.get(seq))
            for seq, match in self._keywords.matches(scores).items()
        }

    def _shown(
        self, found: Mapping[int, Summary], scores: Mapping[int, float], sure: Mapping[int, float]
    ) -> list[Ranked]:
        query = self._query
        bar = max(scores.values(), default=0) * _ALSO_RAN
        ranked = [
            found[seq]
            for seq, score in best_first(scores).items()
            if score > bar or sure[seq] >= verdicts.LOOSE
        ]
        statuses, heirs = eligible.follow(self._ws, ranked, query.as_of, query.known_at)
        shown = {
            seq: Ranked(
                seq, scores[seq] * (1 if status == Status.CURRENT else _NOT_CURRENT), sure[seq]
            )
            for seq, status in statuses.items()
            if query.include_all or status in _UNCONFIRMED_OR_CURRENT
        }
        for seq, via in heirs.items():
            inherited = Ranked(seq, scores[via] * _INHERITED, sure[via], via)
            own = shown.setdefault(seq, inherited)
            if own.confidence >= inherited.confidence:  # it needs no introduction
                own.score = max(own.score, inherited.score)
            else:
                inherited.score = max(own.score, inherited.score)
                shown[seq] = inherited
        return sorted(shown.values(), key=lambda each: (-each.score, -each.seq))


def spread(
    scores: Mapping[int, float], surroundings: Iterable[tuple[Any, ...]]
) -> dict[int, float]:
    """Scores after each turn has passed a share to its neighbours and to its session.

    A turn is often understood only beside its neighbours: the question names the subject, and the
    reply says "Tuesday".
    """
    gained = dict(scores)
    sessions: dict[int, str] = {}
    best: dict[str, float] = {}
    for seq, session, asks, *neighbours in surroundings:
        sessions[seq] = session
        best[session] = max(best.get(session, 0), scores[seq])
        for other, share in zip(
            neighbours, _SHARES_OF_A_QUESTION if asks else _SHARES, strict=True
        ):
            if other is not None:
                sessions[other] = session
                gained[other] = gained.get(other, 0) + share * scores[seq]
    return {
        seq: score + _SESSION_SHARE * (best[sessions[seq]] if seq in sessions else score)
        for seq, score in gained.items()
    }


def period_bonus(start: int, period: tuple[int, int] | None) -> float:
    if period is None or not period[0] <= start <= period[1] + _TOLD_WITHIN:
        return 0.0
    return _PERIOD_BONUS if start <= period[1] else _PERIOD_BONUS / 2


def fuse(by_keyword: Sequence[int], by_meaning: Sequence[int], weight: float) -> dict[int, float]:
    """Weighted reciprocal-rank fusion, best first."""
    scores: dict[int, float] = {}
    for ranking, share in ((by_keyword, 1 - weight), (by_meaning, weight)):
        for rank, seq in enumerate(ranking, 1):
            scores[seq] = scores.get(seq, 0) + share * (_RRF_K + 1) / (_RRF_K + rank)
    return best_first(scores)


def rescore(
    matches: Mapping[int, Match], closeness: Mapping[int, float], floor: float, weight: float
) -> dict[int, float]:
    """Blend the scores themselves, which unlike ranks tell a clear lead from a near tie.

    `floor` is the closeness of the also-rans. A record with no vector yet goes by its words.
    """
    span = max(*closeness.values(), floor + 0.1, _CONVINCING) - floor
    scores = {}
    for seq, words in scaled({seq: match.score for seq, match in matches.items()}).items():
        coverage = matches[seq].coverage
        if seq in closeness:
            # Holding every word mends a vector that misses a rare one in a long text.
            near = max(closeness[seq], coverage - _COVERAGE_DISCOUNT if weight < 1 else 0)
            meaning = min(max(near - floor, 0) / span, 1)
        else:
            meaning = words * coverage**0.5
        scores[seq] = (1 - weight) * words + weight * meaning
    return scores


def scaled(scores: Mapping[int, float]) -> dict[int, float]:
    """The same scores with the best at 1."""
    top = max(scores.values(), default=0) or 1
    return {seq: score / top for seq, score in scores.items()}


def best_first(scores: Mapping[int, float]) -> dict[int, float]:
    """Ties go to the record stored last."""
    return dict(sorted(scores.items(), key=lambda item: (-item[1], -item[0])))
