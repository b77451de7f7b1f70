"""A store's vectors in memory, kept warm between searches, and their closeness to a query."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...model.records import Kind
from ...store.database import Database
from . import vectors
from .vectors import Scale

_KIND_CODES = {kind.value: code for code, kind in enumerate(Kind)}
#: Rows widened to floats at a time: few enough to stay in the processor's cache.
_BLOCK = 512
_WARM_STORES = 4
#: A text with many passages has many chances of one being close by accident.
_LATER_PASSAGE = 0.08


@dataclass(frozen=True)
class Matrix:
    """One row for each passage, a record's together. Never changed, so threads can share it."""

    ids: NDArray[np.int64]
    seqs: NDArray[np.int64]
    kinds: NDArray[np.int8]
    data: NDArray[np.int8]
    norms: NDArray[np.float32]

    @cached_property
    def starts(self) -> NDArray[np.intp]:
        """The first row of each record."""
        return np.flatnonzero(np.diff(self.ids, prepend=-1))

    @cached_property
    def later(self) -> NDArray[np.intp]:
        """All other rows."""
        return np.flatnonzero(np.diff(self.ids, prepend=-1) == 0)

    @cached_property
    def first_rows(self) -> NDArray[np.intp]:
        """By seq, the record's first row, or -1 if it has no vector."""
        rows = np.full(self.seqs.max() + 1, -1)
        rows[self.seqs[self.starts]] = self.starts
        return rows


_lock = threading.Lock()
_warm: dict[tuple[str | None, str, int], tuple[object, Matrix]] = {}


def unit(rows: Sequence[Sequence[float]]) -> NDArray[np.float32]:
    array = np.asarray(rows, dtype=np.float64)
    norms = np.maximum(np.linalg.norm(array, axis=1, keepdims=True), 1e-30)
    return np.asarray(array / norms, dtype=np.float32)


def packed(rows: Sequence[Sequence[float]]) -> bytes:
    """One signed byte for each number. Only direction matters, so no scale is kept."""
    array = unit(rows)
    largest = np.maximum(np.abs(array).max(axis=1, keepdims=True), 1e-30)
    return bytes(np.rint(array / largest * 127).astype(np.int8))


def current(db: Database, model: str, width: int) -> Matrix:
    """The model's vectors as stored now, reading only the rows that are not yet in memory."""
    key, signature = (db.path, model, width), vectors.signature(db)
    with _lock:
        known, matrix = _warm.pop(key) if key in _warm else (None, _from_rows([], width))
        if known != signature:
            matrix = _caught_up(matrix, db, model, width)
        _warm[key] = signature, matrix
        if len(_warm) > _WARM_STORES:
            del _warm[next(iter(_warm))]
        return matrix


def _caught_up(old: Matrix, db: Database, model: str, width: int) -> Matrix:
    stored = vectors.keys(db, model)
    pairs = zip(old.ids.tolist(), old.seqs.tolist(), strict=True)
    kept = np.array([stored.get(id) == seq for id, seq in pairs], dtype=bool)
    new = _from_rows(vectors.by_ids(db, stored.keys() - old.ids[kept].tolist()), width)
    columns = ((getattr(old, each.name), getattr(new, each.name)) for each in fields(Matrix))
    return Matrix(*(np.concatenate([before[kept], after]) for before, after in columns))


def _from_rows(rows: Sequence[tuple[Any, ...]], width: int) -> Matrix:
    rows = [row for row in rows if len(row[3]) % width == 0]
    passages = [len(row[3]) // width for row in rows]
    data = np.frombuffer(b"".join(row[3] for row in rows), dtype=np.int8).reshape(-1, width)
    squares = np.einsum("ij,ij->i", data, data, dtype=np.float32)
    return Matrix(
        np.repeat(np.array([row[0] for row in rows], dtype=np.int64), passages),
        np.repeat(np.array([row[1] for row in rows], dtype=np.int64), passages),
        np.repeat(np.array([_KIND_CODES[row[2]] for row in rows], dtype=np.int8), passages),
        data,
        np.maximum(np.sqrt(squares), 1),
    )


class Closeness:
    """How near each record is to a query: 0 as an unrelated text is, 1 as a typical answer."""

    def __init__(self, matrix: Matrix, query: Sequence[float], scale: Scale) -> None:
        direction = unit([query])[0]
        blocks = (matrix.data[at : at + _BLOCK] for at in range(0, len(matrix.data), _BLOCK))
        cosines = np.concatenate([block.astype(np.float32) @ direction for block in blocks])
        values = (cosines / matrix.norms - scale.unrelated) / (scale.related - scale.unrelated)
        values[matrix.later] -= _LATER_PASSAGE
        self._matrix, self._passages = matrix, values
        #: A record's first row has the value of its nearest passage, and its others have 0.
        self._values = values.copy()
        owners = matrix.first_rows[matrix.seqs[matrix.later]]
        np.maximum.at(self._values, owners, values[matrix.later])
        self._values[matrix.later] = 0
        self.records = len(matrix.starts)  #: that have a vector

    def of(self, seqs: Iterable[int]) -> dict[int, float]:
        """Records with no vector are left out."""
        return {seq: float(self._values[at]) for seq in seqs if (at := self._row(seq)) >= 0}

    def nearest(self, kinds: Iterable[Kind], most: int | None = None) -> list[int]:
        """The records of these kinds that are nearer than an unrelated text, nearest first."""
        is_wanted = np.isin(np.arange(len(Kind)), [_KIND_CODES[kind] for kind in kinds])
        rows = np.flatnonzero(is_wanted.take(self._matrix.kinds) & (self._values > 0))
        if most and len(rows) > most:
            values = self._values[rows]
            rows = rows[values >= np.partition(values, -most)[-most]]
        seqs = self._matrix.seqs[rows]
        ordered: list[int] = seqs[np.lexsort((-seqs, -self._values[rows]))][:most].tolist()
        return ordered

    def passage(self, seq: int) -> int:
        """Which of the record's passages is nearest."""
        if (at := self._row(seq)) < 0:
            return 0
        return int(self._passages[self._matrix.ids == self._matrix.ids[at]].argmax())

    def _row(self, seq: int) -> int:
        rows = self._matrix.first_rows
        return int(rows[seq]) if seq < len(rows) else -1
