"""What the run was promised, and so what the store must hold afterwards."""

import itertools
import threading
from collections import Counter
from dataclasses import dataclass, field

WORDS = "cart price queue retry token cache index refund coupon ledger invoice socket".split()  # noqa: SIM905


@dataclass
class Write:
    id: str  #: whole, or the prefix that a tool showed
    text: str
    shared: bool
    #: Any of these may be its status. A decision that was sent and not answered may have held.
    statuses: set[str] = field(default_factory=lambda: {"current"})


class Ledger:
    def __init__(self):
        self.writes = []
        self.lines = []  #: (key, line) of each acknowledged append
        self.purged = []  #: (id, a word that no file may hold)
        self.counts = Counter()
        self.peaks = Counter()
        self._numbers = itertools.count()
        self._lock = threading.Lock()

    def word(self):
        """One that no other text has, by which search must find the text."""
        with self._lock:
            return f"zq{next(self._numbers):06}x"

    def text(self, chance):
        return " ".join([self.word(), *chance.choices(WORDS, k=chance.choice([3, 30, 300]))]) + "."

    def acknowledged(self, source, write):
        self.writes.append(write)
        self.count(f"writes through {source}")
        return write

    def count(self, what):
        with self._lock:
            self.counts[what] += 1

    def peak(self, what, value):
        with self._lock:
            self.peaks[what] = max(self.peaks[what], value)
