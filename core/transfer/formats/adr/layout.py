"""Take an ADR's page apart: what it says about itself, and its text."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace
from urllib.parse import unquote

from ....model import dates
from ....model.errors import BadInput
from ....text.fields import Fields
from ...rows import paragraphs
from ...source import Page
from .. import sections
from . import status

_STATUS = (
    "status", "state", "decision_status", "current_status", "adr_status", "status_history",
    "estado", "estatus", "statut", "état", "stato", "situação", "статус", "состояние", "ステータス",
    "状態", "状态", "狀態", "상태",
)  # fmt: skip
_OTHER_DATES = ("datum", "fecha", "data", "дата", "日付", "決定日", "日期", "날짜")
_DECISION = (
    "decision", "decision_outcome", "entscheidung", "decisión", "décision", "decisão", "decisione",
    "besluit", "решение", "決定", "決定事項", "決定内容", "决策", "决定", "결정",
)  # fmt: skip
_LABELS = (*_STATUS, "date", "tags", "superseded_by", "supersedes")
_LABELLED = re.compile(
    rf"(?:^[\W\d_]{{0,8}}|\|[ *]*)(?:{'|'.join(_STATUS).replace('_', ' ')})\b",
    re.IGNORECASE | re.MULTILINE,
)
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d(?![T ]\d)")
_YEAR_FIRST = re.compile(r"(\d{4}) ?[-/.年년] ?(\d\d?) ?[-/.月월] ?(\d\d?)")
#: What adr-tools and MADR put there, and what people do until they get to it.
_PLACEHOLDER = re.compile(
    r"The change that we're proposing or have agreed to implement\.|(?i:todo|tbd)\W*"
    r'|Chosen option: "[\[{](?:title of )?option 1(?s:.*)'
)
_BADGE = re.compile(r"img\.shields\.io/badge/status-([^-)\s]+)", re.IGNORECASE)
#: In bold with a colon, "Rejected" may as well introduce an option.
_BANNER = re.compile(r"[>⚠]|\*\*[^:]*$")
_TABLE = re.compile(r"^ *(\|.*)\n *\|[-:| ]+\n *(\|.*)$(?!\n *\|)", re.MULTILINE)
_LONE_LABEL = re.compile(
    rf"^[*_]{{0,2}}({'|'.join(_STATUS)})[*_:：]{{0,5}} *\n+(?=[^\n#])", re.IGNORECASE | re.MULTILINE
)


@dataclass(frozen=True)
class Layout:
    title: str
    text: str  #: the decision comes first, since that is what a list or an excerpt should show
    meta: Fields
    statuses: list[str]  #: what each place that is labelled so says, the one that counts most first
    #: Unlabelled places that may name a status: a banner, the title's prefix, the folder.
    hints: list[str]
    links: str
    date: str | None


def has_status(page: Page) -> bool:
    labelled = _LABELLED.search(page.body) or _BADGE.search(page.body)
    return bool(labelled) or not page.fields.keys().isdisjoint(_STATUS)


def is_unwritten(page: Page) -> bool:
    """Whether it has only headings and a date, or a template's words for its decision."""
    parts = sections.split(page.body)
    decided = "".join(part.text for part in parts if part.name in _DECISION)
    if _PLACEHOLDER.fullmatch(decided):
        return True
    texts = (sections.labels(part.text, "date")[1] for part in parts if part.name != "date")
    return not (any(texts) or any(read(page, "").statuses))


def read(page: Page, name: str) -> Layout:
    parts = sections.split(page.body)
    labelled, about, opening, text = _divide(parts)
    given = Fields({key: value for key, value in page.fields.items() if value})
    # Front matter wins over a labelled line, and that over a section of the same name.
    meta = Fields(labelled.fields | given.fields)
    # Where all headings are of one level, the first need not be a title.
    is_untitled = any(part.name in (*_STATUS, "context") for part in parts[:1])
    title = page.text("title") or (None if is_untitled else sections.title_of(parts)) or name
    # Further down, a "Status:" is more likely that of an option which was weighed.
    near_top = paragraphs(opening, *(part.text for part in parts[:2]))
    unusual = sections.labels(_as_labelled_lines(near_top), *_STATUS, "date", *_OTHER_DATES)[0]
    listed = given.fields.get("status")
    statuses = [
        "\n".join(map(str, listed)) if isinstance(listed, list) else given.text(*_STATUS),
        labelled.text(*_STATUS),
        about.get("status"),
    ]
    if not any(statuses):
        statuses = [_below_its_label(near_top) or unusual.text(*_STATUS)]
        statuses += (unquote(badge).replace("_", " ") for badge in _BADGE.findall(near_top))
    banners = (line for line in opening.split("\n")[:8] if _BANNER.match(line))
    marks = re.findall(r"^\W*(\w+)(?=[]:)])|[\[(]([^][()]+)[])]$", title)
    first_line = parts[1].text.partition("\n")[0] if parts[1:] else ""
    return Layout(
        title,
        text or title,
        meta,
        list(filter(None, statuses)),
        [*banners, *map("".join, marks), *filter(str.isalpha, (page.path.parent.name, first_line))],
        about.get("links", ""),
        stated_date(meta.text("date") or about.get("date"))
        or _if_a_date(unusual.text("date", *_OTHER_DATES)),
    )


