"""Which memories a prompt is clearly about. By keywords, and in a warm hook by meaning too.

Nobody asked for these, so a wrong one costs more than a missed one.
"""

from __future__ import annotations

from ...model.records import GIT_SOURCE, Kind, Status
from ...store import lookup
from ...text.english import is_everyday
from . import eligible, verdicts
from .eligible import DELIBERATE_KINDS, Pool
from .keywords import Effort, Keywords

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Set

    from ...model.entries import Entry
    from ...store.workspace import Workspace
    from .eligible import Summary
    from .matrix import Closeness
    from .question import Question


_EFFORT = Effort(terms=32, postings=1_200, per_record=0.03, thorough=False)
_STATUSES = frozenset({Status.CURRENT, Status.SUPERSEDED, Status.PROPOSED})
_DEPTH = 12
#: A match this far behind the best one is about something else.
_RUNNER_UP, _RUNNER_UP_IN_MEANING = 0.65, 0.9
#: Records that are near in meaning, and that are looked at beside those that keywords find.
_NEAREST, _LOOKED_AT = 8, 200


class PromptMatches:
    """One prompt against each grade of memory."""

    def __init__(self, ws: Workspace, prompt: str) -> None:
        self._ws, db, meaning = ws, ws.db, None
        if ws.is_warm and ws.settings.embedder != "none":
            from .prompt_meaning import Meaning

            meaning = Meaning(ws, prompt)
        self._keywords = Keywords(db, ws.view, prompt, _EFFORT)
        self._has_topic = not all(is_everyday(word.term) for word in self._keywords.question.words)
        proposed = Pool(ws.view, DELIBERATE_KINDS, frozenset({Status.PROPOSED}))
        depth = _DEPTH + min(self._keywords.size(proposed), _DEPTH // 2)
        pool = proposed.replace(statuses=_STATUSES)
        self._stated, self._runner_up = self._worthy(pool, depth), _RUNNER_UP
        if meaning and self._has_topic and (near := meaning.closeness()):
            self._stated, self._runner_up = self._near_too(pool, near), _RUNNER_UP_IN_MEANING

    @property
    def question(self) -> Question:
        return self._keywords.question

    def notes(self, exclude: Set[str], limit: int) -> list[Entry]:
        saved = {each: s for each, s in self._stated.items() if each.status != Status.PROPOSED}
        return _notes(self._ws, saved, self._runner_up, exclude, limit) if saved else []

    def captured(self, exclude: Set[str], limit: int) -> list[Entry]:
        """Candidates and lessons, the best first."""
        proposed = {e: s for e, s in self._stated.items() if e.status == Status.PROPOSED}
        found = self._best(proposed, self._runner_up)
        return [e for e in found if e.record.is_candidate and e.id not in exclude][:limit]

    def episodes(self) -> list[Entry]:
        pool = Pool(self._ws.view, frozenset({Kind.EPISODE}), frozenset({Status.CURRENT}))
        return self._best(self._worthy(pool, _DEPTH), _RUNNER_UP)

    def _worthy(self, pool: Pool, depth: int) -> dict[Summary, float]:
        """The matches that are worth injecting, with their scores."""
        keywords = self._keywords
        found = keywords.shortlist(pool, depth) if self._has_topic else []
        matches = keywords.matches(each.seq for each in found)
        return {
            each: match.score
            for each in found
            if (match := matches.get(each.seq))
            and verdicts.is_worth_injecting(keywords.question, match)
        }

    def _near_too(self, pool: Pool, near: Closeness) -> dict[Summary, float]:
        """What keywords found worth injecting and what is nearest, judged on both signals."""
        by_words = {each.seq: each for each in self._stated}
        nearest = eligible.first(self._ws.db, near.nearest(pool.kinds, _LOOKED_AT), pool, _NEAREST)
        found = {each.seq: each for each in nearest} | by_words
        question, closeness = self._keywords.question, near.of(found)
        return {
            found[seq]: worth
            for seq, match in self._keywords.matches(found).items()
            if (
                worth := verdicts.worth_in_meaning(
                    question, match, closeness.get(seq), seq in by_words
                )
            )
        }

    def _best(self, worthy: dict[Summary, float], runner_up: float) -> list[Entry]:
        bar = max(worthy.values(), default=0) * runner_up
        best = [each.seq for each in _ranked(worthy) if worthy[each] >= bar]
        return lookup.by_seqs(self._ws, best) if best else []


def _ranked(worthy: dict[Summary, float]) -> list[Summary]:
    return sorted(worthy, key=lambda each: (-worthy[each], -each.seq))


def _notes(
    ws: Workspace, worthy: dict[Summary, float], runner_up: float, exclude: Set[str], limit: int
) -> list[Entry]:
    scores, strong = {each.seq: score for each, score in worthy.items()}, _ranked(worthy)
    statuses, heirs = eligible.follow(ws, strong)
    current = {seq: scores[seq] for seq, status in statuses.items() if status == Status.CURRENT}
    current |= {seq: max(scores[via], current.get(seq, 0)) for seq, via in heirs.items()}
    bar = max(current.values(), default=0) * runner_up
    # Cut before excluding, or asking the same thing twice would bring the next three.
    best = sorted((seq for seq in current if current[seq] >= bar), key=lambda s: (-current[s], -s))
    entries = lookup.by_seqs(ws, best[:limit]) if best else []
    mined = [e for e in entries if e.record.provenance.source == GIT_SOURCE and not e.state.pinned]
    if any(entry.id not in exclude for entry in mined):
        from ..history import still_true

        entries = [entry for entry in entries if entry not in mined] + still_true(ws, mined)
    return [
        e
        for e in sorted(entries, key=lambda entry: bool(entry.stale))
        if e.id not in exclude and not e.purged and e.record.kind in DELIBERATE_KINDS
    ]
