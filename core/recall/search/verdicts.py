"""How sure a match is, on a scale that means the same in a store of any size. Pure."""

from __future__ import annotations

from math import log

from ...model.records import SESSION_KINDS
from .question import STRETCH

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ...model.entries import Entry
    from .question import Match, Question

#: The confidence from which a match is a HIT, and from which it is worth a WEAK answer.
STRONG, LOOSE = 0.6, 0.25
#: The most for a query that names no topic.
_GRAMMAR_ALONE = 0.5
#: Either signal can carry a match alone, if it is clear enough: an identifier, or a paraphrase.
_ALONE = 0.75
#: Nats of evidence beyond chance that are as good as covering the whole question.
_CONCLUSIVE = 11
#: In a prompt of many sentences, a short one is not covered by its one word.
_SENTENCE_PADDING = 4
#: A record this far from a prompt of at most so many terms shares its words by chance.
_FAR, _FOCUSED = 0.3, 25


def confidence(question: Question, match: Match, closeness: float | None) -> float:
    """From 0 to 1. `closeness` is 0 for an unrelated text and 1 for a typical answer."""
    is_everyday = question.corpus.is_everyday
    words = min(max(match.coverage, _beyond_chance(question, match) / _CONCLUSIVE), 1)
    if len(question.sentences) > 1:
        words = max(words, max(_by_sentence(question, match))[0] * _ALONE)
    # Everyday words in common are chance, unless they are half the question and open the record.
    is_its_subject = match.leading and 2 * len(match.supplied) >= len(question.words)
    if words < STRONG and not is_its_subject and all(map(is_everyday, match.supplied)):
        words /= 2
    if closeness is not None:
        words = max((words + closeness) / 2, words * _ALONE, closeness * _ALONE)
    return min(words, _GRAMMAR_ALONE if question.is_grammar else 1)


def _beyond_chance(question: Question, match: Match) -> float:
    """A match's evidence less what so many words, against so many records, share by chance.

    No record covers a long query, so this is what tells for one.
    """
    tries = len(question.words) * min(match.length, STRETCH) / 100
    chance = len(match.supplied) * log(1 + tries) / 2 + log(question.corpus.live + 10)
    return match.evidence - chance


def _by_sentence(question: Question, match: Match) -> list[tuple[float, float]]:
    """The coverage of each sentence of the question that the match touches, and the evidence."""
    padding = _SENTENCE_PADDING if len(question.sentences) > 1 else 0
    found = [(0.0, 0.0)]
    for terms, surprise in question.sentences:
        if shared := match.supplied.keys() & terms:
            nats = sum(map(match.supplied.__getitem__, sorted(shared)))
            found.append((nats / (surprise + padding), nats))
    return found


def is_worth_injecting(question: Question, match: Match) -> bool:
    """Whether a prompt is about this record, although most of it may be about something else.

    The weights are rounded from a logistic fit on prompts with and without a relevant memory.
    """
    is_everyday = question.corpus.is_everyday
    whole = [t for t, got in match.supplied.items() if got >= question.surprise[t] / 2]
    if question.is_grammar or all(map(is_everyday, whole)):
        return False
    if match.coverage > 0.9 and len(whole) >= 3:  # however common each word is in this store
        return True
    best_sentence = max(5.3 * share + 0.2 * nats for share, nats in _by_sentence(question, match))
    phrases = sum(not all(map(is_everyday, pair)) for pair in match.pairs)
    chances = (question.corpus.live + 10) * len(question.sentences)
    length = min(max(match.length, 10), STRETCH)
    support = best_sentence + 0.3 * match.leading + 1.4 * min(phrases, 3)
    return support > 0.8 * log(chances) + 0.9 * log(length) + 0.25


def worth_in_meaning(
    question: Question, match: Match, closeness: float | None, by_words: bool
) -> float:
    """1 or more if a prompt is about this record, judged by meaning too, and else 0.

    A record that `is_worth_injecting` found `by_words` stays, unless the model tells against it.
    It cannot for a long prompt, whose vector blurs all that the prompt is about.
    """
    if question.is_grammar:
        return 0
    worth = (closeness or 0) + confidence(question, match, None) / 2
    is_far = closeness is not None and closeness < _FAR and len(question.words) <= _FOCUSED
    if by_words and not is_far:
        return max(worth, 1)
    return worth if worth >= 1 else 0


def can_be_relied_on(entry: Entry) -> bool:
    """Whether a good match on this record is a HIT."""
    unsettled = entry.stale or entry.state.rivals or entry.objections
    return entry.is_current and not unsettled and entry.record.kind not in SESSION_KINDS
