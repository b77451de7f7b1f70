"""What the run was promised, and so what the store must hold afterwards."""

import itertools
import re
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
    """One for each project, and one for `personal` memory. Its words open with its `mark`."""

    def __init__(self, mark, personal=None):
        self.mark, self.personal = mark, personal
        self.said = []  #: (event, text) of each prompt and reply whose hook has exited
        self.let_through = []  #: the session of each guarded command that was not refused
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
            return f"{self.mark}{next(self._numbers):06}x"

    def text(self, chance, size=None):
        size = size or chance.choice([3, 30, 300])
        return " ".join([self.word(), *chance.choices(WORDS, k=size)]) + "."

    def strays(self, text):
        """The words in it that are neither this ledger's nor personal."""
        own = (self.mark, (self.personal or self).mark)
        return [word for word in re.findall(r"z[a-z]\d{6}x", text) if not word.startswith(own)]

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
