"""How sure a match is, on a scale that means the same in a store of any size. Pure."""

from __future__ import annotations

from math import log

from core.records import SESSION_KINDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.entries import Entry
    from core.search.question import Question
    from core.search.scoring import Match

#: The confidence from which a match is a HIT, is worth a WEAK answer, and is worth listing
#: below a better one.
STRONG, LOOSE, FAINT = 0.5, 0.2, 0.08


def confidence(question: Question, match: Match, closeness: float | None) -> float:
    """From 0 to 1. `closeness` is 0 for an unrelated text and 1 for a typical answer."""
    words = max(match.coverage, min(beyond_chance(question, match) / 20, 1))
    if closeness is None:
        return words
    # Either can carry a match alone, if it is clear enough: an identifier, or a paraphrase.
    return min(max((words + closeness) / 2, words - 0.2, closeness - 0.2), 1)


def beyond_chance(question: Question, match: Match) -> float:
    """A match's evidence less what so many words, against so many records, share by chance.

    No record covers a long query, so this is what tells for one.
    """
    tries = len(question.words) * max(match.length, 1) / 100
    return match.evidence - match.shared * log(1 + tries) / 2 - log(question.corpus.live + 10)


def can_be_relied_on(entry: Entry) -> bool:
    """Whether a good match on this record is a HIT."""
    unsettled = entry.stale or entry.state.rivals
    return entry.is_current and not unsettled and entry.record.kind not in SESSION_KINDS
