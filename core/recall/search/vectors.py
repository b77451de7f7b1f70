"""The table of vectors. A record that the model fails on has a row with no data."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from typing import Any

from ...model.records import Record
from ...store.database import Database
from ...store.keyword_index import RECORD_COUNT
from ...store.rows import AMONG, COLUMNS, listed, to_record


@dataclass(frozen=True)
class Scale:
    """What a model's vectors look like, and what its cosines mean."""

    width: int
    unrelated: float
    related: float
    foreigners: bytes


def scale(db: Database, model: str) -> Scale | None:
    row = db.row(
        "SELECT width, unrelated, related, foreigners FROM vector_models WHERE model = ?", [model]
    )
    return Scale(*row) if row else None


def put_scale(db: Database, model: str, new: Scale, outdated: Scale | None = None) -> None:
    """Drops the vectors of an earlier model of this name: of another width, or `outdated`."""
    if (old := scale(db, model)) is None or old.width != new.width or old == outdated:
        db.run("DELETE FROM vectors WHERE model = ?", [model])
        db.run("REPLACE INTO vector_models VALUES (?, ?, ?, ?, ?)", (model, *astuple(new)))


def latest_model(db: Database) -> str | None:
    model: str | None = db.value("SELECT model FROM vectors ORDER BY id DESC LIMIT 1")
    return model


def count(db: Database, model: str) -> int:
    return int(db.value("SELECT count(*) FROM vectors WHERE model = ? AND length(data)", [model]))


def count_pending(db: Database, model: str) -> int:
    indexed = db.value("SELECT records FROM search_terms WHERE term = ?", [RECORD_COUNT])
    # SQLite counts a whole table by its pages, and a part of it only row by row.
    tried = db.value(
        "SELECT (SELECT count(*) FROM vectors) "
        "- (SELECT count(*) FROM vectors WHERE model < ?1 OR model > ?1)",
        [model],
    )
    return max(int(indexed or 0) - int(tried), 0)


def requeue_failed(db: Database, model: str) -> None:
    db.run("DELETE FROM vectors WHERE model = ? AND NOT length(data)", [model])


def pending(db: Database, model: str) -> list[int]:
    """The seqs of records without a vector: deliberate ones first, and the newest first."""
    return db.column(
        "SELECT seq FROM records r "
        "WHERE NOT EXISTS (SELECT 1 FROM vectors v WHERE v.seq = r.seq AND model = ?) AND size "
        "ORDER BY kind IN ('episode', 'session'), seq DESC",
        [model],
    )


def sources(db: Database, seqs: Sequence[int]) -> dict[int, Record]:
    """These records, in the order given, whichever checkout they belong to."""
    rows = db.rows(f"SELECT r.seq, {COLUMNS} FROM records r WHERE r.seq {AMONG}", [listed(seqs)])
    found = {row[0]: to_record(row[1:]) for row in rows}
    return {seq: found[seq] for seq in seqs if seq in found}


def by_text(db: Database, model: str, hashes: Iterable[str]) -> dict[str, bytes]:
    sql = f"SELECT text_hash, data FROM vectors WHERE model = ? AND text_hash {AMONG} GROUP BY 1"
    return dict(db.rows(sql, (model, listed(hashes))))


def add(db: Database, model: str, rows: Iterable[tuple[int, str, str, bytes]]) -> None:
    """Each row is a record's seq and kind, the hash of its text, and its vectors."""
    db.run_many(
        "INSERT OR IGNORE INTO vectors (model, seq, kind, text_hash, data) VALUES (?, ?, ?, ?, ?)",
        [(model, *row) for row in rows],
    )


def signature(db: Database) -> tuple[Any, ...] | None:
    """Differs whenever the vectors do: no row is ever changed, and no id is used again.

    The latest rows tell a store from another that has taken its place.
    """
    return db.row(
        "SELECT (SELECT count(*) FROM vectors), group_concat(id || ' ' || seq || ' ' || text_hash) "
        "FROM (SELECT id, seq, text_hash FROM vectors ORDER BY id DESC LIMIT 32)"
    )


def keys(db: Database, model: str) -> dict[int, int]:
    """The seq of each of the model's rows, by row id."""
    return dict(db.rows("SELECT id, seq FROM vectors WHERE +model = ?", [model]))


def by_ids(db: Database, ids: Iterable[int]) -> list[tuple[Any, ...]]:
    """The id, seq, kind and data of these rows."""
    return db.rows(f"SELECT id, seq, kind, data FROM vectors WHERE id {AMONG}", [listed(ids)])
