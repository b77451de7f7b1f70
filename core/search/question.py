"""A query as ranking sees it: which terms it asks for, and how much each one tells."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise
from math import log

from core.search.everyday import is_everyday
from core.search.terms import Word, words
from core.value import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence, Set

#: A longer query is read at its two ends, where people say what they want.
_OPENING, _CLOSING = 3_000, 1_500
_SENTENCE_ENDS = (". ", "? ", "! ", "。", "？")
_PART_WEIGHT = 0.8
#: A store's own counts are blended with this many imagined records, in which an everyday word
#: and any other word occur at these rates. So weights mean the same at every size of store.
_IMAGINED_RECORDS = 100
_EVERYDAY_RATE, _OTHER_RATE = 0.1, 0.002
_LEAST_SURPRISE = 0.7


class Corpus(Value):
    """The store's statistics, as far as one query needs them."""

    records: int
    live: int  #: of `records`, those that are not superseded
    mean_length: float
    counts: Mapping[str, int]  #: records that hold each term

    def surprise(self, term: str) -> float:
        """How unlikely a record is to hold `term` by chance, in nats."""
        holders = self.counts.get(term, 0) * self.live / max(self.records, 1)
        imagined = _IMAGINED_RECORDS * (_EVERYDAY_RATE if is_everyday(term) else _OTHER_RATE)
        chance = (max(holders, 1) + imagined) / (self.live + _IMAGINED_RECORDS)
        return max(-log(chance), _LEAST_SURPRISE)


class Question(Value):
    corpus: Corpus
    words: tuple[Word, ...]  #: each once
    sentences: tuple[tuple[Set[str], float], ...]  #: the words of each, and their surprise
    surprise: Mapping[str, float]  #: of every term of every word
    total: float  #: the surprise of all the words
    words_of: Mapping[str, Sequence[Word]]  #: the words that each term is, or is a part of
    weights: Mapping[str, float]  #: of the terms that rank, all of which some record holds
    kin: Mapping[str, str]  #: stored terms that may stand for an asked one: "auth" for "authent"
    pairs: frozenset[tuple[str, str]]  #: terms that follow one another
    sought: Set[str]  #: the asked terms and their kin

    @property
    def is_literal(self) -> bool:
        """Whether it names things, such as identifiers or versions, more than it describes."""
        named = (w.parts or not (w.term.isascii() and w.term.isalpha()) for w in self.words)
        return len(self.words) == 1 or any(named)


def topic_words(text: str) -> list[list[Word]]:
    """Each sentence's words worth searching for. Stop words count when there are no others."""
    if len(text) > _OPENING + _CLOSING:
        text = f"{text[:_OPENING]}\n{text[-_CLOSING:]}"
    for end in _SENTENCE_ENDS:
        text = text.replace(end, "\n")
    sentences = [found for line in text.splitlines() if (found := words(line))]
    topical = ([word for word in sentence if not word.stop] for sentence in sentences)
    return list(filter(None, topical)) or sentences


def terms_of(asked: Sequence[Word]) -> list[str]:
    return [term for word in asked for term in (word.term, *word.parts)]


def weigh(
    sentences: Sequence[Sequence[Word]], corpus: Corpus, kin: Mapping[str, str], limit: int
) -> Question:
    """Rank by at most `limit` terms: the first half of them, and the most telling of the rest."""
    asked = [word for sentence in sentences for word in sentence]
    sequence = terms_of(asked)
    distinct = {word.term: word for word in reversed(asked)}
    surprise = {term: corpus.surprise(term) for term in dict.fromkeys(sequence)}
    findable = corpus.counts.keys() | kin.values()
    weights = {
        term: surprise[term] * repeats**0.5 * (1.0 if term in distinct else _PART_WEIGHT)
        for term, repeats in Counter(sequence).items()
        if term in findable
    }
    words_of: dict[str, list[Word]] = {}
    for word in distinct.values():
        for term in dict.fromkeys((word.term, *word.parts)):
            words_of.setdefault(term, []).append(word)
    sentence_terms = [{word.term for word in sentence} for sentence in sentences]
    order = list(weights)
    kept = order[: limit // 2] + sorted(order[limit // 2 :], key=lambda term: -weights[term])
    return Question(
        corpus,
        tuple(distinct.values()),
        tuple((said, sum(map(surprise.__getitem__, sorted(said)))) for said in sentence_terms),
        surprise,
        sum(surprise[term] for term in distinct),
        words_of,
        {term: weights[term] for term in kept[:limit]},
        kin,
        frozenset(pair for sentence in sentences for pair in pairwise(terms_of(sentence))),
        surprise.keys() | kin.keys(),
    )


def near_spellings(term: str) -> set[str]:
    """`term` with one letter dropped, added or swapped with the next. The first one stays."""
    cuts = [(term[:at], term[at:]) for at in range(1, len(term))]
    return {
        spelling
        for left, right in cuts
        for spelling in (
            left + right[1:],
            left + right[1:2] + right[0] + right[2:],
            *(left + letter + right for letter in "abcdefghijklmnopqrstuvwxyz"),
        )
    }
