"""Pages of memories, filtered without a query or found with one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import chain, islice

from ...model import ids
from ...model.entries import Entry
from ...model.errors import BadInput
from ...model.records import SESSION_KINDS, Kind, Scope, Status
from ...recall.search import searching
from ...recall.search.answers import MAX_RESULTS, Answer, Hit, Query, Verdict
from ...recall.search.scopes import widened
from ...share.scopes import outer
from ...store import entries, lookup, rows
from ...store.workspace import Workspace
from . import queries
from .paging import Page, Window, paged
from .stores import in_each

ROWS = 25
_BATCH = 100
_TAGS = 50
_SHORTEST_ID = 6


class Showing(StrEnum):
    """Every status, and three more ways to choose."""

    CURRENT = "current"
    PINNED = "pinned"
    DISPUTED = "disputed"
    PROPOSED = "proposed"
    SCHEDULED = "scheduled"
    SUPERSEDED = "superseded"
    DONE = "done"
    FORGOTTEN = "forgotten"
    EVICTED = "evicted"
    REJECTED = "rejected"
    ELSEWHERE = "elsewhere"
    ALL = "all"

    @property
    def statuses(self) -> list[Status]:
        if self in (Showing.PINNED, Showing.DISPUTED):
            return [Status.CURRENT]
        return list(Status) if self is Showing.ALL else [Status(self.value)]

    def admits(self, entry: Entry) -> bool:
        return self is Showing.ALL or self.value in (entry.status.value, *entry.flags)


@dataclass(frozen=True)
class Filter:
    showing: Showing = Showing.CURRENT
    kind: Kind | None = None
    as_of: int | None = None
    known_at: int | None = None
    page: int = 1
    tag: str | None = None
    scope: Scope | None = None

    @property
    def is_dated(self) -> bool:
        return self.as_of is not None or self.known_at is not None

    @property
    def is_narrowed(self) -> bool:
        """Whether it can hide something that the agent's search would find."""
        by_status = self.showing not in (Showing.CURRENT, Showing.ALL)
        return by_status or bool(self.kind or self.tag or self.scope)

    def admits(self, entry: Entry) -> bool:
        """By tag, kind and scope."""
        tags = [tag.lower() for tag in entry.record.tags]
        has_tag = not self.tag or self.tag.lower() in tags
        return (
            has_tag and self.kind in (None, entry.record.kind) and self.scope in (None, entry.scope)
        )

    @property
    def kinds(self) -> list[Kind]:
        """What was captured from conversations would bury the rest, so it comes when asked for."""
        if self.kind:
            return [self.kind]
        return [kind for kind in Kind if self.showing is Showing.ALL or kind not in SESSION_KINDS]


@dataclass(frozen=True)
class Counts:
    """How many there are today under each choice, if the rest of the filter stays."""

    kinds: Mapping[str, int]
    statuses: Mapping[str, int]
    scopes: Mapping[str, int]
    tags: Sequence[str]  #: the commonest


@dataclass(frozen=True)
class Found:
    answer: Answer  #: its verdict is about what the filter lets through
    page: Page[Hit]
    hidden: int = 0  #: matches that the filter keeps out
    by_id: bool = False
    sure: int = 0  #: how many matches there are up to the last full one
    first_loose: str | None = None  #: the id of the match after that


def browse(ws: Workspace, wanted: Filter) -> Page[Entry]:
    """Latest start first."""
    total = None if wanted.is_dated else _count(ws, wanted)
    window = Window(wanted.page, ROWS).within(total)
    is_alone = wanted.scope is Scope.PROJECT or not outer.around(ws)
    start, end = window.offset if is_alone else 0, window.offset + window.limit
    parts = in_each(ws, lambda store: _rows(store, wanted, start, end), wanted.scope)
    found = sorted(chain(*parts), key=lambda entry: -entry.state.valid_from)
    return window.page(found[window.offset - start :], total)


def counts(ws: Workspace, wanted: Filter) -> Counts:
    """A date or a tag leaves only the tags, since each count would be a walk of its own."""
    parts = in_each(ws, lambda store: queries.tags(store.db, wanted.kinds, _TAGS), wanted.scope)
    tags = sorted({*chain(*parts)}, key=str.lower)
    if wanted.tag or wanted.is_dated:
        return Counts({}, {}, {}, tags)
    return Counts(
        {kind: _count(ws, replace(wanted, kind=kind)) for kind in Kind},
        {each: _count(ws, replace(wanted, showing=each)) for each in Showing},
        {scope: _count(ws, replace(wanted, scope=scope)) for scope in Scope},
        tags,
    )


