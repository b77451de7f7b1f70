"""Laying facts out from left to right, subjects before their objects. Units are pixels.

A name's own facts hang from one box. Any other fact that leads to it gets a repeat of that box,
so no lines cross and every label is beside its own arrow.
"""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from unicodedata import east_asian_width

from core.health.views.facts import Edge
from core.model.records import plain
from dashboard.wording import line

NODE_WIDTH, NODE_HEIGHT, LABEL_WIDTH = 190, 30, 130
_BEND, _BETWEEN, _MARGIN = 36, 14, 12
_GAP = _BEND + LABEL_WIDTH + 12
#: The height of a line of text, and the columns that fit in a box and above an arrow.
_LINE, _NAME_COLUMNS, _LABEL_COLUMNS = 18, 21, 18
#: Only a name that is a paragraph is cut.
_LONGEST = 300


def lines_of(text: str, columns: int) -> list[str]:
    """Wrapped here and not by the browser, so that the layout knows each height."""
    text = line(text, _LONGEST)
    wide = sum(east_asian_width(letter) in "WF" for letter in text)
    capitals = sum(letter.isupper() for letter in text)
    fitting = columns * len(text) / (len(text) + wide + capitals / 2 or 1)
    return textwrap.wrap(text, max(int(fitting), 1))


def _height(name: str) -> int:
    return NODE_HEIGHT + _LINE * (max(len(lines_of(name, _NAME_COLUMNS)), 1) - 1)


@dataclass(frozen=True)
class Node:
    name: str
    x: int
    y: int  #: of its middle
    is_subject: bool
    is_repeat: bool

    @property
    def lines(self) -> list[str]:
        return lines_of(self.name, _NAME_COLUMNS)

    @property
    def height(self) -> int:
        return _height(self.name)


@dataclass(frozen=True)
class Line:
    edge: Edge
    start: Node
    end: Node

    @property
    def lines(self) -> list[str]:
        return lines_of(self.edge.relation, _LABEL_COLUMNS)

    @property
    def path(self) -> str:
        x, y, to = self.start.x + NODE_WIDTH, self.start.y, self.end.y
        return f"M{x} {y}C{x + _BEND // 2} {y} {x + _BEND // 4} {to} {x + _BEND} {to}H{self.end.x}"


class Drawing:
    node_width, line_height = NODE_WIDTH, _LINE

    def __init__(self, edges: Sequence[Edge]) -> None:
        self.nodes: list[Node] = []
        self.lines: list[Line] = []
        self._leaving: dict[str, list[Edge]] = {}
        for edge in sorted(edges, key=lambda e: (plain(e.subject), e.relation, e.object)):
            self._leaving.setdefault(plain(edge.subject), []).append(edge)
        #: For each name that has its box, the fact that leads there.
        self._reached_by: dict[str, Edge | None] = {}
        self._next_y = _MARGIN
        objects = {plain(edge.object) for edge in edges}
        # Subjects that are nobody's object go first; what is left after them is part of a cycle.
        for key in sorted(self._leaving, key=lambda key: key in objects):
            if key not in self._reached_by:
                self._reach_from(key)
                self._place(self._leaving[key][0].subject, None, _MARGIN, 0)
                self._next_y += _BETWEEN

    @property
    def width(self) -> int:
        return max((node.x for node in self.nodes), default=0) + NODE_WIDTH + _MARGIN

    @property
    def height(self) -> int:
        return self._next_y

    def _reach_from(self, root: str) -> None:
        """Breadth first, which keeps the drawing as narrow as it can be."""
        self._reached_by[root] = None
        queue = [root]
        for key in queue:
            for edge in self._leaving.get(key, ()):
                if (reached := plain(edge.object)) not in self._reached_by:
                    self._reached_by[reached] = edge
                    queue.append(reached)

    def _place(self, name: str, via: Edge | None, x: int, row: int) -> Node:
        """A box with nothing after it gets a row, and any other the middle of its objects'.

        `row` is the height that the boxes and labels on the way here need.
        """
        label = len(lines_of(via.relation, _LABEL_COLUMNS)) if via else 0
        row = max(row, _height(name), label * _LINE * 2 - _BETWEEN)
        is_repeat = self._reached_by[plain(name)] is not via
        edges = [] if is_repeat else self._leaving.get(plain(name), [])
        ends = [self._place(edge.object, edge, x + NODE_WIDTH + _GAP, row) for edge in edges]
        if ends:
            y = (ends[0].y + ends[-1].y) // 2
        else:
            y, self._next_y = self._next_y + row // 2, self._next_y + row + _BETWEEN
        node = Node(name, x, y, bool(edges), is_repeat)
        self.nodes.append(node)
        self.lines += (Line(edge, node, end) for edge, end in zip(edges, ends, strict=True))
        return node
