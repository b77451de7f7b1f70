"""Pages of memories, filtered without a query or found with one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import islice

from core.errors import BadInput
from core.insight.paging import Page, Window
from core.reading import lookup
from core.records import SESSION_KINDS, Kind, Status
from core.records.entries import Entry
from core.search import searching
from core.search.answers import MAX_RESULTS, Answer, Hit, Query
from core.storage import entries, insight
from core.workspace import Workspace

ROWS = 25
_BATCH = 100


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

    def admits(self, entry: Entry) -> bool:
        return self is Showing.ALL or self.value in (entry.status.value, *entry.flags)


@dataclass(frozen=True)
class Filter:
    showing: Showing = Showing.CURRENT
    kind: Kind | None = None
    as_of: int | None = None
    known_at: int | None = None
    page: int = 1

    @property
    def kinds(self) -> list[Kind]:
        """What was captured from conversations would bury the rest, so it comes when asked for."""
        if self.kind:
            return [self.kind]
        return [kind for kind in Kind if self.showing is Showing.ALL or kind not in SESSION_KINDS]


def browse(ws: Workspace, wanted: Filter) -> Page[Entry]:
    """Latest start first."""
    window = Window(wanted.page, ROWS)
    end = window.offset + window.limit
    if wanted.as_of is not None or wanted.known_at is not None:
        return window.page(list(islice(_at_another_time(ws, wanted), window.offset, end)))
    if wanted.showing in (Showing.PINNED, Showing.DISPUTED):
        seqs = insight.marked(ws.db, ws.view, wanted.showing, wanted.kinds)
        return window.page(lookup.by_seqs(ws, seqs[window.offset : end]), len(seqs))
    statuses = list(Status) if wanted.showing is Showing.ALL else [Status(wanted.showing.value)]
    totals = entries.totals(ws.db, ws.view)
    total = sum(totals.get((s, kind), (0, 0))[0] for s in statuses for kind in wanted.kinds)
    return window.page(
        lookup.newest(ws, statuses, wanted.kinds, window.limit, window.offset), total
    )


def search(ws: Workspace, text: str, mode: str | None, wanted: Filter) -> tuple[Answer, Page[Hit]]:
    """The agent's own search, which here neither counts as use nor enters the verdict rates.

    Code symbols are left out, since an open page would keep the code index busy.
    """
    window = Window(wanted.page, ROWS)
    end = window.offset + window.limit
    as_the_agent = wanted.showing is Showing.CURRENT
    is_narrowed = wanted.showing not in (Showing.CURRENT, Showing.ALL)
    query = Query(
        text,
        k=MAX_RESULTS if is_narrowed else min(end, MAX_RESULTS),
        kind=wanted.kind,
        mode=mode,
        as_of=wanted.as_of,
        known_at=wanted.known_at,
        include_all=not as_the_agent,
        counts_as_use=False,
    )
    answer = searching.search(ws, query)
    hits: Sequence[Hit] = [h for h in answer.hits if as_the_agent or wanted.showing.admits(h.entry)]
    return answer, window.page(hits[window.offset : end])


def _at_another_time(ws: Workspace, wanted: Filter) -> Iterator[Entry]:
    """Today's cache narrows the candidates, and the resolver has the last word on each."""
    if wanted.showing not in (Showing.CURRENT, Showing.ALL):
        raise BadInput('A date goes with "current" or "all". Choose one, or clear the date.')
    moment = next(time for time in (wanted.as_of, wanted.known_at) if time is not None)
    # What ended a record may have been learned later, so under `known_at` its end proves nothing.
    ended_by = moment if wanted.showing is Showing.CURRENT and wanted.known_at is None else None
    before = (moment + 1, 0)
    while rows := insight.begun(
        ws.db, ws.view, wanted.kinds, before, ended_by, wanted.known_at, _BATCH
    ):
        before = rows[-1][:2]
        found = lookup.by_ids(ws, (id for *_order, id in rows), wanted.as_of, wanted.known_at)
        yield from filter(wanted.showing.admits, found)
