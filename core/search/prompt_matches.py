"""Which memories a prompt is clearly about. Keywords only: this runs before every prompt.

Nobody asked for these, so a wrong one costs more than a missed one.
"""

from __future__ import annotations

from core.reading import lookup
from core.records import Status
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
    keywords = Keywords(ws.db, ws.view, prompt, _EFFORT)
    question = keywords.question
    if all(is_everyday(word.term) for word in question.words):
        return []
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
