"""A query as ranking sees it: its terms, how much each tells, and how well a record answers it."""

from __future__ import annotations

from collections import Counter
from itertools import pairwise
from math import log

from ...model.value import Value
from ...text.english import is_everyday
from ...text.terms import Word, is_unspaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence, Set


#: A longer query is read at its two ends, where people say what they want.
_OPENING, _CLOSING = 3_000, 1_500
_SENTENCE_ENDS = (". ", "? ", "! ", "。", "？")
_PART_WEIGHT = 0.8
#: A store's own counts are blended with this many imagined records, in which an everyday word
#: and any other word occur at these rates. So weights mean the same at every size of store.
_IMAGINED_RECORDS = 100
_EVERYDAY_RATE, _OTHER_RATE = 0.1, 0.002
_LEAST_SURPRISE = 0.7
# BM25's saturation of repeats, and its allowance for length.
_K1, _B = 1.0, 0.6
#: A note usually opens with its subject, so its first terms count like a title's.
_LEAD = 20
KIN_SHARE = 0.5
_PAIR_GAP, _PAIR_BONUS = 2, 0.3
#: Coverage is taken within about this many terms, or a long text would cover any question.
STRETCH = 200
_TERMS_PER_UNSPACED_WORD = 4


class Corpus(Value):
    """The store's statistics, as far as one query needs them."""

    records: int
    live: int  #: of `records`, those that are not superseded
    mean_length: float
    counts: Mapping[str, int]  #: records that hold each term, in any of its forms
    everyday: Set[str]  #: the terms asked that are everyday words in another language

    def is_everyday(self, term: str) -> bool:
        return term in self.everyday or is_everyday(term)

    def surprise(self, term: str) -> float:
        """How unlikely a record is to hold `term` by chance, in nats."""
        holders = self.counts.get(term, 0) * self.live / max(self.records, 1)
        rate = _EVERYDAY_RATE if term in self.everyday or is_everyday(term) else _OTHER_RATE
        imagined = _IMAGINED_RECORDS * rate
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
    forms: Mapping[str, str]  #: stored terms that are an asked one with another ending
    is_unspaced: bool  #: whether any of it is in a script without spaces
    spelled_in_pairs: Sequence[Word]  #: its longer words in such a script
    pairs: frozenset[tuple[str, str]]  #: terms that follow one another
    sought: Set[str]  #: the asked terms and their kin

    @property
    def is_grammar(self) -> bool:
        """Whether it names no topic. Stop words are asked only then."""
        return not self.words or self.words[0].stop

    @property
    def is_literal(self) -> bool:
        """Whether it names things, such as identifiers or versions, more than it describes."""
        named = (w.parts or not (w.term.isascii() and w.term.isalpha()) for w in self.words)
        return len(self.words) == 1 or any(named)


def lines_of(text: str) -> list[str]:
    """The sentences of a query."""
    if len(text) > _OPENING + _CLOSING:
        text = f"{text[:_OPENING]}\n{text[-_CLOSING:]}"
    for end in _SENTENCE_ENDS:
        text = text.replace(end, "\n")
    return text.splitlines()


def topic_words(sentences: Sequence[Sequence[Word]]) -> list[list[Word]]:
    """Each sentence's words worth searching for."""
    topical = ([word for word in sentence if not word.stop] for sentence in sentences)
    return list(filter(None, topical))


def terms_of(asked: Sequence[Word]) -> list[str]:
    return [term for word in asked for term in (word.term, *word.parts)]


def weigh(
    sentences: Sequence[Sequence[Word]],
    corpus: Corpus,
    kin: Mapping[str, str],
    forms: Mapping[str, str],
    limit: int,
) -> Question:
    """Rank by at most `limit` terms: the first half of them, and the most telling of the rest."""
    asked = [word for sentence in sentences for word in sentence]
    sequence = terms_of(asked)
    distinct = {word.term: word for word in reversed(asked)}
    surprise = {term: corpus.surprise(term) for term in dict.fromkeys(sequence)}
    spelled = [w for w in distinct.values() if w.parts and is_unspaced(w.term[0])]
    for word in spelled:  # the index can count only its pairs
        surprise[word.term] = min(surprise[word.term], max(map(surprise.__getitem__, word.parts)))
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
        forms,
        any(is_unspaced(term[0]) for term in distinct if not term.isascii()),
        spelled,
        frozenset(pair for sentence in sentences for pair in _neighbours(sentence, spelled)),
        surprise.keys() | kin.keys(),
    )


