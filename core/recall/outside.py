"""Personal and linked memory in a digest and on a prompt, each within its share of the room.

They are judged as if they were records of the project, by the question that its own matching
made. So a small store has no lower bar, and none is opened or asked anew.
"""

from __future__ import annotations

from itertools import zip_longest

from ..model.records import Scope, Status
from ..share.scopes import cards, precedence, queries
from ..store import lookup
from . import items, order, page
from .search import verdicts
from .search.question import match

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence, Set

    from ..model.entries import Entry
    from ..share.scopes.cards import Item
    from ..share.scopes.outer import Outer
    from ..store.workspace import Workspace
    from .page import Page
    from .search.question import Question


#: The most of a page that is personal. Links are sure of a little, and get more if it is spare.
_PERSONAL_SHARE, _LINKED_SHARE, _LINKED_SHARE_IF_SPARE = 1 / 4, 1 / 10, 1 / 3
#: Characters in an item beside its text, and in a usual item.
_FRAME, _USUAL = 35, 80
_MOST_CHANGES, _BATCH = 200, 12

#: Records that are judged, of all outer stores together.
_DEPTH = 6
#: Holders of terms that are tallied in one store, those of the rarest terms first.
_POSTINGS = 150
#: A match this far behind the best one is about something else.
_RUNNER_UP = 0.65


class Outside:
    """The outer stores' items that the project does not override, the best first."""

    def __init__(self, ws: Workspace, others: Sequence[Outer], room: int, query: str = "") -> None:
        self._ws, self._others, self._whole = ws, others, room
        self._longest = room * _PERSONAL_SHARE / 2
        self._cards = [cards.of(outer) for outer in others]
        self._used = dict.fromkeys(page.OUTER, 0)
        self.cursors = tuple(card.cursor for card in self._cards)
        self.size = sum(card.size for card in self._cards)
        found: dict[Scope, list[list[Item]]] = {scope: [] for scope in page.OUTER}
        own = ""
        for outer, card in zip(others, self._cards, strict=True):
            found[outer.project.scope].append(self._best(outer, card, query))
            own += "" if outer.is_linked else card.slots
        #: Live records that a page could show, less those that were found to be overridden.
        self.count = sum(card.count for card in self._cards)
        self._waiting: dict[Scope, list[Item]] = {}
        taken: set[str] = set()
        for scope, lists in found.items():
            # Links take turns, so that a large one cannot hide a small one.
            offered = [item for turn in zip_longest(*lists) for item in turn if item]
            self._waiting[scope] = self._standing(scope, offered, taken, own)

    def place_shares(self, sheet: Page, held: Set[str] = frozenset()) -> None:
        self._place(sheet, Scope.PERSONAL, _PERSONAL_SHARE, held)
        self._place(sheet, Scope.LINKED, _LINKED_SHARE, held)

    def place_in_spare_room(self, sheet: Page, held: Set[str] = frozenset()) -> None:
        self._place(sheet, Scope.LINKED, _LINKED_SHARE_IF_SPARE, held)

    def changes(self, since: Sequence[int]) -> tuple[list[Entry], list[Entry]]:
        """What has ended and what has begun after these cursors. If they do not fit, all is new."""
        if len(since) != len(self.cursors):
            since = [0] * len(self.cursors)
        found: list[Entry] = []
        for outer, then, now in zip(self._others, since, self.cursors, strict=True):
            with outer.spared():
                if then != now:
                    then *= then < now
                    rows = order.changed_since(outer.db, outer.view, then, cards.kinds(outer))
                    found += lookup.by_seqs(outer, [row[0] for row in rows[:_MOST_CHANGES]])
        begun = [e for e in found if any(e.id in card.ids for card in self._cards)]
        ended = [e for e in found if e.status not in (Status.CURRENT, Status.PROPOSED)]
        return ended, precedence.standing(self._ws, begun)

    def _place(self, sheet: Page, scope: Scope, share: float, held: Set[str]) -> None:
        """Add items until the scope has this share of the page. A long one is only named."""
        limit, rest = int(self._whole * share), []
        for item in self._waiting[scope]:
            before = sheet.room
            left = min(limit - self._used[scope], before)
            is_long = item[1] > self._longest and len(item[2]) == 1
            if (items.NAME_WIDTH if is_long else item[1]) + _FRAME > left:
                rest.append(item)
                continue
            if all(id in held for id in item[4]):  # it has had its part of the share
                self._used[scope] += item[1] + _FRAME
                continue
            shown, why = cards.entries(item), f"{scope}, within its share"
            is_whole = item[1] + _FRAME <= left and (not is_long or shown[0].state.pinned)
            section, render = (page.OUTER[scope], None) if is_whole else (page.NAMED, items.mention)
            if not sheet.add(section, shown, why, keep_free=before - left, render=render):
                rest.append(item)
            self._used[scope] += before - sheet.room
        self._waiting[scope] = rest

    def retired(self, held: Set[str]) -> list[Entry]:
        """Those of these ids that are an outer store's, and no longer hold there."""
        ended = [id for id in held if not any(id in card.ids for card in self._cards)]
        found: list[Entry] = []
        for outer in self._others if ended else ():
            with outer.spared():
                found += [entry for entry in lookup.by_ids(outer, ended) if not entry.is_current]
        return found

    def _standing(self, scope: Scope, offered: list[Item], taken: set[str], own: str) -> list[Item]:
        """Enough of those that nothing overrides to fill any share."""
        kept: list[Item] = []
        for start in range(0, len(offered), _BATCH):
            shown = (item[1] + _FRAME for item in kept if item[1] <= self._longest)
            if sum(shown) > self._whole * _LINKED_SHARE_IF_SPARE:
                break
            batch = offered[start : start + _BATCH]
            slots = (slot for item in batch for slot in item[2])
            values = (value for item in batch for value in item[3])
            taken |= queries.taken(self._ws.db, self._ws.view, slots, values)
            free = [item for item in batch if precedence.takes(scope, item[2], item[3], taken, own)]
            self.count -= len(batch) - len(free)
            kept += free
        return kept

    def _best(self, outer: Outer, card: cards.Card, query: str) -> list[Item]:
        most = int(self._whole * _LINKED_SHARE_IF_SPARE) // _USUAL
        if card.count and (query.strip() or min(most, card.count) > cards.MOST):
            with outer.spared():
                most, first = max(most, cards.MOST), []
                if query.strip():
                    from .search import searching

                    first = list(searching.relevance(outer, query, most))
                return cards.best(outer, most, first)
        return card.items()


