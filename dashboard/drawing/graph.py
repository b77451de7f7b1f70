"""Laying facts out from left to right, subjects before their objects. Units are pixels.

A name's own facts hang from one box. Any other fact that leads to it gets a repeat of that box,
so no lines cross and every label is beside its own arrow.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from core.memory.insight import Edge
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
    is_repeat: bool


@dataclass(frozen=True)
class Line:
    edge: Edge
    start: Node
    end: Node

    @property
    def path(self) -> str:
        x, y, to = self.start.x + NODE_WIDTH, self.start.y, self.end.y
        return f"M{x} {y}C{x + _BEND // 2} {y} {x + _BEND // 4} {to} {x + _BEND} {to}H{self.end.x}"


class Drawing:
    node_width, node_height = NODE_WIDTH, NODE_HEIGHT

    def __init__(self, edges: Sequence[Edge]) -> None:
        self.nodes: list[Node] = []
        self.lines: list[Line] = []
        self._leaving: dict[str, list[Edge]] = {}
        for edge in sorted(edges, key=lambda e: (plain(e.subject), e.relation, e.object)):
            self._leaving.setdefault(plain(edge.subject), []).append(edge)
        #: For each name that has its box, the fact that leads there.
        self._reached_by: dict[str, Edge | None] = {}
        self._next_y = _MARGIN + _ROW // 2
        objects = {plain(edge.object) for edge in edges}
        # Subjects that are nobody's object go first; what is left after them is part of a cycle.
        for key in sorted(self._leaving, key=lambda key: key in objects):
            if key not in self._reached_by:
                self._reach_from(key)
                self._place(self._leaving[key][0].subject, None, _MARGIN)
                self._next_y += _ROW // 2

    @property
    def width(self) -> int:
        return max((node.x for node in self.nodes), default=0) + NODE_WIDTH + _MARGIN

    @property
    def height(self) -> int:
        return max((node.y for node in self.nodes), default=0) + _ROW // 2 + _MARGIN

    def _reach_from(self, root: str) -> None:
        """Breadth first, which keeps the drawing as narrow as it can be."""
        self._reached_by[root] = None
        queue = [root]
        for key in queue:
            for edge in self._leaving.get(key, ()):
                if (reached := plain(edge.object)) not in self._reached_by:
                    self._reached_by[reached] = edge
                    queue.append(reached)

    def _place(self, name: str, via: Edge | None, x: int) -> Node:
        """A box with nothing after it gets a row, and any other the middle of its objects'."""
        is_repeat = self._reached_by[plain(name)] is not via
        edges = [] if is_repeat else self._leaving.get(plain(name), [])
        ends = [self._place(edge.object, edge, x + NODE_WIDTH + _GAP) for edge in edges]
        if ends:
            y = (ends[0].y + ends[-1].y) // 2
        else:
            y, self._next_y = self._next_y, self._next_y + _ROW
        node = Node(name, x, y, bool(edges), is_repeat)
        self.nodes.append(node)
        self.lines += (Line(edge, node, end) for edge, end in zip(edges, ends, strict=True))
        return node
