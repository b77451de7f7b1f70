"""basic-memory: Markdown notes made of `- [category] observations` and `- verb [[links]]`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from ...model.records import Action
from ..rows import Change, Row, kind_from, paragraphs
from ..source import Format, Page, Source
from . import sections
from .server_memory import relation

# A single character in the brackets is a task's tick box, and "](" makes a link.
_OBSERVATION = re.compile(r"\s*[-*+]\s+\[([^\[\]]{2,})\]\s+(\S.*)")
_LINK = re.compile(r"\[\[([^\[\]|]+)(?:\|[^\[\]]*)?\]\]")
_RELATION = re.compile(
    rf"""\s*[-*+]\s+(?P<verb>[^\[\]]{{0,80}})
    (?P<links>{_LINK.pattern}(?:(?:[,;&\s]|and){{1,8}}{_LINK.pattern})*)
    (?:\.|\s*(?P<context>\(.*\)|[-–—:]\s.*))?""",
    re.VERBOSE,
)
_MOST_WORDS_IN_A_VERB = 4
_SINCE = re.compile(r'@(?:effective:|valid:)?(?:"([^"]+)"|(\d{4}-\S+))\s+')
_BETWEEN = re.compile(r"@(?:effective|valid)?[\[(]([^,\])]*),([^\])]*)[\])]\s+")

#: A verb, its target, and what the line says about it.
_Link = tuple[str, str, str]


def detect(source: Source) -> bool:
    return any("permalink" in page.fields and "type" in page.fields for page in source.sample_pages)


def read(source: Source) -> Iterator[Row]:
    for page in source.pages():
        with source.skipping(page.where):
            yield from _note(page)


def _note(page: Page) -> Iterator[Row]:
    title = page.text("title") or page.path.stem
    tags = [tag.lstrip("#") for tag in page.items("tags")]
    observations, links, prose = _parts(page.body, title)
    note = Row(
        page.where,
        prose,
        kind_from(page.text("type"), *tags),
        ref=page.text("permalink") or title,
        part=True,
        title=title,
        tags=tuple(tags),
        paths=tuple(text.strip("`") for category, text in observations if category == "file"),
        at=page.date("created", "date"),
    )
    if prose:
        yield replace(note, identity=note.ref)
    stated = [(category, *_period(text)) for category, text in observations if category != "file"]
    starts = {(category, start) for category, _, start, _ in stated}
    for category, text, start, end in stated:
        # Where one period ends as the next of its category starts, that one replaced it.
        earlier = [
            old for same, old, _, stop in stated if same == category and stop and stop == start
        ]
        ended = end and (category, end) not in starts
        until = [f"until {end}"] if ended else []
        yield replace(
            note,
            text=text,
            kind=kind_from(category, default=note.kind),
            identity=f"{note.ref}\n{text}",
            tags=(*tags, category, *until, *re.findall(r"(?<!\S)#([^\W\d][\w/-]*)", text)),
            at=start or (None if end else note.at),
            supersedes=tuple(f"{note.ref}\n{old}" for old in earlier),
            changes=(Change(Action.DONE, end, "its period ended"),) if ended else (),
        )
    for verb, target, context in links:
        row = relation(page.where, title, verb, target)
        yield replace(row, text=f"{row.text} {context}".strip(), absorbs=note.ref)


def _parts(body: str, title: str) -> tuple[list[tuple[str, str]], list[_Link], str]:
    """A note's observations, its relations, and the prose around them."""
    observations, links, prose = [], [], []
    for section in sections.split(body):
        rest = []
        for line in section.text.split("\n"):
            if match := _OBSERVATION.fullmatch(line):
                observations.append((match[1].strip().lower(), match[2]))
            elif related := _relations(line, listed=section.name.startswith("relat")):
                links += related
            else:
                rest.append(line)
        if text := "\n".join(rest).strip():
            headed = replace(section, text=text).as_markdown()
            prose.append(text if section.heading == title else headed)
    return observations, links, paragraphs(*prose)


def _relations(line: str, *, listed: bool) -> list[_Link]:
    """`listed` is for a line under "Relations". Elsewhere, a sentence with a link stays prose."""
    match = _RELATION.fullmatch(line.rstrip())
    if match is None:
        return []
    label = match["verb"].strip()
    verb = label.strip("*_`: ")
    if not re.fullmatch('".+"', verb):
        is_label = len(verb.split()) == 1 or listed or ":" in label[-3:]
        if not is_label or len(verb.split()) > _MOST_WORDS_IN_A_VERB:
            return []
        verb = "_".join(re.findall(r"\w+", verb))
    return [
        (verb.strip('"') or "relates_to", target.strip(), match["context"] or "")
        for target in _LINK.findall(match["links"])
    ]


def _period(text: str) -> tuple[str, str | None, str | None]:
    """An observation without its time qualifier, and when it starts and ends."""
    if match := _BETWEEN.match(text):
        return text[match.end() :], match[1].strip() or None, match[2].strip() or None
    if match := _SINCE.match(text):
        return text[match.end() :], match[1] or match[2], None
    return text, None, None


FORMAT = Format("basic-memory", detect, read, mirrored=True)
