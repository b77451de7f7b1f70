"""Finding the current records that a record repeats or contradicts, and keeping such pairs."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from ..model.entries import Entry
from ..model.records import SESSION_KINDS, Kind, Record, Status, plain
from ..store import anchors, duplicates, entries, keyword_index, lookup, rows
from ..store.workspace import Workspace
from ..text import terms
from ..text.likeness import Likeness, compare
from ..text.likeness.opposition import lean_apart
from ..text.likeness.statement import Statement
from ..text.quoting import excerpt

#: They tell of one piece of work, and are meant to resemble the last one.
NEVER_COMPARED = SESSION_KINDS | {Kind.HANDOFF}
_DECIDING = (Kind.DECISION, Kind.CONSTRAINT, Kind.PREFERENCE, Kind.NOTE)
_PER_ANCHOR = 30
_COMPARED = 600
_ANY_SEQ = 2**62
_RAREST = 9
_GROUPS = 3
_PER_QUERY = 8
#: More contradictions than this are the rows of a list, which all hold.
_MOST = 3
_REMEMBERED = 20_000
_WORTH_LOADING = 2_000
_Holding = Callable[[tuple[str, ...], int, tuple[int, int], int], list[int]]

_FLAGGED = (Status.CURRENT, Status.PROPOSED)
_VERBS = {Likeness.REPEATS: "nearly repeats", Likeness.CONTRADICTS: "may contradict"}
_QUOTED = 100


class Finder:
    """Keeps what it has read, so one finder serves a whole sweep."""

    def __init__(self, ws: Workspace, *, for_all: bool = False) -> None:
        self._db, self._view = ws.db, ws.view
        self._holding: _Holding = partial(duplicates.holding, ws.db, ws.view)
        if for_all and rows.last_seq(ws.db) > _WORTH_LOADING:
            from .postings import Postings  # it loads numpy

            self._holding = Postings(ws.db, ws.view).holding
        self._read: dict[int, tuple[Record, Statement]] = {}

    def alike(self, seq: int, *, older_only: bool = False) -> list[tuple[Record, Likeness]]:
        """What the record at `seq` repeats or contradicts, leaving out settled pairs."""
        if len(self._read) > _REMEMBERED:
            self._read.clear()
        found = []
        for record, statement in self.read([seq]).values():
            near = self._neighbours(record, statement, seq if older_only else _ANY_SEQ)
            for other, its_statement in self.read([s for s in near if s != seq]).values():
                likeness = compare(statement, its_statement)
                if likeness and not _meant_to_differ(record, other, likeness):
                    found.append((other, likeness))
            known = {other.id for other, _ in found}
            opposite = self._opposite(record, seq if older_only else _ANY_SEQ)
            found += [(other, Likeness.CONTRADICTS) for other in opposite if other.id not in known]
        if sum(likeness is Likeness.CONTRADICTS for _, likeness in found) > _MOST:
            found = [pair for pair in found if pair[1] is Likeness.REPEATS]
        return [
            (other, likeness)
            for other, likeness in found[:_MOST]
            if not duplicates.are_distinct(self._db, record.slot, other.slot)
        ]

    def read(self, seqs: list[int]) -> dict[int, tuple[Record, Statement]]:
        if unread := [seq for seq in seqs if seq not in self._read]:
            for seq, record, _state in entries.by_seqs(self._db, self._view, unread):
                self._read[seq] = record, Statement(record.text)
        return {seq: self._read[seq] for seq in seqs if seq in self._read}

    def _opposite(self, record: Record, before: int) -> Iterator[Record]:
        """Decisions on the same code need fewer words in common to be at odds."""
        if not record.anchors or record.kind not in _DECIDING:
            return
        ids = anchors.cited_by(self._db, [anchor.path for anchor in record.anchors], _PER_ANCHOR)
        for seq, other, state in entries.by_ids(self._db, self._view, ids):
            stands = seq < before and state.status is Status.CURRENT and other.kind in _DECIDING
            is_rival = other.slot != record.slot and other.id not in record.supersedes
            is_near = stands and is_rival and _cite_one_place(record, other)
            if is_near and lean_apart(other.text[:_COMPARED], record.text[:_COMPARED]):
                yield other

    def _neighbours(self, record: Record, statement: Statement, before: int) -> list[int]:
        size = len(record.text)
        sizes = (size // 4 - 20, size * 4 + 120)
        found: dict[int, None] = {}
        for group in dict.fromkeys(self._groups(record, statement)):
            found.update(dict.fromkeys(self._holding(group, before, sizes, _PER_QUERY)))
        return list(found)

    def _groups(self, record: Record, statement: Statement) -> Iterator[tuple[str, ...]]:
        """Sets of index terms, one of which a near record is likely to hold in full.

        The rarest words are dealt into three hands, so a record that lacks any two of them
        still holds a whole hand.
        """
        words = {piece for term in statement.topic for piece in term.split()}
        numbers = {word.term for word in terms.words(" ".join(statement.labels))}
        holders = keyword_index.term_counts(self._db, words | numbers)

        def rarest(among: set[str]) -> tuple[str, ...]:
            elsewhere = [term for term in among if holders.get(term, 0) > 1]
            return tuple(sorted(elsewhere, key=lambda term: (holders[term], term))[:_RAREST])

        if rare := rarest(words):
            yield rarest(words | numbers)
            yield from (rare[start::_GROUPS] for start in range(min(_GROUPS, len(rare))))
        if 0 < len(rare) < _GROUPS:
            # So few words are in too many records, and the phrase they begin is not: "timeout is".
            line = terms.terms(record.text)
            start = next((at for at, term in enumerate(line) if term in rare), 0)
            yield (" ".join(line[start : start + len(rare) + 1]),)


def _cite_one_place(one: Record, other: Record) -> bool:
    return any(
        a.path == b.path and (a.symbol == b.symbol or not (a.symbol and b.symbol))
        for a in one.anchors
        for b in other.anchors
    )


def _meant_to_differ(one: Record, other: Record, likeness: Likeness) -> bool:
    """Whether the way they were filed says that both can hold."""
    if one.slot == other.slot or other.id in one.supersedes:
        return True
    if one.triple and other.triple:
        first, second = one.triple, other.triple
        same_question = all(
            plain(a) == plain(b)
            for a, b in ((first.subject, second.subject), (first.relation, second.relation))
        )
        if (same_question and one.multi and other.multi) or _apart(first.subject, second.subject):
            return True
    if likeness is Likeness.REPEATS:
        return False
    cited = [{anchor.path for anchor in record.anchors} for record in (one, other)]
    return (
        (all(cited) and cited[0].isdisjoint(cited[1]))
        or _apart(one.key, other.key, f"{one.text} {other.text}")
        or _apart(one.title, other.title, f"{one.text} {other.text}")
    )


def _apart(name: str | None, other: str | None, explained_by: str = "") -> bool:
    """Whether each name has a word of its own, as "api.timeout" and "db.timeout" do."""
    one, two, known = map(_parts, (name or "", other or "", explained_by))
    return bool(one - two - known and two - one - known)


def _parts(text: str) -> set[str]:
    words = [word for word in terms.words(text) if not word.stop]
    return {part for word in words for part in word.parts or [word.term]}


def flag_alike(ws: Workspace, entry: Entry) -> list[str]:
    """Flag what a record just written collides with, and return a warning for each."""
    if entry.status not in _FLAGGED or entry.record.kind in NEVER_COMPARED:
        return []
    with ws.write() as db:
        found = Finder(ws).alike(entry.seq)
        duplicates.add(db, [(entry.id, other.id, likeness.value) for other, likeness in found])
    return [
        f'This {_VERBS[likeness]} {short} ("{excerpt(other.text, _QUOTED)}"). '
        + _advice(entry, short, through_tools=ws.actor.through_tools)
        for other, likeness in found
        for short in [rows.short_id(ws.db, other.id)]
    ]


def _advice(entry: Entry, other: str, *, through_tools: bool) -> str:
    record = entry.record
    if through_tools:
        same = "content and key" if record.key else "content"
        replace = f'call memory_note with the same {same} and supersedes="{other}"'
        forget = f'call memory_forget(id="{other}")'
        keep = f'call memory_review(id="{entry.short_id}", action="distinct")'
    else:
        replace = f"save it again with --supersedes {other}"
        forget = f'run "backstory forget {other}"'
        keep = f'run "backstory distinct {entry.short_id}"'
    # Neither front end takes `supersedes` with a triple.
    return f"If it supersedes that, {forget if record.triple else replace}; if both hold, {keep}."


@dataclass(frozen=True)
class Pair:
    newer: Entry
    older: Entry
    likeness: Likeness

    def as_json(self) -> dict[str, Any]:
        return {
            "likeness": self.likeness.value,
            "newer": self.newer.as_json(),
            "older": self.older.as_json(),
        }


def open_pairs(ws: Workspace, limit: int | None = None, *, unjudged: bool = False) -> list[Pair]:
    return loaded(ws, duplicates.open_pairs(ws.db, ws.view, limit, unjudged=unjudged))


def loaded(ws: Workspace, pairs: Sequence[tuple[str, str, str]]) -> list[Pair]:
    found = {
        entry.id: entry for entry in lookup.by_ids(ws, (id for pair in pairs for id in pair[:2]))
    }
    return [Pair(found[newer], found[older], Likeness(kind)) for newer, older, kind in pairs]
