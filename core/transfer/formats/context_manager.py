"""context-manager: one SQLite file for all projects, whose entries are edited in place."""

from __future__ import annotations

from collections.abc import Iterator

from ...model.records import Action
from ..rows import Change, Row, kind_from
from ..source import Format, Source

_FILES = ("context.db",)


def detect(source: Source) -> bool:
    return source.first_of(*_FILES).columns.get("entries", set()) >= {"project", "title", "body"}


def read(source: Source) -> Iterator[Row]:
    for item in source.first_of(*_FILES).table("entries"):
        with source.skipping(item.where):
            label, title, project = item.text("type"), item.required("title"), item.text("project")
            # Only the latest text is kept there, so it is known to hold from its last edit.
            edited = item.date("updated_at", "created_at", utc=True)
            yield Row(
                item.where,
                item.required("body", "title"),
                kind_from(label),
                ref=f"{label}/{title}",
                identity=f"{project}/{label}/{title}",
                project=project,
                title=title,
                tags=tuple(item.items("tags")),
                importance=item.importance(),
                at=edited,
                recorded_at=edited,
                changes=(Change(Action.PIN, edited),) if item.flag("pinned") else (),
            )


FORMAT = Format(
    "context-manager", detect, read, places=("~/.context-manager/context.db",), lenient=False
)
