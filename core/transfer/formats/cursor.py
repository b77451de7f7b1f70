"""Cursor's rules: `.cursor/rules/*.mdc`, and the older `.cursorrules`."""

from __future__ import annotations

from collections.abc import Iterator

from core.records import Kind
from core.transfer.formats.markdown import by_section
from core.transfer.rows import Row
from core.transfer.source import Format, Source


def detect(source: Source) -> bool:
    if source.path.name == ".cursorrules" or ".cursor" in source.path.parts[-2:]:
        return True
    return any(page.path.suffix.lower() == ".mdc" for page in source.sample_pages)


def read(source: Source) -> Iterator[Row]:
    for page in source.pages():
        with source.skipping(page.where):
            yield from by_section(source, page, Kind.PREFERENCE)


FORMAT = Format("cursor", detect, read, places=(".cursor/rules", ".cursorrules"), mirrored=True)
