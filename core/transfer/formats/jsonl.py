"""Backstory's own import format: one JSON object a line, of which only `text` is required."""

from __future__ import annotations

from collections.abc import Iterator

from ...model.records import Kind
from ..rows import Row
from ..source import Format, Source


def detect(source: Source) -> bool:
    return source.has_fields("text")


def read(source: Source) -> Iterator[Row]:
    for item in source.items():
        with source.skipping(item.where):
            yield Row(
                item.where,
                item.required("text"),
                item.choice("kind", Kind) or Kind.NOTE,
                ref=item.text("ref"),
                source=source.path.name,
                key=item.text("key"),
                title=item.text("title"),
                tags=tuple(item.items("tags")),
                importance=item.importance(),
                at=item.date("at"),
                supersedes=tuple(item.items("supersedes")),
                session=item.text("session"),
            )


FORMAT = Format("jsonl", detect, read)
