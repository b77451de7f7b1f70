"""Keyword retrieval at a cost that does not grow with the store.

Ranking every record that holds any of the terms is what makes a long query slow. So only the
rarest terms choose a few dozen records, which are then scored on all of them.
"""

from __future__ import annotations

import json
from functools import partial

from ...model.records import Status
from ...model.value import Value
from ...store import entries
from ...store.keyword_index import (
    FORMER_THROUGH,
    RECORD_COUNT,
    TERM_COUNT,
    due_terms,
    held_terms,
    term_counts,
)
from ...store.rows import any_of, listed
from ...text.english import is_everyday, may_be_foreign
from ...text.terms import Word, joined_stem, joined_stems, words
from . import eligible
from .question import (
    KIN_SHARE,
    Corpus,
    lines_of,
    match,
    near_spellings,
    terms_of,
    topic_words,
    weigh,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence

    from ...store.database import Database
    from .eligible import Pool, Summary
    from .question import Match, Question


#: A longer query has words enough without guessing at others.
_MOST_WORDS_FOR_KIN = 12
_SHORTEST_PREFIX, _SHORTEST_GUESS = 4, 6
#: Passing over a record that is outside the pool costs about this share of reading one.
_SKIPPING_COST = 0.25
_SHORTLIST, _LENGTH_GRACE = 2, 3
#: The columns that hold deliberate records, and those that hold conversation.
_NOTES, _TALK = "{head body}", "talk"


class Effort(Value):
    """How much one retrieval may spend."""

    terms: int  #: that rank
    postings: int  #: that may be read, for a start
    per_record: float  #: and this many more for each record in the store
    thorough: bool  #: guess at related spellings, and try common terms if rare ones find little


class Keywords:
    """One query against one store's keyword index."""

    def __init__(self, db: Database, view: int, text: str, effort: Effort) -> None:
        self._db = db
        self._effort = effort
        self._sizes = {key: count for key, (count, _) in entries.totals(db, view).items()}
        self._matches: dict[int, Match] = {}
        #: For an asked term, the stored ones that also lead to records which hold it.
        self._also: dict[str, list[str]] = {}
        self._former_through = 0
        self.question = self._question(text)

    def size(self, pool: Pool) -> int:
        """How many records have the pool's kinds and statuses."""
        return sum(
            count
            for (status, kind), count in self._sizes.items()
            if status in pool.statuses and kind in pool.kinds
        )

    def shortlist(self, pool: Pool, limit: int) -> list[Summary]:
        """About `limit` likely matches."""
        question, size = self.question, self.size(pool)
        counts = question.corpus.counts
        terms = sorted((question.weights.keys() | question.kin.keys()) & counts.keys())
        if not size or not terms:
            return []
        terms.sort(key=counts.__getitem__)
        chosen = self._affordable(terms, size)
        found = self._likeliest(chosen, pool, limit)
        if self._effort.thorough and len(found) < limit // 4 and len(chosen) < len(terms):
            return self._likeliest(terms, pool, limit)
        return found

    def matches(self, seqs: Iterable[int]) -> dict[int, Match]:
        """How well each of these records matches, in the order given. Purged ones are left out."""
        wanted = list(seqs)
        if new := [seq for seq in wanted if seq not in self._matches]:
            held = held_terms(self._db, new)
            if self._former_through:
                held |= due_terms(self._db, self._in_doubt(held))
            for seq, (head, content) in held.items():
                self._matches[seq] = match(self.question, head, content)
        return {seq: self._matches[seq] for seq in wanted if seq in self._matches}

    def _in_doubt(self, held: Mapping[int, tuple[str, str]]) -> list[int]:
        """Records of an upgraded store whose "past" may be "paste", if the query has either."""
        stems = joined_stems().intersection(map(joined_stem, self.question.sought))
        return [
            seq
            for seq, texts in (held.items() if stems else ())
            if seq <= self._former_through and not stems.isdisjoint(" ".join(texts).split())
        ]

    def _likeliest(self, terms: list[str], pool: Pool, limit: int) -> list[Summary]:
        spellings = [(term, *self._also.get(term, ())) for term in terms]
        columns = _NOTES if pool.kinds <= eligible.DELIBERATE_KINDS else _TALK
        if 0 < len(terms) <= 2:  # so many records would tie that repeats and length must tell
            return eligible.first(self._db, _ranked(self._db, spellings, columns), pool, limit)
        weights, kin = self.question.weights, self.question.kin
        tally: dict[int, float] = {}
        for term, seqs in zip(terms, _holders(self._db, spellings, columns), strict=True):
            weight = weights.get(term) or weights.get(kin[term], 0) * KIN_SHARE
            for seq in seqs:
                tally[seq] = tally.get(seq, 0) + weight
        ordered = sorted(sorted(tally, reverse=True), key=tally.__getitem__, reverse=True)
        found = eligible.first(self._db, ordered, pool, limit * _SHORTLIST)
        # A long text holds many terms by chance.
        usual = sum(each.size for each in found) / max(len(found), 1)
        found.sort(key=lambda each: -tally[each.seq] / (_LENGTH_GRACE * usual + each.size + 1))
        return found[:limit]

    def _affordable(self, rarest_first: list[str], size: int) -> list[str]:
        corpus, effort = self.question.corpus, self._effort
        left = effort.postings + effort.per_record * corpus.records
        cost = max(size / max(corpus.records, 1), _SKIPPING_COST)
        for taken, term in enumerate(rarest_first):
            left -= corpus.counts[term] * cost
            if left < 0 and (taken >= 2 or not effort.thorough):
                return rarest_first[:taken]
        return rarest_first

    def _question(self, text: str) -> Question:
        sentences, everyday, forms = self._read(text)
        asked = [word for sentence in sentences for word in sentence]
        terms = list(dict.fromkeys(terms_of(asked)))
        counts = term_counts(self._db, [RECORD_COUNT, TERM_COUNT, FORMER_THROUGH, *terms])
        records, length = counts.pop(RECORD_COUNT, 0), counts.pop(TERM_COUNT, 1)
        self._former_through = counts.pop(FORMER_THROUGH, 0)
        also = {term: [joined_stem(term)] for term in terms} if self._former_through else {}
        for form, term in forms.items():
            also.setdefault(term, []).append(form)
        self._count_also(also, counts, records)
        kin: dict[str, str] = {}
        if self._effort.thorough and len(asked) <= _MOST_WORDS_FOR_KIN:
            for term in terms:
                related = self._related(term, known=term in counts)
                kin |= {o: term for o in related if o not in terms and o not in forms}
                counts = related | counts
        dead = sum(n for (status, _kind), n in self._sizes.items() if status == Status.SUPERSEDED)
        live, mean_length = max(records - dead, 1), length / max(records, 1)
        corpus = Corpus(records, live, mean_length, counts, everyday)
        return weigh(sentences, corpus, kin, forms, self._effort.terms)

    def _read(self, text: str) -> tuple[list[list[Word]], set[str], dict[str, str]]:
        """The words to ask and, in another language, its everyday ones and their other forms."""
        lines = lines_of(text)
        said = list(filter(None, map(words, lines)))
        terms = [word.term for sentence in said for word in sentence]
        if not may_be_foreign(text, terms):
            return topic_words(said) or said, set(), {}
        from ...text.languages import Reading

        reading = Reading(lines, term_counts(self._db, {t for t in terms if len(t) == 2}))
        if topics := topic_words(reading.sentences):
            return topics, reading.everyday, reading.forms(partial(_starting_with, self._db))
        return [[Word(word.term, (), stop=True) for word in each] for each in said], set(), {}

    def _count_also(self, also: Mapping[str, list[str]], counts: dict[str, int], most: int) -> None:
        others = {other for term, its in also.items() for other in its if other != term}
        found = term_counts(self._db, others) if others else {}
        for term, its in also.items():
            if held := [other for other in its if other != term and other in found]:
                self._also[term] = held
                counts[term] = min(counts.get(term, 0) + sum(map(found.__getitem__, held)), most)

    def _related(self, term: str, *, known: bool) -> dict[str, int]:
        """Stored terms that extend or shorten `term`, or that it may be a slip for."""
        shortest = _SHORTEST_PREFIX if term.isalpha() else _SHORTEST_GUESS  # a commit, cut short
        if len(term) < shortest or "." in term or is_everyday(term):
            return {}
        guesses = {term[:end] for end in range(shortest + 1, len(term))}
        if not known and len(term) >= _SHORTEST_GUESS and term.isascii() and term.isalpha():
            guesses |= near_spellings(term)
        related = term_counts(self._db, guesses) | _completions(self._db, term, 3)
        return {
            other: count
            for other, count in related.items()
            if not is_everyday(other) and joined_stem(other) != joined_stem(term)
        }


def _completions(db: Database, prefix: str, limit: int) -> dict[str, int]:
    """The commonest longer terms that start with `prefix`, with their counts."""
    return dict(
        db.rows(
            "SELECT * FROM (SELECT term, records FROM search_terms "
            "WHERE term > ?1 AND term < ?1 || char(1114111) LIMIT 200) "
            "ORDER BY records DESC, term LIMIT ?2",
            (prefix, limit),
        )
    )


def _starting_with(db: Database, prefixes: Iterable[str], longest: int) -> list[str]:
    """The shortest stored terms that start with any of these."""
    return db.column(
        "SELECT term FROM json_each(?) prefix CROSS JOIN search_terms "
        "ON term >= prefix.value AND term < prefix.value || char(1114111) "
        "WHERE length(term) <= ? ORDER BY length(term), term LIMIT 150",
        (listed(prefixes), longest),
    )


def _holders(db: Database, spellings: Iterable[Sequence[str]], columns: str) -> list[list[int]]:
    """For each word, the seqs of the records that hold it in any of its spellings."""
    lists = db.column(
        "SELECT (SELECT json_group_array(rowid) FROM search WHERE search MATCH term.value) "
        "FROM json_each(?) term",
        [listed(any_of(columns, terms) for terms in spellings)],
    )
    return [json.loads(each) for each in lists]


def _ranked(db: Database, spellings: Iterable[Sequence[str]], columns: str) -> list[int]:
    """The seqs of the records that hold any of the terms, by FTS5's own rank."""
    return db.column(
        "SELECT rowid FROM search WHERE search MATCH ? ORDER BY bm25(search, 2, 1, 1), rowid DESC",
        [any_of(columns, (term for terms in spellings for term in terms))],
    )