def _neighbours(sentence: Sequence[Word], spelled: Sequence[Word]) -> Iterable[tuple[str, str]]:
    """The pairs of characters that spell one word make no phrase."""
    if not spelled:
        return pairwise(terms_of(sentence))
    return (
        ((one.parts or [one.term])[-1], (other.parts or [other.term])[0])
        for one, other in pairwise(sentence)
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
    if forms := question.forms:
        held = [forms.get(term, term) for term in held]
    sought = question.sought
    found = [(at, term) for at, term in enumerate(held) if term in sought]
    if question.spelled_in_pairs:
        found = _without_stray_pairs(question, found, held)
    result = Match()
    density = _terms_per_word(held) if question.is_unspaced else 1
    result.length = round(len(held) / density)
    if not found:
        return result
    lead = len(names) + round(_LEAD * density)
    pairs = {
        (first, second)
        for (at, first), (later, second) in pairwise(found)
        if later - at <= _PAIR_GAP and (first, second) in question.pairs
    }
    result.pairs = pairs
    near = _stretches(found, len(names), len(held), round(STRETCH * density))
    stretches = [_supplied(question, terms) for terms in near]
    result.supplied = max(stretches, key=lambda supplied: sum(supplied.values()))
    result.evidence = sum(result.supplied.values())
    opening = {term for at, term in found if at < lead}
    opening.update(w.term for w in question.spelled_in_pairs if w.parts[0] in opening)
    result.leading = sum(value for term, value in result.supplied.items() if term in opening)
    result.coverage = result.evidence / question.total
    weights = question.weights
    score = _bm25(question, found, lead, len(held)) + _PAIR_BONUS * sum(
        min(weights.get(first, 0), weights.get(second, 0)) for first, second in pairs
    )
    result.score = score * (result.coverage + 0.05) ** 0.3
    return result


def _without_stray_pairs(
    question: Question, found: Sequence[tuple[int, str]], held: Sequence[str]
) -> list[tuple[int, str]]:
    """A pair of characters is a sign of a longer word only beside the next or the last of it."""
    links = {link for word in question.spelled_in_pairs for link in pairwise(word.parts)}
    parts = {part for link in links for part in link} - {word.term for word in question.words}
    return [
        (at, term)
        for at, term in found
        if term not in parts or not links.isdisjoint(pairwise(held[max(at - 1, 0) : at + 2]))
    ]


def _terms_per_word(held: Sequence[str]) -> float:
    """A text without spaces is indexed by each character and each pair, so it only looks long."""
    unspaced = sum(is_unspaced(term[0]) for term in held if not term.isascii())
    return len(held) / (len(held) - unspaced + unspaced / _TERMS_PER_UNSPACED_WORD) if held else 1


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


def _stretches(
    found: Sequence[tuple[int, str]], names: int, length: int, width: int
) -> list[set[str]]:
    """The terms found in each of some overlapping stretches. Names belong to every stretch."""
    if length <= width:
        return [{term for _at, term in found}]
    halves: dict[int, set[str]] = {}
    for at, term in found:
        halves.setdefault(at * 2 // width, set()).add(term)
    named = {term for at, term in found if at < names}
    return [terms.union(named, halves.get(half + 1, ())) for half, terms in halves.items()]


def _supplied(question: Question, held: set[str]) -> dict[str, float]:
    """How much of the surprise of each word of the question these terms supply."""
    shares = {question.kin[term]: KIN_SHARE for term in held & question.kin.keys()}
    shares |= dict.fromkeys(held, 1.0)
    touched = {w.term: w.parts for term in sorted(shares) for w in question.words_of.get(term, ())}
    for word in question.spelled_in_pairs:
        if word.parts[0] not in shares:  # many loanwords end alike
            touched.pop(word.term, None)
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
