"""How well one record's terms answer a question. Pure."""

from __future__ import annotations

from itertools import pairwise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence, Set

    from core.search.question import Question

# BM25's saturation of repeats, and its allowance for length.
_K1, _B = 1.0, 0.6
#: A note usually opens with its subject, so its first terms count like a title's.
_LEAD = 20
KIN_SHARE = 0.5
_PAIR_GAP, _PAIR_BONUS = 2, 0.3
#: Coverage is taken within about this many terms, or a long text would cover any question.
STRETCH = 200


class Match:
    """One record against one question."""

    __slots__ = ("coverage", "evidence", "leading", "length", "pairs", "score", "supplied")

    def __init__(self) -> None:
        self.score = 0.0  #: orders the matches of one question, and means nothing beyond it
        self.coverage = 0.0  #: the share of the question's surprise that the record holds
        self.evidence = 0.0  #: that surprise itself, in nats
        self.leading = 0.0  #: the part of it in the record's names and opening words
        self.supplied: Mapping[str, float] = {}  #: the evidence, word by word
        self.pairs: Set[tuple[str, str]] = frozenset()  #: neighbours in both texts
        self.length = 0


def match(question: Question, head: str, content: str) -> Match:
    """`head` and `content` are a record's terms, as the index holds them."""
    names = head.split()
    held = names + content.split()
    sought = question.sought
    found = [(at, term) for at, term in enumerate(held) if term in sought]
    result = Match()
    result.length = len(held)
    if not found:
        return result
    lead = len(names) + _LEAD
    pairs = {
        (first, second)
        for (at, first), (later, second) in pairwise(found)
        if later - at <= _PAIR_GAP and (first, second) in question.pairs
    }
    result.pairs = pairs
    stretches = [_supplied(question, terms) for terms in _stretches(found, len(names), len(held))]
    result.supplied = max(stretches, key=lambda supplied: sum(supplied.values()))
    result.evidence = sum(result.supplied.values())
    opening = {term for at, term in found if at < lead}
    result.leading = sum(value for term, value in result.supplied.items() if term in opening)
    result.coverage = result.evidence / question.total
    weights = question.weights
    score = _bm25(question, found, lead, len(held)) + _PAIR_BONUS * sum(
        min(weights.get(first, 0), weights.get(second, 0)) for first, second in pairs
    )
    result.score = score * (result.coverage + 0.05) ** 0.3
    return result


def _bm25(question: Question, found: Sequence[tuple[int, str]], lead: int, length: int) -> float:
    repeats: dict[str, int] = {}
    for at, term in found:
        repeats[term] = repeats.get(term, at < lead) + 1
    damping = _K1 * (1 - _B + _B * length / question.corpus.mean_length)
    gains: dict[str, float] = {}
    for term, count in repeats.items():
        gain = count / (count + damping)
        asked = question.kin.get(term, term)
        gains[asked] = max(gains.get(asked, 0), gain if asked == term else gain * KIN_SHARE)
    return (_K1 + 1) * sum(question.weights.get(term, 0) * gain for term, gain in gains.items())


def _stretches(found: Sequence[tuple[int, str]], names: int, length: int) -> list[set[str]]:
    """The terms found in each of some overlapping stretches. Names belong to every stretch."""
    if length <= STRETCH:
        return [{term for _at, term in found}]
    halves: dict[int, set[str]] = {}
    for at, term in found:
        halves.setdefault(at * 2 // STRETCH, set()).add(term)
    named = {term for at, term in found if at < names}
    return [terms.union(named, halves.get(half + 1, ())) for half, terms in halves.items()]


def _supplied(question: Question, held: set[str]) -> dict[str, float]:
    """How much of the surprise of each word of the question these terms supply."""
    shares = {question.kin[term]: KIN_SHARE for term in held & question.kin.keys()}
    shares |= dict.fromkeys(held, 1.0)
    touched = {w.term: w.parts for term in sorted(shares) for w in question.words_of.get(term, ())}
    return {
        term: question.surprise[term] * (shares.get(term) or _share_of(parts, shares, question))
        for term, parts in touched.items()
    }


def _share_of(parts: Sequence[str], shares: Mapping[str, float], question: Question) -> float:
    if not parts:
        return 0.0
    held = sum(question.surprise[part] * shares.get(part, 0) for part in parts)
    # Squared, since `getUserId` is a long way from `getOrderId`.
    return (held / sum(question.surprise[part] for part in parts)) ** 2
