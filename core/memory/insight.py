"""`memory.insight`: read models for a person looking at memory."""

from __future__ import annotations

from collections.abc import Hashable, Sequence

from ..health import activity, review, stores, verdict
from ..health.reflection import MOST_COUNTED, Reading, reading
from ..health.verdict import Health, Verdict
from ..health.views import browsing, facts, given, learning, sessions, timeline, versions
from ..health.views.browsing import Filter, Showing
from ..health.views.facts import Edge, Graph
from ..health.views.given import RETENTION, Log, SessionLog
from ..health.views.learning import Learned, Overview, Sort
from ..health.views.paging import Page, Window
from ..health.views.timeline import Lane, Span
from ..health.views.versions import Overtaken, Piece, contrast
from ..health.waiting import Waiting, waiting
from ..model.checks import Check
from ..model.entries import Detail, Entry
from ..model.limits import storable
from ..recall.page import Placed
from ..recall.search.answers import MAX_RESULTS, Answer, Hit
from ..share.scopes import outer
from ..store import rows
from ..store.workspace import Workspace

__all__ = [
    "MAX_RESULTS",
    "MOST_COUNTED",
    "RETENTION",
    "Edge",
    "Filter",
    "Graph",
    "Health",
    "Insight",
    "Lane",
    "Learned",
    "Log",
    "Overtaken",
    "Overview",
    "Page",
    "Placed",
    "SessionLog",
    "Showing",
    "Sort",
    "Span",
    "Window",
]  # fmt: skip


class Insight:
    def __init__(self, ws: Workspace) -> None:
        self._ws = ws

    def health(self, checks: Sequence[Check] | None = None) -> verdict.Health:
        """`checks` are doctor's findings. Without them only the quick ones count."""
        return verdict.health(self._ws, self.quick_checks() if checks is None else checks)

    def verdict(self, checks: Sequence[Check]) -> Verdict:
        """The same without the figures."""
        return verdict.verdict(self._ws, checks, activity.read(self._ws))

    def quick_checks(self) -> list[Check]:
        return verdict.quick_checks(self._ws)

    def stamp(self) -> Hashable:
        return verdict.stamp(self._ws)

    def size(self) -> int:
        """Records in the project's store, in any status."""
        return rows.last_seq(self._ws.db)

    def learned(self) -> Overview:
        return learning.overview(self._ws)

    def learned_of(self, sort: Sort, page: int = 1, *, returned: bool = False) -> Page[Learned]:
        """With `returned`, those that were needed again."""
        return learning.of_sort(self._ws, sort, page, returned=returned)

    def fired(self) -> list[learning.Fired]:
        return learning.fired(self._ws)

    def waiting(self) -> Waiting:
        return waiting(self._ws)

    def reading(self) -> Reading:
        return reading(self._ws)

    def contradicting(self) -> list[Entry]:
        return review.contradicting(self._ws)

    def displaced(self, proposal: Entry) -> list[Entry]:
        return review.displaced(self._ws, proposal)

    def overtaken(self, id: str, revision: str | None = None) -> Overtaken | None:
        return versions.overtaken(outer.holder(self._ws, id), id, revision)

    def counts(self, wanted: Filter) -> browsing.Counts:
        return browsing.counts(self._ws, wanted)

    def find(self, text: str, mode: str | None, wanted: Filter) -> browsing.Found:
        """By words or by id, with how many matches the filter hides."""
        return browsing.search(self._ws, text, mode, wanted)

    def projects(self) -> dict[str, str]:
        return stores.reachable(self._ws)

    def browse(self, wanted: browsing.Filter) -> Page[Entry]:
        return browsing.browse(self._ws, wanted)

    def search(
        self, text: str, mode: str | None, wanted: browsing.Filter
    ) -> tuple[Answer, Page[Hit]]:
        found = self.find(text, mode, wanted)
        return found.answer, found.page

    def changes(self, detail: Detail) -> versions.Changes:
        return versions.changes(detail)

    def contrast(self, first: Entry, second: Entry) -> tuple[list[Piece], list[Piece]]:
        return contrast(first.record.text, second.record.text)

    def timeline(
        self, name: str = "", as_of: int | None = None, known_at: int | None = None, page: int = 1
    ) -> Page[timeline.Lane]:
        return timeline.timeline(self._ws, storable(name), as_of, known_at, page)

    def graph(
        self,
        name: str = "",
        as_of: int | None = None,
        known_at: int | None = None,
        page: int = 1,
        *,
        exact: bool = False,
    ) -> facts.Graph:
        return facts.graph(self._ws, storable(name), as_of, known_at, page, exact=exact)

    def recent_sessions(self, page: int = 1) -> Page[sessions.Summary]:
        return sessions.recent(self._ws, page)

    def session(self, id: str, page: int = 1) -> sessions.Session:
        return sessions.one(self._ws, id, page)

    def log(self, limit: int | None = None) -> Log:
        """The very text that hooks gave to the latest sessions."""
        return given.latest(self._ws, limit)

    def session_log(self, id: str) -> SessionLog:
        """The same for one session, by its id or a prefix. NotFound if none is known."""
        return given.of_session(self._ws, id)
