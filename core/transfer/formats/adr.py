"""Architecture decision records, in the styles of Nygard, MADR, adr-tools and log4brains."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from core.records import Action, Kind
from core.transfer import sections
from core.transfer.fields import Fields
from core.transfer.rows import Change, Row, paragraphs
from core.transfer.source import Format, Page, Source
from core.value import Value

_FOLDERS = ("adr", "adrs", "decisions", "decision-records")
_LABELS = ("status", "date", "tags", "superseded_by", "supersedes")
_NUMBER = re.compile(r"(?:adr[-_ ]?)?0*(\d+)\b", re.IGNORECASE)
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d(?![T ]\d)")
_SUPERSEDED_BY = r"(?:super[sc]eded|replaced)[ _-]by"
_SUPERSEDES = r"super[sc]edes|replaces"


class _Decision(Value):
    row: Row
    status: str
    successors: list[str]  #: links and numbers, as written
    predecessors: list[str]


def detect(source: Source) -> bool:
    pages = [page for page in source.sample_pages if not is_index(page)]
    if not pages:
        return False
    if (source.path if source.is_folder else source.path.parent).name.lower() in _FOLDERS:
        return any(_number(page.path.stem) or _has_status(page) for page in pages)
    return 2 * sum(bool(_number(page.path.stem)) and _has_status(page) for page in pages) > len(
        pages
    )


def read(source: Source) -> Iterator[Row]:
    return decisions(source, source.pages())


def decisions(source: Source, pages: Iterable[Page]) -> Iterator[Row]:
    found = []
    for page in pages:
        with source.skipping(page.where):
            if is_index(page):
                source.leave_out(page.where, "an index or a template")
            else:
                found.append(_decision(page))
    refs = {decision.row.ref or "" for decision in found}
    numbered = {_number(ref): ref for ref in sorted(refs)}

    def named(links: list[str]) -> list[str]:
        return [
            link if link in refs else numbered.get(_number(link) or link, link) for link in links
        ]

    older: dict[str | None, list[str]] = defaultdict(list)
    for decision in found:
        older[decision.row.ref] += named(decision.predecessors)
        for successor in refs.intersection(named(decision.successors)):
            older[successor].append(decision.row.ref or "")
    replaced = {
        ref for decision in found if not decision.row.proposed for ref in older[decision.row.ref]
    }
    for decision in found:
        row = decision.row
        yield row.replace(
            supersedes=tuple(sorted(set(older[row.ref]) - {row.ref})),
            changes=() if row.ref in replaced else _changes(decision),
        )


def is_index(page: Page) -> bool:
    name = page.path.stem.lower().strip("_")
    return name in ("readme", "index", "toc") or bool(
        re.fullmatch(r"(adr|\d+|x+)?[-_]?template.*", name)
    )


def _has_status(page: Page) -> bool:
    labelled = re.search(r"^[\W_]{0,8}status\b", page.body, re.IGNORECASE | re.MULTILINE)
    return "status" in page.fields or labelled is not None


def _number(name: str) -> str | None:
    match = _NUMBER.match(name.replace("_", "-"))
    return match[1] if match else None


def _decision(page: Page) -> _Decision:
    parts = sections.split(page.body)
    labelled, about, text = _divide(parts)
    # Front matter wins over a labelled line, and that over a section of the same name.
    meta = Fields(
        {**labelled.fields, **{key: value for key, value in page.fields.items() if value}}
    )
    status = paragraphs(meta.text("status"), about.get("status"))
    links = paragraphs(status, about.get("links"))
    title = page.text("title") or sections.title_of(parts) or page.path.stem
    word = re.search(r"[a-z]+", status.lower())
    state = word[0] if word else "accepted"
    row = Row(
        page.where,
        text or title,
        Kind.DECISION,
        ref=page.path.stem,
        source="adr",
        title=title,
        tags=tuple(meta.items("tags")),
        at=stated_date(meta.text("date") or about.get("date")) or _date_in(status),
        proposed=state in ("proposed", "draft", "pending", "open", "rejected", "withdrawn"),
    )
    return _Decision(
        row,
        state,
        _targets(" ".join(meta.items("superseded_by", "supersededby")))
        + _after(_SUPERSEDED_BY, links),
        _targets(" ".join(meta.items("supersedes"))) + _after(_SUPERSEDES, links),
    )


def _divide(parts: list[sections.Section]) -> tuple[Fields, dict[str, str], str]:
    """The labelled lines under the title, the sections about the record, and its text.

    The decision comes first, since that is what a list or an excerpt should show.
    """
    labelled: dict[str, str] = {}
    about: dict[str, str] = {}
    decided, rest = [], []
    for index, section in enumerate(parts):
        if section.name in ("status", "date", "links"):
            about[section.name] = section.text
            if section.name != "links":
                continue
        if section.level <= 1 and index <= 1 and not section.name.startswith("decision"):
            found, text = sections.labels(section.text, *_LABELS)
            labelled |= found.fields
            rest.append(text)
        elif section.name in ("decision", "decision_outcome"):
            decided.append(section.text)
        else:
            rest.append(section.as_markdown())
    return Fields(labelled), about, paragraphs(*decided, *rest)


def stated_date(line: str | None) -> str | None:
    """The date in a line such as "2031-03-09 (amended in May)". A placeholder gives none."""
    if not line or not re.search(r"\d", line):
        return None
    first = _ISO_DAY.search(line)
    return first[0] if first else line.partition("(")[0].strip()


def _date_in(status: str) -> str | None:
    """The date of "Accepted on 2031-03-09", but not that of a later supersession."""
    first = _ISO_DAY.search(re.split(r"(?i)super[sc]ed|replace|deprecat", status)[0])
    return first[0] if first else None


def _after(phrase: str, text: str) -> list[str]:
    """The records named after `phrase`, unless it is only partly meant."""
    pattern = rf"(partially |partly )?(?:{phrase})((?:(?!super[sc]ede|replace[sd]|amend).)*)"
    found = re.findall(pattern, text, re.IGNORECASE)
    return [target for partly, rest in found if not partly for target in _targets(rest)]


def _targets(text: str) -> list[str]:
    """The file names that `text` links to, or else the numbers it gives."""
    if files := re.findall(r"([^/\s(\[<]{1,200})\.(?:md|markdown)\b", text, re.IGNORECASE):
        return [unquote(name) for name in files]
    text = re.sub(r"\d{4}-\d\d-\d\d|\(.*?\)", "", text)
    return re.findall(r"(?:^\W*|adr[-_ #]*|, *|and |(?<=\d) )(\d+)\b", text, re.IGNORECASE)


def _changes(decision: _Decision) -> tuple[Change, ...]:
    if decision.status in ("rejected", "withdrawn"):
        return (Change(Action.REJECT, reason=f"the ADR is {decision.status}"),)
    if decision.status in (
        "deprecated",
        "obsolete",
        "superseded",
        "superceded",
        "replaced",
        "retired",
    ):
        return (Change(Action.DONE, reason=f"the ADR is {decision.status}"),)
    return ()


FORMAT = Format(
    "adr",
    detect,
    read,
    places=tuple(
        f"{parent}{name}" for parent in ("", "doc*/", "doc*/architecture/") for name in _FOLDERS
    ),
)
