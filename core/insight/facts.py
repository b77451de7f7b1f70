"""The facts that hold at a time, as edges between their subjects and objects."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.reading import lookup
from core.records import Status
from core.storage import insight, records
from core.workspace import Workspace

EDGES = 40
#: Slots examined for one graph. Some will hold nothing at the asked time.
_SLOTS = 3 * EDGES


@dataclass(frozen=True)
class Edge:
    id: str
    subject: str
    relation: str
    object: str
    disputed: bool = False


@dataclass(frozen=True)
class Graph:
    edges: Sequence[Edge]
    more: bool


def graph(ws: Workspace, name: str, as_of: int | None, known_at: int | None) -> Graph:
    """The last written facts that mention `name`."""
    heads = insight.fact_slots(ws.db, name, as_of, known_at, _SLOTS)
    states = lookup.states_at(ws, (id for id, _slot in heads), as_of, known_at)
    holding = [
        id
        for _head, slot in heads
        for id in records.ids_in_slot(ws.db, slot)
        if id in states and states[id].status is Status.CURRENT
    ]
    edges = [
        Edge(
            entry.id, triple.subject, triple.relation, triple.object, bool(states[entry.id].rivals)
        )
        for entry in lookup.by_ids(ws, holding[:EDGES])
        if (triple := entry.record.triple)
    ]
    return Graph(edges, len(holding) > EDGES or len(heads) == _SLOTS)
