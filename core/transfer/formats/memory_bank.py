"""Folders of Markdown that an agent keeps up to date: a memory bank, and Serena's memories."""

from __future__ import annotations

from collections.abc import Iterator

from ...model.records import Kind
from ...text.fields import field_name
from ..rows import Row
from ..source import Format, Source
from .markdown import by_section

_PLACES = (
    *("memory-bank", "memory_bank", ".memory-bank", "docs/memory-bank", "cline_docs"),
    *(".kilocode/rules/memory-bank", ".serena/memories"),
)
#: These files have the same names whatever language they are written in.
_KINDS = {
    "activecontext": Kind.PROGRESS,
    "progress": Kind.PROGRESS,
    "decisionlog": Kind.DECISION,
    "systempatterns": Kind.DECISION,
    "techcontext": Kind.FACT,
    "suggestedcommands": Kind.PROCEDURE,
    "taskcompletion": Kind.PROCEDURE,
    "taskcompletionchecklist": Kind.PROCEDURE,
}


def detect(source: Source) -> bool:
    folder = source.path if source.is_folder else source.path.parent
    is_there = folder.as_posix().endswith(tuple(f"/{place}" for place in _PLACES))
    return is_there and bool(source.sample_pages)


def read(source: Source) -> Iterator[Row]:
    for page in source.pages():
        name = field_name(page.path.stem).replace("_", "")
        with source.skipping(page.where):
            yield from by_section(source, page, _KINDS.get(name, Kind.NOTE))


FORMAT = Format("memory-bank", detect, read, places=_PLACES, mirrored=True)