def _divide(parts: list[sections.Section]) -> tuple[Fields, dict[str, str], str, str]:
    """The labelled lines under the title, the sections about the record, its opening, its text."""
    labelled: dict[str, str] = {}
    about: dict[str, str] = {}
    decided, opening, rest = [], [], []
    for index, section in enumerate(parts):
        label, _, stated = section.heading.replace("：", ":").partition(":")  # "Status: Accepted"
        name = _usual_name(section, label)
        is_title = not any(part.headings for part in parts[: min(index, 2)])
        if name in _DECISION and not (is_title and stated):
            decided.append(paragraphs(stated.strip(), section.text))
        elif name in ("status", "date") and name not in about:
            found, text = sections.labels(_as_labelled_lines(section.text), *_LABELS)
            labelled |= found.fields
            about[name] = paragraphs(stated.strip(), text)
        elif is_title or name == "metadata":
            found, text = sections.labels(_as_labelled_lines(section.text), *_LABELS)
            labelled |= found.fields
            opening.append(text)
            rest.append(text)
        else:
            about.setdefault(name, section.text)
            rest.append(section.as_markdown())
    return Fields(labelled), about, paragraphs(*opening), paragraphs(*decided, *rest)


def _usual_name(section: sections.Section, label: str) -> str:
    """A heading in two languages, as in "ステータス (Status)", goes by either."""
    names = [
        replace(section, headings=(each,)).name for each in (label, *re.split("[/(（]", label))
    ]
    if any(name in _STATUS for name in names[:2]) and (section.level > 1 or names[0] in _STATUS):
        return "status"
    return names[1] if names[1] in _DECISION and not label.isascii() else names[0]


def _as_labelled_lines(text: str) -> str:
    """A table of one row under a header that has a status, as a "name: value" line a column."""

    def turned(table: re.Match[str]) -> str:
        names, values = ([c.strip(" *_`") for c in row.split("|")[1:]] for row in table.groups())
        is_pair = status.standing_alone(names[1]) if names[1:] else None  # | Status | Accepted |
        if is_pair or not any(name.casefold() in _STATUS for name in names):
            return table[0]
        cells = ((n, v) for n, v in zip(names, values, strict=False) if n and v)
        return "\n".join(
            f"{name}: {value}"
            for name, value in cells
            if name.casefold() != "date" or _if_a_date(value)
        )

    return _TABLE.sub(turned, text)


def _below_its_label(text: str) -> str | None:
    """The paragraph after a line that says only "Status"."""
    label = _LONE_LABEL.search(text)
    return text[label.end() :].partition("\n\n")[0] if label else None


def stated_date(line: str | None) -> str | None:
    """The date in a line such as "2031-03-09 (amended in May)". A placeholder gives none."""
    if not line or not re.search(r"\d", line):
        return None
    first = _ISO_DAY.search(line)
    return first[0] if first else line.partition("(")[0].strip()


def date_in(said: str) -> str | None:
    """The date of "Accepted on 2031-03-09", but not that of a later supersession."""
    first = _ISO_DAY.search(re.split(r"(?i)super[sc]ed|replace|deprecat", said)[0])
    return first[0] if first else None


def _if_a_date(line: str | None) -> str | None:
    """For a place that may hold anything, where a date that cannot be read is no fault."""
    parts = _YEAR_FIRST.search(line or "")
    date = "{}-{:0>2}-{:0>2}".format(*parts.groups()) if parts else stated_date(line)
    try:
        dates.parse(date or "", fixed=True)
    except BadInput:
        return None
    return date
