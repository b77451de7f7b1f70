"""engram (the Go tool): its database, its JSON export, or the chunks that it syncs through git."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ..rows import Row, kind_from, session_row
from ..source import Format, Item, Source


def detect(source: Source) -> bool:
    return any(_is_engram(file) for file in _files(source)[:1])


def read(source: Source) -> Iterator[Row]:
    rows: list[Row] = []
    deleted: set[str] = set()
    for file in _files(source):
        with source.skipping(file.path.name):
            rows += _read_file(file, deleted)
    # Chunks are named by their hash, and several may hold revisions of one observation.
    for row in sorted(rows, key=lambda row: row.at or ""):
        if row.identity in deleted:
            source.leave_out(row.where, "deleted in the source")
        else:
            yield row


def _files(source: Source) -> list[Source]:
    file = source.first_of("engram.db")
    if not file.is_folder:
        return [file]
    chunks = source.path if source.path.name == "chunks" else source.path / "chunks"
    return [source.at(path) for path in sorted(chunks.glob("*.gz"))]


def _is_engram(file: Source) -> bool:
    if file.columns:
        return file.columns.get("observations", set()) >= {"session_id", "content"}
    return file.has_fields("observations", "sessions") and not file.has_fields("summaries")


def _read_file(file: Source, deleted: set[str]) -> Iterator[Row]:
    """Adds to `deleted` the identity of what this file says was deleted, wherever that is."""
    for item in file.table("mutations"):
        with file.skipping(item.where):
            if item.text("op") == "delete":
                deleted.add(item.required("entity_key"))
    for item in file.table("observations"):
        with file.skipping(item.where):
            yield (row := _observation(item))
            if item.text("deleted_at") and row.identity:
                deleted.add(row.identity)
    for item in file.table("sessions"):
        with file.skipping(item.where):
            if summary := item.text("summary"):
                session = item.required("id")
                yield _row(item, summary, session, f"session/{session}", "ended_at", "started_at")
    for item in file.table("user_prompts", exported_as="prompts"):
        with file.skipping(item.where):
            ref = f"prompt/{item.required('id')}"
            row = _row(item, item.required("content"), item.text("session_id"), ref, "created_at")
            yield replace(row, identity=item.text("sync_id") or row.identity)


def _observation(item: Item) -> Row:
    label = item.text("type")
    row = _row(
        item,
        item.required("content", "title"),
        item.text("session_id"),
        f"observation/{item.required('id')}",
        "updated_at",
        "created_at",
    )
    topic, personal = item.text("topic_key"), item.text("scope") == "personal"
    return replace(
        row,
        kind=kind_from(label),
        # A topic is rewritten in place, by later sessions too. Only `sync_id`, which early
        # versions lack, is the same on every machine.
        identity=item.text("sync_id") or f"{row.ref}@{item.date('created_at', utc=True)}",
        key=f"personal/{topic}" if topic and personal else topic,
        title=item.text("title"),
        tags=(label,) if label else (),
    )


def _row(item: Item, text: str, session: str | None, ref: str, *time_fields: str) -> Row:
    at = item.date(*time_fields, utc=True)
    return session_row(item.where, text, ref, session, item.text("project"), at)


FORMAT = Format(
    "engram", detect, read, places=(".engram/chunks", "~/.engram/engram.db"), lenient=False
)