def on_prompt(
    ws: Workspace, others: Sequence[Outer], question: Question, typed: str, known: Set[str]
) -> list[Entry]:
    """Personal ones first. A glance at each card will do, unless there is something to give."""
    held = {outer: cards.of(outer, glance=True) for outer in others}
    found = _matching(held, question, known)
    if changed := {outer: new for outer, _ in found if (new := cards.of(outer)) != held[outer]}:
        found = _matching(held := held | changed, question, known)
    entries = [entry for outer, id in found for entry in _entry(outer, held[outer], id)]
    fresh = [e for e in entries if not (e.record.is_candidate and e.record.text in typed)]
    return precedence.standing(ws, fresh)


def _matching(
    held: dict[Outer, cards.Card], question: Question, known: Set[str]
) -> list[tuple[Outer, str]]:
    indexes = {outer: card.index() for outer, card in held.items() if card.ids}
    shared = {outer: question.sought & index[0].keys() for outer, index in indexes.items()}
    question = _in_one_corpus(question, [(shared[o], index) for o, index in indexes.items()])
    tallies = [
        (weight, outer, index[1][number])
        for outer, index in indexes.items()
        for number, weight in _tally(question, shared[outer], index).items()
    ]
    tallies.sort(key=lambda each: -each[0])
    worthy: dict[tuple[Outer, str], float] = {}
    for _weight, outer, (head, content, ids) in tallies[:_DEPTH]:
        if verdicts.is_worth_injecting(question, found := match(question, head, content)):
            for id in ids.split():
                worthy.setdefault((outer, id), found.evidence)
    bar = max(worthy.values(), default=0) * _RUNNER_UP
    best = [each for each in worthy if worthy[each] >= bar and each[1] not in known]
    return sorted(best, key=lambda each: (each[0].is_linked, -worthy[each]))


def _in_one_corpus(question: Question, found: list[tuple[Set[str], cards.Index]]) -> Question:
    """A word that is common in a link tells little, even if the project never uses it."""
    counts, more = dict(question.corpus.counts), 0
    for terms, (holders, records) in found:
        more += len(records)
        for term in terms:
            counts[term] = counts.get(term, 0) + len(holders[term])
    corpus = question.corpus
    corpus = corpus.replace(records=corpus.records + more, live=corpus.live + more, counts=counts)
    surprise = {term: corpus.surprise(term) for term in question.surprise}
    return question.replace(
        corpus=corpus,
        surprise=surprise,
        total=sum(surprise[word.term] for word in question.words),
        sentences=tuple(
            (said, sum(map(surprise.__getitem__, sorted(said)))) for said, _ in question.sentences
        ),
    )


def _tally(question: Question, terms: Set[str], index: cards.Index) -> dict[int, float]:
    holders, left = index[0], _POSTINGS
    tally: dict[int, float] = {}
    for term in sorted(sorted(terms), key=lambda term: len(holders[term])):
        weight = question.surprise.get(term, 0)
        for number in map(ord, holders[term][:left]):
            tally[number] = tally.get(number, 0) + weight
        if (left := left - len(holders[term])) <= 0:
            break
    return tally


def _entry(outer: Outer, card: cards.Card, id: str) -> list[Entry]:
    for item in card.items():
        if id in item[4]:
            return cards.entries(item)
    with outer.spared():
        return lookup.by_ids(outer, [id])
    return []
