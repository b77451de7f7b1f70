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
    from core.workspace import Workspace


_EFFORT = Effort(terms=32, postings=1_200, per_record=0.03, thorough=False)
_STATUSES = frozenset({Status.CURRENT, Status.SUPERSEDED})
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

    def notes(self, exclude: Set[str], limit: int) -> list[Entry]:
        return _notes(self._ws, self._keywords, exclude, limit) if self._has_topic else []

    def captured(self, exclude: Set[str], limit: int) -> list[Entry]:
        """Candidates and lessons, the best first."""
        found = self._matching(DELIBERATE_KINDS, Status.PROPOSED)
        return [e for e in found if e.record.is_candidate and e.id not in exclude][:limit]

    def episodes(self) -> list[Entry]:
        return self._matching(frozenset({Kind.EPISODE}), Status.CURRENT)

    def _matching(self, kinds: frozenset[Kind], status: Status) -> list[Entry]:
        keywords, scope = self._keywords, Scope(self._ws.view, kinds, frozenset({status}))
        if not (self._has_topic and keywords.size(scope)):
            return []
        matches = keywords.matches(each.seq for each in keywords.candidates(scope, _DEPTH))
        worthy = [
            s for s, m in matches.items() if verdicts.is_worth_injecting(keywords.question, m)
        ]
        bar = max((matches[seq].score for seq in worthy), default=0) * _RUNNER_UP
        best = sorted(
            (s for s in worthy if matches[s].score >= bar), key=lambda s: (-matches[s].score, -s)
        )
        return lookup.by_seqs(self._ws, best) if best else []


def _notes(ws: Workspace, keywords: Keywords, exclude: Set[str], limit: int) -> list[Entry]:
    question = keywords.question
    found = keywords.candidates(Scope(ws.view, DELIBERATE_KINDS, _STATUSES), _DEPTH)
    matches = keywords.matches(each.seq for each in found)
    scores = {
        seq: m.score for seq, m in matches.items() if verdicts.is_worth_injecting(question, m)
    }
    strong = sorted((e for e in found if e.seq in scores), key=lambda e: (-scores[e.seq], -e.seq))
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
