"""The keyword index in memory, for a sweep that asks it about every record.

It answers as `duplicates.holding` does, which would read each common term's list again and again.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..store import duplicates, rows
from ..store.database import Database


class Postings:
    def __init__(self, db: Database, view: int) -> None:
        self._db, self._view = db, view
        self._holders: dict[str, NDArray[np.int32]] = {}
        #: By seq. One that is not compared has a size that no record is near.
        self._sizes = np.full(rows.last_seq(db) + 1, -(2**31), dtype=np.int32)
        for seq, size in duplicates.compared_sizes(db, view, len(self._sizes)):
            self._sizes[seq] = size

    def holding(
        self, terms: tuple[str, ...], before: int, sizes: tuple[int, int], limit: int
    ) -> list[int]:
        if before > len(self._sizes) or " " in terms[0]:  # a later record, or a phrase
            return duplicates.holding(self._db, self._view, terms, before, sizes, limit)
        seqs, *others = map(self._of, terms)
        seqs = seqs[: seqs.searchsorted(before)]
        for other in others:
            if not (len(seqs) and len(other)):
                return []
            seqs = seqs[other.take(other.searchsorted(seqs), mode="clip") == seqs]
        latest = seqs[::-1][: duplicates.REACH]
        its = self._sizes[latest]
        found: list[int] = latest[(sizes[0] <= its) & (its <= sizes[1])][:limit].tolist()
        return found

    def _of(self, term: str) -> NDArray[np.int32]:
        if term not in self._holders:
            self._holders[term] = np.array(duplicates.holders(self._db, term), dtype=np.int32)
        return self._holders[term]