def search(ws: Workspace, text: str, mode: str | None, wanted: Filter) -> Found:
    """The agent's own search, which here neither counts as use nor enters the verdict rates.

    Code symbols are left out, since an open page would keep the code index busy.
    """
    as_the_agent = wanted.showing is Showing.CURRENT
    query = Query(
        text,
        k=MAX_RESULTS,
        kind=wanted.kind,
        mode=mode,
        as_of=wanted.as_of,
        known_at=wanted.known_at,
        include_all=not as_the_agent,
        counts_as_use=False,
    )
    answer = _ask(ws, query)
    if named := _by_id(ws, text):
        hits = tuple(Hit(entry, 1.0, entry.record.text, strong=True) for entry in named)
        page = paged(hits, wanted.page, ROWS)
        return Found(replace(answer, verdict=Verdict.HIT, hits=hits), page, by_id=True)
    shown = [
        hit
        for hit in answer.hits
        if wanted.admits(hit.entry) and (as_the_agent or wanted.showing.admits(hit.entry))
    ]
    sure = max((place + 1 for place, hit in enumerate(shown) if hit.strong), default=0)
    first_loose = shown[sure].entry.id if 0 < sure < len(shown) else None
    found = Found(answer, paged(shown, wanted.page, ROWS), sure=sure, first_loose=first_loose)
    if not wanted.is_narrowed:
        return found
    every = _ask(ws, replace(query, kind=None)).hits if wanted.kind else answer.hits
    hidden = {hit.entry.id for hit in every} - {hit.entry.id for hit in shown}
    if not any(hit.strong for hit in shown):
        answer = replace(answer, verdict=Verdict.WEAK if shown else Verdict.MISS)
    return replace(found, answer=answer, hidden=len(hidden))


def _by_id(ws: Workspace, text: str) -> list[Entry]:
    """Whatever their status. A shorter prefix could be a word."""
    prefix = text.strip().strip("[]#`").lower()
    if len(prefix) < _SHORTEST_ID or prefix.strip(ids.ALPHABET):
        return []
    parts = in_each(ws, lambda s: lookup.by_ids(s, rows.ids_starting(s.db, prefix, ROWS)))
    return list(chain(*parts))


def _ask(ws: Workspace, query: Query) -> Answer:
    own, *others = in_each(ws, lambda store: searching.search(store, query))
    return widened(ws, query, own, others)


def _rows(ws: Workspace, wanted: Filter, start: int, end: int) -> list[Entry]:
    if wanted.is_dated:
        return list(islice(filter(wanted.admits, _at_another_time(ws, wanted)), start, end))
    if (seqs := _picked(ws, wanted)) is not None:
        return lookup.by_seqs(ws, seqs[start:end])
    return lookup.newest(ws, wanted.showing.statuses, wanted.kinds, end - start, start)


def _picked(ws: Workspace, wanted: Filter) -> list[int] | None:
    """The seqs that a tag or a mark picks out, or None if the filter has neither."""
    showing, kinds = wanted.showing, wanted.kinds
    is_mark = showing in (Showing.PINNED, Showing.DISPUTED)
    marked = queries.marked(ws.db, ws.view, showing, kinds) if is_mark else None
    if not wanted.tag:
        return marked
    tagged = queries.tagged(ws.db, ws.view, wanted.tag, showing.statuses, kinds)
    among = set(tagged)
    return tagged if marked is None else [seq for seq in marked if seq in among]


def _count(ws: Workspace, wanted: Filter) -> int:
    return sum(in_each(ws, lambda store: _count_in(store, wanted), wanted.scope))


def _count_in(ws: Workspace, wanted: Filter) -> int:
    if (seqs := _picked(ws, wanted)) is not None:
        return len(seqs)
    totals = entries.totals(ws.db, ws.view)
    return sum(totals.get((s, k), (0, 0))[0] for s in wanted.showing.statuses for k in wanted.kinds)


def _at_another_time(ws: Workspace, wanted: Filter) -> Iterator[Entry]:
    """Today's cache narrows the candidates, and the resolver has the last word on each."""
    if wanted.showing not in (Showing.CURRENT, Showing.ALL):
        raise BadInput('A date goes with "current" or "all". Choose one, or clear the date.')
    moment = next(time for time in (wanted.as_of, wanted.known_at) if time is not None)
    # What ended a record may have been learned later, so under `known_at` its end proves nothing.
    ended_by = moment if wanted.showing is Showing.CURRENT and wanted.known_at is None else None
    before = (moment + 1, 0)
    while rows := queries.begun(
        ws.db, ws.view, wanted.kinds, before, ended_by, wanted.known_at, _BATCH
    ):
        before = rows[-1][:2]
        found = lookup.by_ids(ws, (id for *_order, id in rows), wanted.as_of, wanted.known_at)
        yield from filter(wanted.showing.admits, found)
