"""Cursor's rules: `.cursor/rules/*.mdc`, and the older `.cursorrules`."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from ...model.records import Kind
from ..rows import Row
from ..source import Format, Source
from ..walking import in_every_package
from .markdown import by_section


def detect(source: Source) -> bool:
    if source.path.name == ".cursorrules" or ".cursor" in source.path.parts[-2:]:
        return True
    return any(page.path.suffix.lower() == ".mdc" for page in source.sample_pages)


def read(source: Source) -> Iterator[Row]:
    for page in source.pages():
        with source.skipping(page.where):
            yield from by_section(source, page, Kind.PREFERENCE)


_PLACES = (".cursor/rules", ".cursorrules")
_SEARCH = partial(in_every_package, _PLACES, (".cursor/rules",))
FORMAT = Format("cursor", detect, read, places=_PLACES, search=_SEARCH, mirrored=True)
