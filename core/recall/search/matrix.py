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
#: Of more rows than the first number, a prompt is compared in full with about the second.
_ROUGHLY_FROM, _ROUGHLY_NEAR = 12_000, 3_000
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
    signs: NDArray[np.uint64]  #: one bit for each number in `data`

    @cached_property
    def starts(self) -> NDArray[np.intp]:
        """The first row of each record."""
        return np.flatnonzero(np.diff(self.ids, prepend=-1))

    @cached_property
    def first_rows(self) -> NDArray[np.intp]:
        """By seq, the record's first row, or -1 if it has no vector."""
        rows = np.full(self.seqs.max() + 1, -1)
        rows[self.seqs[self.starts]] = self.starts
        return rows

    def rows_of(self, seq: int) -> range:
        end = first = int(self.first_rows[seq]) if seq < len(self.first_rows) else -1
        while 0 <= end < len(self.ids) and self.ids[end] == self.ids[first]:
            end += 1
        return range(first, end)

    def signs_apart(self, direction: NDArray[np.float32]) -> NDArray[np.uint16]:
        """For each row, in how many places its sign differs. That reads an eighth of the bytes."""
        apart = np.zeros(len(self.data), dtype=np.uint16)
        for column, word in zip(self.signs.T, _signs(direction[None])[0], strict=True):
            apart += np.bitwise_count(column ^ word)
        return apart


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


def large_and_warm(db: Database, model: str, width: int) -> Matrix | None:
    """As it was last read, if it has so many rows that catching up would hold up a prompt."""
    _, matrix = _warm.get((db.path, model, width), (None, None))
    if matrix is None or len(matrix.ids) <= _ROUGHLY_FROM:
        return None
    middle = len(matrix.ids) // 2  # it tells this store from another that has taken its place
    stored = vectors.by_ids(db, [int(matrix.ids[middle])])
    return matrix if stored and stored[0][3].find(matrix.data[middle].tobytes()) >= 0 else None


def current(db: Database, model: str, width: int) -> Matrix:
    """The model's vectors as stored now, reading only the rows that are not yet in memory."""
    key, signature = (db.path, model, width), vectors.signature(db)
    with _lock:
        known, matrix = _warm.get(key) or (None, _from_rows([], width))
        if known != signature:
            matrix = _caught_up(matrix, db, model, width)
        _warm.pop(key, None)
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
        _signs(data),
    )


def _signs(rows: NDArray[Any]) -> NDArray[np.uint64]:
    bits = np.packbits(rows > 0, axis=1)
    return np.pad(bits, ((0, 0), (0, -bits.shape[1] % 8))).view(np.uint64)


class Closeness:
    """How near each record is to a query: 0 as an unrelated text is, 1 as a typical answer."""

    def __init__(self, matrix: Matrix, query: Sequence[float], scale: Scale) -> None:
        self._matrix, self._direction, self._scale = matrix, unit([query])[0], scale
        self.records = len(matrix.starts)  #: that have a vector

    def of(self, seqs: Iterable[int]) -> dict[int, float]:
        """That of each record's nearest passage. Records with no vector are left out."""
        rows = np.array([row for seq in seqs for row in self._matrix.rows_of(seq)], dtype=np.intp)
        found: dict[int, float] = {}
        for seq, value in zip(
            self._matrix.seqs[rows].tolist(), self._at(rows).tolist(), strict=True
        ):
            found[seq] = max(value, found.get(seq, value))
        return found

    def nearest(self, kinds: Iterable[Kind], most: int | None = None) -> list[int]:
        """The records of these kinds that are nearer than an unrelated text, nearest first.

        For the `most` nearest of a large store, only those that point roughly the same way count.
        """
        matrix = self._matrix
        is_wanted = np.isin(np.arange(len(Kind)), [_KIND_CODES[kind] for kind in kinds])
        rows = np.flatnonzero(is_wanted.take(matrix.kinds))
        if most and len(rows) > _ROUGHLY_FROM:
            apart = matrix.signs_apart(self._direction)[rows]
            rows = rows[apart <= np.searchsorted(np.bincount(apart).cumsum(), _ROUGHLY_NEAR)]
        values = self._at(rows)
        seqs, values = matrix.seqs[rows[values > 0]], values[values > 0]
        return list(dict.fromkeys(seqs[np.lexsort((-seqs, -values))].tolist()))[:most]

    def passage(self, seq: int) -> int:
        """Which of the record's passages is nearest."""
        rows = np.array(self._matrix.rows_of(seq), dtype=np.intp)
        return int(self._at(rows).argmax()) if len(rows) else 0

    def _at(self, rows: NDArray[np.intp]) -> NDArray[np.float32]:
        matrix, scale = self._matrix, self._scale
        cosines = np.empty(len(rows), dtype=np.float32)
        for at in range(0, len(rows), _BLOCK):
            block = matrix.data.take(rows[at : at + _BLOCK], axis=0)
            cosines[at : at + _BLOCK] = block.astype(np.float32) @ self._direction
        values = (cosines / matrix.norms[rows] - scale.unrelated) / (
            scale.related - scale.unrelated
        )
        values[matrix.first_rows[matrix.seqs[rows]] != rows] -= _LATER_PASSAGE
        return np.asarray(values, dtype=np.float32)
