"""Laying facts out from left to right, subjects before their objects. Units are pixels."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from core.insight.facts import Edge
from core.records import plain

NODE_WIDTH, NODE_HEIGHT = 150, 30
_GAP, _ROW, _MARGIN = 122, 44, 12
_BEND = 36


@dataclass(frozen=True)
class Node:
    name: str
    x: int
    y: int  #: of its middle
    is_subject: bool


@dataclass(frozen=True)
class Line:
    edge: Edge
    path: str
    label_x: int  #: where the label ends
    label_y: int
    is_crossing: bool  #: it leads to a node that hangs from another


@dataclass(frozen=True)
class Drawing:
    nodes: Sequence[Node]
    lines: Sequence[Line]
    width: int
    height: int
    node_width: int = NODE_WIDTH
    node_height: int = NODE_HEIGHT


def draw(edges: Sequence[Edge]) -> Drawing:
    forest = _Forest(edges)
    nodes = {
        key: Node(
            forest.names[key],
            _MARGIN + forest.columns[key] * (NODE_WIDTH + _GAP),
            round(_MARGIN + (row + 0.5) * _ROW),
            key in forest.leaving,
        )
        for key, row in forest.rows.items()
    }
    lines = [
        _line(edge, nodes[plain(edge.subject)], nodes[plain(edge.object)], edge in forest.branches)
        for edge in edges
    ]
    right = max((node.x for node in nodes.values()), default=0) + NODE_WIDTH
    right = max(right, *(line.label_x for line in lines), 0)
    bottom = max((node.y for node in nodes.values()), default=0) + _ROW // 2
    return Drawing(list(nodes.values()), lines, right + _MARGIN, bottom + _MARGIN)


class _Forest:
    """Hangs each node from one subject. Leaves get a row each, and a subject their middle."""

    def __init__(self, edges: Sequence[Edge]) -> None:
        self.names = {plain(name): name for e in edges for name in (e.object, e.subject)}
        self.leaving: dict[str, list[Edge]] = {}
        for edge in sorted(edges, key=lambda e: (plain(e.subject), e.relation, e.object)):
            self.leaving.setdefault(plain(edge.subject), []).append(edge)
        self.columns: dict[str, int] = {}
        self.rows: dict[str, float] = {}
        self.branches: set[Edge] = set()
        self._next_row = 0.0
        objects = {plain(edge.object) for edge in edges}
        # Subjects that are nobody's object go first; what is left after them is part of a cycle.
        for key in sorted(self.leaving, key=lambda key: key in objects):
            if key not in self.columns:
                self._hang(key, 0)
                self._next_row += 0.5

    def _hang(self, key: str, column: int) -> float:
        self.columns[key] = column
        below = []
        for edge in self.leaving.get(key, ()):
            if plain(edge.object) not in self.columns:
                self.branches.add(edge)
                below.append(self._hang(plain(edge.object), column + 1))
        if not below:
            below.append(self._next_row)
            self._next_row += 1
        self.rows[key] = fmean((below[0], below[-1]))
        return self.rows[key]


def _line(edge: Edge, subject: Node, object: Node, is_branch: bool) -> Line:
    x, y = subject.x + NODE_WIDTH, subject.y
    if is_branch:
        curve = f"C{x + _BEND // 2} {y} {x + _BEND // 4} {object.y} {x + _BEND} {object.y}"
        return Line(edge, f"M{x} {y}{curve}H{object.x}", object.x - 12, object.y - 6, False)
    middle = (y + object.y) // 2
    if object.x > subject.x:
        path = f"M{x} {y}C{x + _GAP} {y} {object.x - _BEND} {object.y} {object.x} {object.y}"
        return Line(edge, path, object.x - 12, middle, True)
    # Back or level: swing out to the right and come in from that side.
    end, reach = object.x + NODE_WIDTH, x + _BEND * 2
    path = f"M{x} {y}C{reach} {y} {reach} {object.y + 10} {end} {object.y + 10}"
    return Line(edge, path, x + _GAP - 12, middle, True)
