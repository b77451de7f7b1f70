"""engram (the Python tool): `facts.db`, with versioned triples and notes for many datasets."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from ...model.records import DEFAULT_IMPORTANCE, Action, Kind, Triple
from ..rows import Change, Row, kind_from
from ..source import Format, Item, Source

_FILES = ("facts.db", ".resolver_data/facts.db")


def detect(source: Source) -> bool:
    return source.first_of(*_FILES).columns.get("facts", set()) >= {"dataset", "canonical_key"}


def read(source: Source) -> Iterator[Row]:
    for table in ("facts", "notes"):
        items = list(source.first_of(*_FILES).table(table))
        replaced = defaultdict(list)
        for item in items:
            replaced[item.text("superseded_by")].append(_identity(table, item))
        for item in items:
            with source.skipping(item.where):
                row = _row(table, item)
                # A fact's versions are ordered by their dates, as all of ours are.
                older = () if row.triple else tuple(replaced[item.required("id")])
                yield replace(row, supersedes=older)


def _identity(table: str, item: Item) -> str:
    """Every machine counts its rows from 1, so the id alone is not enough."""
    return f"{table}/{item.text('id')}@{item.text('ingestion_time', 'created_at')}"


def _row(table: str, item: Item) -> Row:
    evicted = item.date("evicted_at", utc=True)
    row = Row(
        item.where,
        item.required("text", "summary"),
        kind_from(item.text("kind")),
        ref=f"{table}/{item.required('id')}",
        identity=_identity(table, item),
        project=item.text("dataset"),
        key=item.text("key"),
        at=item.date("event_time", "created_at", utc=True),
        recorded_at=item.date("ingestion_time", "created_at", utc=True),
        changes=(Change(Action.EVICT, evicted, "evicted in engram"),) if evicted else (),
    )
    if table == "notes":
        return row
    weight = item.number("importance")  # from 0 to 1
    return replace(
        row,
        kind=Kind.FACT,
        triple=Triple(*map(item.required, ("subject", "relation", "object"))),
        importance=DEFAULT_IMPORTANCE if weight is None else 1 + round(4 * min(1, max(0, weight))),
    )


FORMAT = Format("engram-python", detect, read, places=(".resolver_data/facts.db",), lenient=False)
