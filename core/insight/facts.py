"""The facts that hold at a time, as edges between their subjects and objects."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from core.insight.paging import Window
from core.reading import lookup
from core.records import Status, plain
from core.storage import insight
from core.workspace import Workspace

EDGES = 40
#: A letter or digit, but of no script that is written without spaces.
_IN_A_WORD = r"[^\W\u0e00-\u0eff\u3040-\u9fff]"


@dataclass(frozen=True)
class Edge:
    id: str
    subject: str
    relation: str
    object: str
    disputed: bool = False


@dataclass(frozen=True)
class Graph:
    """One page of it."""

    edges: Sequence[Edge]
    more: bool
    number: int = 1
    #: Facts and subjects on all pages. None at another time, when each would have to be resolved.
    total: int | None = None
    subjects: int | None = None


def graph(ws: Workspace, name: str, as_of: int | None, known_at: int | None, page: int) -> Graph:
    """A subject's facts come together, the last written subject first."""
    moment = known_at if as_of is None else as_of
    word = max(name.split(), key=len, default="")
    rows = insight.facts(ws.db, ws.view, word, moment, known_at)
    by_subject: dict[str, list[str]] = {}
    for id, subject, *_ in _naming(plain(name), rows) if name else rows:
        by_subject.setdefault(plain(subject), []).append(id)
    ids, window = [id for its in by_subject.values() for id in its], Window(page, EDGES)
    if moment is None:
        found = window.page(list(_holding(ws, ids[window.offset :][: window.limit], None, None)))
        return Graph(found.results, found.more, page, len(ids), len(by_subject))
    edges = islice(_holding(ws, ids, as_of, known_at), window.offset, window.offset + window.limit)
    found = window.page(list(edges))
    return Graph(found.results, found.more, page)


def _naming(name: str, rows: list[tuple[str, str, str, str]]) -> list[tuple[str, str, str, str]]:
    """The facts with exactly this name in them, and failing any, those with it as whole words."""
    words = re.compile(f"(?<!{_IN_A_WORD}){re.escape(name)}(?!{_IN_A_WORD})")
    exact = [row for row in rows if name in map(plain, row[1:])]
    return exact or [row for row in rows if words.search(plain(" ".join(row[1:])))]


def _holding(
    ws: Workspace, ids: list[str], as_of: int | None, known_at: int | None
) -> Iterator[Edge]:
    for start in range(0, len(ids), 2 * EDGES):
        for entry in lookup.by_ids(ws, ids[start : start + 2 * EDGES], as_of, known_at):
            if entry.status is Status.CURRENT and (fact := entry.record.triple):
                disputed = bool(entry.state.rivals)
                yield Edge(entry.id, fact.subject, fact.relation, fact.object, disputed)
