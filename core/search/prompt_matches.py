"""Which memories a prompt is clearly about. Keywords only: this runs before every prompt.

Nobody asked for these, so a wrong one costs more than a missed one.
"""

from __future__ import annotations

from core.reading import lookup
from core.records import Kind, Status
from core.search import successors, verdicts
from core.search.eligible import DELIBERATE_KINDS, Scope
from core.search.keywords import Effort, Keywords
from core.text.english import is_everyday

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Set

    from core.records.entries import Entry
    from core.search.eligible import Standing
    from core.workspace import Workspace


_EFFORT = Effort(terms=32, postings=1_200, per_record=0.03, thorough=False)
_STATUSES = frozenset({Status.CURRENT, Status.SUPERSEDED, Status.PROPOSED})
_DEPTH = 12
#: A match this far behind the best one is about something else.
_RUNNER_UP = 0.65


def strong_matches(ws: Workspace, prompt: str, exclude: Set[str], limit: int) -> list[Entry]:
    return PromptMatches(ws, prompt).notes(exclude, limit)


class PromptMatches:
    """One prompt against each grade of memory."""

    def __init__(self, ws: Workspace, prompt: str) -> None:
        self._ws = ws
        self._keywords = Keywords(ws.db, ws.view, prompt, _EFFORT)
        self._has_topic = not all(is_everyday(word.term) for word in self._keywords.question.words)
        proposed = Scope(ws.view, DELIBERATE_KINDS, frozenset({Status.PROPOSED}))
        depth = _DEPTH + min(self._keywords.size(proposed), _DEPTH // 2)
        self._stated = self._worthy(proposed.replace(statuses=_STATUSES), depth)

    def notes(self, exclude: Set[str], limit: int) -> list[Entry]:
        saved = {each: s for each, s in self._stated.items() if each.status != Status.PROPOSED}
        return _notes(self._ws, saved, exclude, limit) if saved else []

    def captured(self, exclude: Set[str], limit: int) -> list[Entry]:
        """Candidates and lessons, the best first."""
        found = self._best({e: s for e, s in self._stated.items() if e.status == Status.PROPOSED})
        return [e for e in found if e.record.is_candidate and e.id not in exclude][:limit]

    def episodes(self) -> list[Entry]:
        scope = Scope(self._ws.view, frozenset({Kind.EPISODE}), frozenset({Status.CURRENT}))
        return self._best(self._worthy(scope, _DEPTH))

    def _worthy(self, scope: Scope, depth: int) -> dict[Standing, float]:
        """The matches that are worth injecting, with their scores."""
        keywords = self._keywords
        found = keywords.candidates(scope, depth) if self._has_topic else []
        matches = keywords.matches(each.seq for each in found)
        return {
            each: match.score
            for each in found
            if (match := matches.get(each.seq))
            and verdicts.is_worth_injecting(keywords.question, match)
        }

    def _best(self, worthy: dict[Standing, float]) -> list[Entry]:
        bar = max(worthy.values(), default=0) * _RUNNER_UP
        best = [each.seq for each in _ranked(worthy) if worthy[each] >= bar]
        return lookup.by_seqs(self._ws, best) if best else []


def _ranked(worthy: dict[Standing, float]) -> list[Standing]:
    return sorted(worthy, key=lambda each: (-worthy[each], -each.seq))


def _notes(
    ws: Workspace, worthy: dict[Standing, float], exclude: Set[str], limit: int
) -> list[Entry]:
    scores, strong = {each.seq: score for each, score in worthy.items()}, _ranked(worthy)
    statuses, heirs = successors.follow(ws, strong)
    current = {seq: scores[seq] for seq, status in statuses.items() if status == Status.CURRENT}
    current |= {seq: max(scores[via], current.get(seq, 0)) for seq, via in heirs.items()}
    bar = max(current.values(), default=0) * _RUNNER_UP
    # Cut before excluding, or asking the same thing twice would bring the next three.
    best = sorted((seq for seq in current if current[seq] >= bar), key=lambda s: (-current[s], -s))
    entries = lookup.by_seqs(ws, best[:limit]) if best else []
    return [
        e
        for e in sorted(entries, key=lambda entry: bool(entry.stale))
        if e.id not in exclude and not e.purged and e.record.kind in DELIBERATE_KINDS
    ]
