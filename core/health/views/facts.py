"""The facts that hold at a time, as edges between their subjects and objects."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

from ...model.limits import storable
from ...model.records import Status, plain
from ...store import lookup
from ...store.workspace import Workspace
from . import queries
from .paging import Window
from .stores import in_each

EDGES = 40


@dataclass(frozen=True)
class Edge:
    id: str
    subject: str
    relation: str
    object: str
    disputed: bool = False
    scope: str | None = None  #: unless it is the project's own


@dataclass(frozen=True)
class Graph:
    """One page of it."""

    edges: Sequence[Edge]
    more: bool
    number: int = 1
    #: Facts and subjects on all pages. None at another time, when each would have to be resolved.
    total: int | None = None
    subjects: int | None = None


def graph(
    ws: Workspace,
    name: str = "",
    as_of: int | None = None,
    known_at: int | None = None,
    page: int = 1,
    *,
    exact: bool = False,
) -> Graph:
    """A subject's facts come together, the last written subject first.

    Each has every word of `name` somewhere in it, or if `exact`, just that name as one part.
    """
    name = storable(name)
    moment = known_at if as_of is None else as_of
    word = max(name.split(), key=len, default="")
    by_subject: dict[str, list[tuple[Workspace, str]]] = {}
    for store, rows in in_each(
        ws, lambda s: (s, queries.facts(s.db, s.view, word, moment, known_at))
    ):
        for id, *parts in rows:
            if not name or _names(list(map(plain, parts)), plain(name), exact=exact):
                by_subject.setdefault(plain(parts[0]), []).append((store, id))
    facts, window = [fact for its in by_subject.values() for fact in its], Window(page, EDGES)
    if moment is None:
        found = window.page(list(_holding(facts[window.offset :][: window.limit], None, None)))
        return Graph(found.results, found.more, page, len(facts), len(by_subject))
    edges = islice(_holding(facts, as_of, known_at), window.offset, window.offset + window.limit)
    found = window.page(list(edges))
    return Graph(found.results, found.more, page)


def _names(parts: list[str], name: str, *, exact: bool) -> bool:
    return name in parts if exact else all(word in " ".join(parts) for word in name.split())


def _holding(
    facts: list[tuple[Workspace, str]], as_of: int | None, known_at: int | None
) -> Iterator[Edge]:
    for start in range(0, len(facts), 2 * EDGES):
        for store, its in groupby(facts[start : start + 2 * EDGES], key=lambda fact: fact[0]):
            for entry in lookup.by_ids(store, (id for _, id in its), as_of, known_at):
                if entry.status is Status.CURRENT and (fact := entry.record.triple):
                    marks = bool(entry.state.rivals), entry.scope_mark
                    yield Edge(entry.id, fact.subject, fact.relation, fact.object, *marks)
