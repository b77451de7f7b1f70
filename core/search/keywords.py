"""Keyword retrieval at a cost that does not grow with the store.

Ranking every record that holds any of the terms is what makes a long query slow. So only the
rarest terms choose a few dozen candidates, which are then scored on all of them.
"""

from __future__ import annotations

import json

from core.base.value import Value
from core.records import Status
from core.search import eligible
from core.search.question import (
    KIN_SHARE,
    Corpus,
    match,
    near_spellings,
    terms_of,
    topic_words,
    weigh,
)
from core.storage import entries
from core.storage.keyword_index import RECORD_COUNT, TERM_COUNT, held_terms
from core.storage.records import AMONG, listed
from core.text.english import is_everyday

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from core.search.eligible import Scope, Standing
    from core.search.question import Match, Question
    from core.storage.database import Database


#: A longer query has words enough without guessing at others.
_MOST_WORDS_FOR_KIN = 12
_SHORTEST_PREFIX, _SHORTEST_GUESS = 4, 6
#: Passing over a record that is out of scope costs about this share of reading one.
_SKIPPING_COST = 0.25
_SHORTLIST, _LENGTH_GRACE = 2, 3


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
        self.question = self._question(text)

    def size(self, scope: Scope) -> int:
        """How many records have the scope's kinds and statuses."""
        return sum(
            count
            for (status, kind), count in self._sizes.items()
            if status in scope.statuses and kind in scope.kinds
        )

    def candidates(self, scope: Scope, limit: int) -> list[Standing]:
        """About `limit` likely matches."""
        question, size = self.question, self.size(scope)
        counts = question.corpus.counts
        terms = sorted((question.weights.keys() | question.kin.keys()) & counts.keys())
        if not size or not terms:
            return []
        terms.sort(key=counts.__getitem__)
        chosen = self._affordable(terms, size)
        found = self._likeliest(chosen, scope, limit)
        if self._effort.thorough and len(found) < limit // 4 and len(chosen) < len(terms):
            return self._likeliest(terms, scope, limit)
        return found

    def matches(self, seqs: Iterable[int]) -> dict[int, Match]:
        """How well each of these records matches, in the order given. Purged ones are left out."""
        wanted = list(seqs)
        if new := [seq for seq in wanted if seq not in self._matches]:
            for seq, (head, content) in held_terms(self._db, new).items():
                self._matches[seq] = match(self.question, head, content)
        return {seq: self._matches[seq] for seq in wanted if seq in self._matches}

    def _likeliest(self, terms: list[str], scope: Scope, limit: int) -> list[Standing]:
        columns = NOTES if scope.kinds <= eligible.DELIBERATE_KINDS else TALK
        if 0 < len(terms) <= 2:  # so many records would tie that repeats and length must tell
            return eligible.first(self._db, ranked(self._db, terms, columns), scope, limit)
        weights, kin = self.question.weights, self.question.kin
        tally: dict[int, float] = {}
        for term, seqs in zip(terms, holders(self._db, terms, columns), strict=True):
            weight = weights.get(term) or weights.get(kin[term], 0) * KIN_SHARE
            for seq in seqs:
                tally[seq] = tally.get(seq, 0) + weight
        ordered = sorted(sorted(tally, reverse=True), key=tally.__getitem__, reverse=True)
        found = eligible.first(self._db, ordered, scope, limit * _SHORTLIST)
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
        sentences = topic_words(text)
        asked = [word for sentence in sentences for word in sentence]
        terms = list(dict.fromkeys(terms_of(asked)))
        counts = term_counts(self._db, [RECORD_COUNT, TERM_COUNT, *terms])
        records, length = counts.pop(RECORD_COUNT, 0), counts.pop(TERM_COUNT, 1)
        kin: dict[str, str] = {}
        if self._effort.thorough and len(asked) <= _MOST_WORDS_FOR_KIN:
            for term in terms:
                related = self._related(term, known=term in counts)
                kin |= {other: term for other in related if other not in terms}
                counts |= related
        dead = sum(n for (status, _kind), n in self._sizes.items() if status == Status.SUPERSEDED)
        corpus = Corpus(records, max(records - dead, 1), length / max(records, 1), counts)
        return weigh(sentences, corpus, kin, self._effort.terms)

    def _related(self, term: str, *, known: bool) -> dict[str, int]:
        """Stored terms that extend or shorten `term`, or that it may be a slip for."""
        shortest = _SHORTEST_PREFIX if term.isalpha() else _SHORTEST_GUESS  # a commit, cut short
        if len(term) < shortest or "." in term or is_everyday(term):
            return {}
        guesses = {term[:end] for end in range(shortest + 1, len(term))}
        if not known and len(term) >= _SHORTEST_GUESS and term.isascii() and term.isalpha():
            guesses |= near_spellings(term)
        related = term_counts(self._db, guesses) | completions(self._db, term, 3)
        return {other: count for other, count in related.items() if not is_everyday(other)}


#: The columns that hold deliberate records, and those that hold conversation.
NOTES, TALK = "{head body}", "talk"


def term_counts(db: Database, terms: Iterable[str]) -> dict[str, int]:
    """How many records hold each term. Terms that none holds are left out."""
    return dict(
        db.rows(f"SELECT term, records FROM search_terms WHERE term {AMONG}", [listed(terms)])
    )


def completions(db: Database, prefix: str, limit: int) -> dict[str, int]:
    """The commonest longer terms that start with `prefix`, with their counts."""
    return dict(
        db.rows(
            "SELECT * FROM (SELECT term, records FROM search_terms "
            "WHERE term > ?1 AND term < ?1 || char(1114111) LIMIT 200) "
            "ORDER BY records DESC, term LIMIT ?2",
            (prefix, limit),
        )
    )


def holders(db: Database, terms: Iterable[str], columns: str) -> list[list[int]]:
    """For each term, the seqs of the records that hold it."""
    lists = db.column(
        "SELECT (SELECT json_group_array(rowid) FROM search WHERE search MATCH term.value) "
        "FROM json_each(?) term",
        [listed(f'{columns}: "{term}"' for term in terms)],
    )
    return [json.loads(each) for each in lists]


def ranked(db: Database, terms: Iterable[str], columns: str) -> list[int]:
    """The seqs of the records that hold any of the terms, by FTS5's own rank."""
    any_term = " OR ".join(f'"{term}"' for term in terms)
    return db.column(
        "SELECT rowid FROM search WHERE search MATCH ? ORDER BY bm25(search, 2, 1, 1), rowid DESC",
        [f"{columns}: ({any_term})"],
    )
