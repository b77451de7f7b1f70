"""`memory.insight`: read models for a person looking at memory."""

from __future__ import annotations

from core.base.limits import storable
from core.insight import browsing, facts, given, health, projects, sessions, timeline, versions
from core.insight.browsing import Filter, Showing
from core.insight.differences import Piece, contrast
from core.insight.facts import Edge, Graph
from core.insight.given import RETENTION, Log, SessionLog
from core.insight.health import Health
from core.insight.paging import Page
from core.insight.timeline import Lane, Span
from core.records.entries import Detail, Entry
from core.search.answers import Answer, Hit
from core.workspace import Workspace

__all__ = [
    "RETENTION",
    "Edge",
    "Filter",
    "Graph",
    "Health",
    "Insight",
    "Lane",
    "Log",
    "Page",
    "SessionLog",
    "Showing",
    "Span",
]


class Insight:
    def __init__(self, ws: Workspace) -> None:
        self._ws = ws

    def health(self) -> health.Health:
        return health.health(self._ws)

    def projects(self) -> dict[str, str]:
        return projects.reachable(self._ws)

    def browse(self, wanted: browsing.Filter) -> Page[Entry]:
        return browsing.browse(self._ws, wanted)

    def search(
        self, text: str, mode: str | None, wanted: browsing.Filter
    ) -> tuple[Answer, Page[Hit]]:
        return browsing.search(self._ws, text, mode, wanted)

    def changes(self, detail: Detail) -> versions.Changes:
        return versions.changes(detail)

    def contrast(self, first: Entry, second: Entry) -> tuple[list[Piece], list[Piece]]:
        return contrast(first.record.text, second.record.text)

    def timeline(
        self, name: str = "", as_of: int | None = None, known_at: int | None = None, page: int = 1
    ) -> Page[timeline.Lane]:
        return timeline.timeline(self._ws, storable(name), as_of, known_at, page)

    def graph(
        self, name: str = "", as_of: int | None = None, known_at: int | None = None
    ) -> facts.Graph:
        return facts.graph(self._ws, storable(name), as_of, known_at)

    def recent_sessions(self, page: int = 1) -> Page[sessions.Summary]:
        return sessions.recent(self._ws, page)

    def session(self, id: str) -> sessions.Session:
        return sessions.one(self._ws, id)

    def log(self, limit: int | None = None) -> Log:
        """The very text that hooks gave to the latest sessions."""
        return given.latest(self._ws, limit)

    def session_log(self, id: str) -> SessionLog:
        """The same for one session, by its id or a prefix. NotFound if none is known."""
        return given.of_session(self._ws, id)
