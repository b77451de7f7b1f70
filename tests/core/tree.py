"""A working tree with some code in it, for notes to cite."""

import textwrap

from core.model.drafts import Draft
from core.model.ids import new_id

CART = '''
    """The shopping cart."""

    import math

    TAX_RATE = 0.2


    def total(items, discount=0):
        """Sum the prices, less any discount."""
        subtotal = sum(item.price * item.quantity for item in items)
        return math.ceil(subtotal * (1 + TAX_RATE)) - discount


    class Cart:
        def __init__(self):
            self.items = []

        def add(self, item):
            if item.quantity < 1:
                raise ValueError("nothing to add")
            self.items.append(item)
'''


class Tree:
    """A project's working tree, and notes that cite it."""

    def __init__(self, root, memory):
        self.root, self.memory = root, memory

    def write(self, path, text):
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        raw = text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode()
        file.write_bytes(raw)

    def read(self, path):
        return (self.root / path).read_text(encoding="utf-8")

    def edit(self, path, old, new):
        text = self.read(path)
        assert old in text
        self.write(path, text.replace(old, new).encode())

    def move(self, old, new):
        (self.root / new).parent.mkdir(parents=True, exist_ok=True)
        (self.root / old).rename(self.root / new)

    def cut(self, path, start, end):
        """Remove and return the text from `start` up to `end`."""
        text = self.read(path)
        piece = text[text.index(start) : text.index(end)]
        self.edit(path, piece, "")
        return piece

    def cite(self, *anchors, text=None, **fields):
        draft = Draft(text or f"Note {new_id()}", anchors=anchors)
        return self.memory.write(draft.replace(**fields)).entry.id

    def entry(self, id):
        return self.memory.show(id).entry

    def state(self, id):
        """The condition and place of the record's only anchor."""
        (sighting,) = self.entry(id).sightings
        return sighting.condition, sighting.place
