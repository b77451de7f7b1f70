"""Architecture decision records, in the styles of Nygard, MADR, adr-tools and log4brains."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import PurePosixPath
from urllib.parse import unquote

from core.base.value import Value
from core.records import Action, Kind
from core.text.fields import Fields
from core.transfer import sections
from core.transfer.rows import Change, Row, paragraphs
from core.transfer.source import Format, Page, Source

_FOLDERS = ("adr", "adrs", "decisions", "decision-records")
_LABELS = ("status", "date", "tags", "superseded_by", "supersedes")
_NUMBER = re.compile(r"(?:adr[-_ ]?)?0*(\d+)\b", re.IGNORECASE)
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d(?![T ]\d)")
_REFERENCE = re.compile(
    r"""[\s,:&*_`"']*(?:and\s+)?
    (?: \[[^\]]*\]\((?P<link>[^)\#]+\.md)[^)]*\)
      | (?P<file>[\w./-]+\.md)\b
      | \[*(?:adr[-_\s]*)?\#?(?P<number>\d+)(?!\d|-\d\d-\d)[\w-]*\]*(?:\([^)]*\))? )""",
    re.IGNORECASE | re.VERBOSE,
)
_SUPERSEDED_BY = r"(?:super[sc]eded|replaced)[ _-]by"
_SUPERSEDES = r"super[sc]edes|replaces"

_PROPOSED = ("proposed", "draft", "pending", "open")
_REJECTED = ("rejected", "withdrawn")
_ENDED = ("deprecated", "obsolete", "superseded", "superceded", "replaced", "retired")
_STATE = re.compile(
    rf"^[^a-z\n]*({'|'.join(('accepted', *_PROPOSED, *_REJECTED, *_ENDED))})\b", re.MULTILINE
)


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
    # Two branches often take the same number, and then it names neither record.
    takers = Counter(map(_number, refs))
    numbered = {_number(ref): ref for ref in refs if takers[_number(ref)] == 1}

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
    status = re.sub(r"~~.*?~~", "", paragraphs(about.get("status"), meta.text("status")))
    links = paragraphs(status, about.get("links"))
    title = page.text("title") or sections.title_of(parts) or page.path.stem
    # A history of statuses has one to a line, the latest last.
    state = ["accepted", *_STATE.findall(status.lower())][-1]
    row = Row(
        page.where,
        text or title,
        Kind.DECISION,
        ref=page.path.stem,
        source="adr",
        title=title,
        tags=tuple(meta.items("tags")),
        at=stated_date(meta.text("date") or about.get("date")) or _date_in(status),
        proposed=state in (*_PROPOSED, *_REJECTED),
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
        label, _, stated = section.heading.partition(":")  # as in "## Status: Accepted"
        name = section.replace(headings=(label,)).name
        is_title = not any(part.headings for part in parts[: min(index, 2)])
        if name in ("decision", "decision_outcome") and not (is_title and stated):
            decided.append(paragraphs(stated.strip(), section.text))
        elif name in ("status", "date"):
            found, text = sections.labels(section.text, *_LABELS)
            labelled |= found.fields
            about[name] = paragraphs(stated.strip(), text)
        elif is_title or name == "metadata":
            found, text = sections.labels(section.text, *_LABELS)
            labelled |= found.fields
            rest.append(text)
        else:
            about.setdefault(name, section.text)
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
    found = re.finditer(rf"(partially |partly )?(?:{phrase})", text, re.IGNORECASE)
    return [target for each in found if not each[1] for target in _targets(text[each.end() :])]


def _targets(text: str) -> list[str]:
    """The records that `text` opens with: the files it links to, or else their numbers."""
    found = []
    while reference := _REFERENCE.match(text):
        file = reference["link"] or reference["file"]
        found.append(PurePosixPath(unquote(file)).stem if file else reference["number"])
        text = text[reference.end() :]
    return found


def _changes(decision: _Decision) -> tuple[Change, ...]:
    reason = f"the ADR is {decision.status}"
    if decision.status in _REJECTED:
        return (Change(Action.REJECT, reason=reason),)
    return (Change(Action.DONE, reason=reason),) if decision.status in _ENDED else ()


FORMAT = Format(
    "adr",
    detect,
    read,
    places=tuple(
        f"{parent}{name}" for parent in ("", "doc*/", "doc*/architecture/") for name in _FOLDERS
    ),
)
