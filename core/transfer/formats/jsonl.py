"""Backstory's own import format: one JSON object a line, of which only `text` is required."""

from __future__ import annotations

from collections.abc import Iterator

from core.errors import quoted
from core.records import DEFAULT_IMPORTANCE, Kind
from core.transfer.rows import Row
from core.transfer.source import Format, Item, Source
from core.transfer.text import Unreadable

_KINDS = {kind.value: kind for kind in Kind}


def detect(source: Source) -> bool:
    return source.has_fields("text")


def read(source: Source) -> Iterator[Row]:
    for item in source.items():
        with source.skipping(item.where):
            yield Row(
                item.where,
                item.required("text"),
                _kind(item),
                ref=item.text("ref"),
                source=source.path.name,
                key=item.text("key"),
                title=item.text("title"),
                tags=tuple(item.items("tags")),
                importance=importance(item),
                at=item.date("at"),
                supersedes=tuple(item.items("supersedes")),
                session=item.text("session"),
            )


def importance(item: Item) -> int:
    number = item.number("importance")
    if number is None:
        return DEFAULT_IMPORTANCE
    if number not in range(1, 6):
        raise Unreadable(f'"importance" must be a whole number from 1 to 5, not {number:g}')
    return int(number)


def _kind(item: Item) -> Kind:
    name = item.text("kind") or Kind.NOTE
    if kind := _KINDS.get(name.lower()):
        return kind
    raise Unreadable(f"{quoted(name)} is not a kind; use one of {', '.join(_KINDS)}")


FORMAT = Format("jsonl", detect, read)
