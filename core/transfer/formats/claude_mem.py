"""claude-mem: observations and session summaries, from its database or its JSON export."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...model.errors import Unreadable
from ...model.records import DEFAULT_IMPORTANCE
from ..rows import Row, kind_from, paragraphs, session_row
from ..source import Format, Item, Source

_FILES = ("claude-mem.db",)
_SAVED_ON_REQUEST = "Manual memory"
_SUMMARY_PARTS = ("request", "investigated", "learned", "completed", "next_steps", "notes")


def detect(source: Source) -> bool:
    file = source.first_of(*_FILES)
    columns = file.columns.get("observations", set())
    return "created_at_epoch" in columns or file.has_fields("observations", "summaries")


def read(source: Source) -> Iterator[Row]:
    file = source.first_of(*_FILES)
    for item in file.table("observations"):
        with source.skipping(item.where):
            yield _observation(item)
    for item in file.table("session_summaries", exported_as="summaries"):
        with source.skipping(item.where):
            parts = ((name.replace("_", " "), item.text(name)) for name in _SUMMARY_PARTS)
            text = "\n".join(f"{name.capitalize()}: {part}" for name, part in parts if part)
            yield _row(item, "summary", text)
    for item in file.table("user_prompts", exported_as="prompts"):
        source.leave_out(item.where, "a raw prompt, which its session's summary covers")


def _observation(item: Item) -> Row:
    facts = "\n".join(f"- {fact}" for fact in item.items("facts"))
    subtitle = item.text("subtitle")
    asked_for = subtitle == _SAVED_ON_REQUEST
    text = paragraphs(None if asked_for else subtitle, item.text("narrative", "text"), facts)
    label = item.text("type")
    return replace(
        _row(item, "observation", text or item.required("title")),
        kind=kind_from(label),
        title=item.text("title"),
        tags=tuple(filter(None, [label, *item.items("concepts")])),
        # A model wrote the others down unasked after each tool call, so they rank lower.
        importance=DEFAULT_IMPORTANCE if asked_for else 2,
        paths=tuple(item.items("files_modified")),
    )


def _row(item: Item, table: str, text: str) -> Row:
    if not text:
        raise Unreadable("it has no text")
    ref = f"{table}/{item.text('id') or item.text('created_at_epoch', 'created_at')}"
    session = item.text("memory_session_id", "sdk_session_id")
    at = item.date("created_at_epoch", "created_at", utc=True)
    project = item.text("merged_into_project", "project")
    if project:  # a linked worktree is filed as "repository/worktree"
        project = project.partition("/")[0] or project
    return session_row(item.where, text, ref, session, project, at)


FORMAT = Format("claude-mem", detect, read, places=("~/.claude-mem/claude-mem.db",), lenient=False)
