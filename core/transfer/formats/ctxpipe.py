"""ctxpipe: `.ai/memory/`, a folder of lessons, ADRs, a glossary and session summaries."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from ...model.records import Kind
from ..rows import Row, kind_from, paragraphs
from ..source import Format, Page, Source
from . import adr, sections
from .adr.layout import stated_date
from .markdown import by_section

_LESSONS = "lessons-learned.md"
_PLACE = ".ai/memory"


def detect(source: Source) -> bool:
    if source.is_folder:
        return source.path.parts[-2:] == (".ai", "memory") or (source.path / _LESSONS).is_file()
    return source.path.parent.parts[-2:] == (".ai", "memory")


def read(source: Source) -> Iterator[Row]:
    decisions = []
    for page in source.pages():
        folder = page.where.rpartition("/")[0]
        with source.skipping(page.where):
            if folder.startswith("events"):
                source.leave_out(page.where, "a candidate that nobody has confirmed")
            elif adr.is_index(page):
                source.leave_out(page.where, "an index or a template")
            elif adr.folders.is_named_for_them(page.path.parent):
                decisions.append(page)
            elif folder == "sessions" or "id" in page.fields:
                yield _whole(page, Kind.EPISODE if folder == "sessions" else Kind.NOTE)
            else:
                name = f"{_PLACE}/{page.where}"
                for row in _entries(source, page):
                    yield replace(row, ref=name, source=name)
    yield from adr.decisions(source, decisions)


def _whole(page: Page, kind: Kind) -> Row:
    day = re.match(r"\d{4}-\d\d-\d\d", page.path.name)
    parts = sections.split(page.body)
    return Row(
        page.where,
        paragraphs(*(part.text if part.level == 1 else part.as_markdown() for part in parts)),
        kind_from(page.text("type"), default=kind),
        ref=page.text("id") or page.where,
        title=sections.title_of(parts),
        tags=tuple(page.items("concepts")),
        paths=tuple(page.items("files")),
        at=page.date("updatedat", "createdat") or (day[0] if day else None),
    )


def _entries(source: Source, page: Page) -> Iterator[Row]:
    for row in by_section(source, page, Kind.REFERENCE):
        if page.path.name.lower() == _LESSONS:
            yield from _lesson(row)
        elif page.path.name.lower() == "glossary.md" and row.text.startswith("|"):
            yield from _terms(row)
        else:
            yield row


def _lesson(row: Row) -> Iterator[Row]:
    is_preamble = (row.title or "").lower() == "lessons learned" and not sections.bullets(row.text)
    if is_preamble or "<short title>" in row.text:
        return  # the template that ctxpipe starts the file with
    found, text = sections.labels(row.text, "category", "date")
    yield replace(
        row,
        text=re.sub(r"^[-*] +\**Rule\**:\** *", "", text, flags=re.MULTILINE),
        kind=kind_from(found.text("category"), default=Kind.GOTCHA),
        title=(row.title or "").removeprefix("Entries / ") or None,
        at=stated_date(found.text("date")),
    )


def _terms(row: Row) -> Iterator[Row]:
    for line in row.text.split("\n")[2:]:  # after the table's header and rule
        term, _, meaning = (
            cell.strip(" *|") for cell in line.strip().removeprefix("|").partition("|")
        )
        if term and meaning:
            yield replace(row, text=f"{term}: {meaning}", title=term, identity=term)


FORMAT = Format("ctxpipe", detect, read, places=(_PLACE,), mirrored=True)
