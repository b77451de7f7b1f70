"""Claude Code's auto-memory: an index, MEMORY.md, and one Markdown file for each fact."""

from __future__ import annotations

import re
from collections.abc import Iterator

from core.hosts.instructions import AUTO_MEMORY
from core.transfer.formats.markdown import by_section
from core.transfer.rows import Row, kind_from
from core.transfer.source import Format, Page, Source

_INDEX = "MEMORY.md"
_POINTER = re.compile(r"^[ \t]*[-*+] +\[[^\]\n]*\]\([^)\n]+\.md\).*\n?", re.MULTILINE)


def detect(source: Source) -> bool:
    if source.path.name == _INDEX or (source.path / _INDEX).is_file():
        return not (source.path / ".git").exists()
    return any(_type(page) and "name" in page.fields for page in source.sample_pages)


def read(source: Source) -> Iterator[Row]:
    pages = list(source.pages())
    if source.path.name == _INDEX and pages:
        beside = source.at(source.path.parent)
        named = [path for path in beside.files(".md") if f"{path.name})" in pages[0].body]
        pages += beside.pages(path for path in named if path != source.path)
    for page in pages:
        name = f"{AUTO_MEMORY}/{page.path.name}"
        with source.skipping(page.where):
            if "name" in page.fields or _type(page):
                yield Row(
                    page.where,
                    page.body.strip() or page.required("description"),
                    kind_from(_type(page)),
                    ref=page.path.name,
                    source=name,
                    title=page.text("description", "name"),
                )
                continue
            # Earlier versions wrote plain notes, in the index itself too.
            notes = page.replace(body=_POINTER.sub("", page.body))
            for row in by_section(source, notes):
                yield row.replace(ref=page.path.name, source=name)


def _type(page: Page) -> str | None:
    label = str(page.within("metadata").fields.get("type") or page.fields.get("type")).lower()
    return label if label in ("user", "feedback", "project", "reference") else None


FORMAT = Format("claude-memory", detect, read, places=(AUTO_MEMORY,), mirrored=True)
