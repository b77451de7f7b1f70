"""Architecture decision records, in the styles of Nygard, MADR, adr-tools and log4brains.

They may be in Markdown, AsciiDoc or reStructuredText. One that says nothing yet is left out.
Accepted, or superseded only in part, is current, and so is no status, with a warning. A draft, an
unknown word or a template's list of choices is proposed. Rejected is rejected, or forgotten if it
was imported as accepted. Deprecated, or superseded by something outside the folder, is done.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from ....model.errors import quoted
from ....model.records import Action, Kind, Status
from ....model.value import Value as Value
from ...rows import Change, Row, paragraphs
from ...source import PAGE_SUFFIXES, Format, Page, Source, repository_of
from .. import markup
from . import folders, layout, status

_NUMBER = re.compile(r"(?:adr[-_ ]?)?0*(\d+)\b", re.IGNORECASE)
_SUFFIXES = (*PAGE_SUFFIXES, *markup.SUFFIXES)
_ENDING = f"(?:{'|'.join(map(re.escape, _SUFFIXES))})\\b"
_REFERENCE = re.compile(
    rf"""[\s,:&*_`"']*(?:and\s+)?
    (?: \[[^\]]*\]\((?P<link>[^)\#]+{_ENDING})[^)]*\)
      | (?P<file>[\w./-]+{_ENDING})
      | \[*(?:adr[-_\s]*)?\#?(?P<number>\d+)(?!\d|-\d\d-\d)[\w-]*\]*(?:\([^)]*\))? )""",
    re.IGNORECASE | re.VERBOSE,
)
_MENTION = re.compile(rf"\[[^][]*\]\([^()]*{_ENDING}|adr[-_ ]?\d", re.IGNORECASE)
_INDEXES = ("readme", "index", "toc")
_UNNAMED_LISTED = 3
_SAMPLE = 20
_WITHDRAWALS = {
    Status.REJECTED: Change(Action.REJECT, reason="the ADR is rejected"),
    Status.SUPERSEDED: Change(Action.DONE, reason="the ADR is superseded"),
    Status.DONE: Change(Action.DONE, reason="the ADR is deprecated"),
}


@dataclass(frozen=True)
class _Decision:
    row: Row
    folder: Path
    said: str | None  #: its status as written, if it has one
    status: Status | None  #: None if that is not understood
    successors: list[str]  #: links and numbers, as written
    predecessors: list[str]

    @property
    def name(self) -> str:
        return self.row.identity or self.row.ref or ""


def detect(source: Source) -> bool:
    if not (source.is_folder or source.path.suffix.lower() in _SUFFIXES):
        return False
    pages = [page for page in islice(_pages(source.afresh()), _SAMPLE) if not is_index(page)]
    signs = [(bool(_number(_name(page.path))), layout.has_status(page)) for page in pages]
    if folders.is_named_for_them(source.path if source.is_folder else source.path.parent):
        return any(map(any, signs))
    return 2 * sum(map(all, signs)) > len(pages)


def read(source: Source) -> Iterator[Row]:
    return decisions(source, _pages(source))


def _pages(source: Source) -> Iterator[Page]:
    for page in source.pages(source.files(*_SUFFIXES)):
        if page.path.suffix.lower() in markup.SUFFIXES:
            yield replace(page, body=markup.as_markdown(page.body, page.path.suffix))
        else:
            yield page


def decisions(source: Source, pages: Iterable[Page]) -> Iterator[Row]:
    found = []
    first_of_name = _first_of_each_name(source)
    for page in pages:
        with source.skipping(page.where):
            if is_index(page):
                source.leave_out(page.where, "an index or a template")
            elif layout.is_unwritten(page):
                source.leave_out(page.where, "nothing is written in it yet")
            else:
                first = first_of_name.setdefault(_name(page.path).casefold(), page.path)
                found.append(_decision(page, has_namesake=first != page.path))
    _warn_of_doubts(source, found)
    older = _older(found)
    replaced = {name for one in found if not one.row.proposed for name in older[one.name]}
    for one in found:
        change = None if one.name in replaced else _WITHDRAWALS.get(one.status or Status.PROPOSED)
        yield replace(
            one.row,
            supersedes=tuple(sorted(set(older[one.name]) - {one.name})),
            changes=(change,) if change else (),
        )


def is_index(page: Page) -> bool:
    name = _name(page.path).lower().strip("_")
    return name in _INDEXES or bool(re.fullmatch(r"(adr|\d+|x+)?[-_]?(\d+[-_])?template.*", name))


def is_not_in_force(page: Page) -> bool:
    """Whether a page that is being read as something else is an ADR which was not accepted."""
    if not (layout.has_status(page) and re.search(r"(?im)^#+ *decision\b", page.body)):
        return False
    return _status(layout.read(page, ""))[1] is not Status.CURRENT


def _name(path: Path) -> str:
    """An ADR with pictures often has a folder of its own."""
    in_its_folder = path.stem.lower() in _INDEXES and re.match(
        r"(?i)adr.?\d|0\d+-", path.parent.name
    )
    return path.parent.name if in_its_folder else path.stem


def _number(name: str) -> str | None:
    match = _NUMBER.match(name.replace("_", "-"))
    return match[1] if match else None


def _first_of_each_name(source: Source) -> dict[str, Path]:
    """Each service of a repository may have its own "0001-record-architecture-decisions"."""
    places = source.alongside
    if places is None:
        root = repository_of(source.path)
        places = folders.under(root) if root else []
    found: dict[str, Path] = {}
    for place in places:
        for path in Source(place).files(*_SUFFIXES):
            found.setdefault(_name(path).casefold(), path)
    return found


def _decision(page: Page, *, has_namesake: bool) -> _Decision:
    name = _name(page.path)
    laid_out = layout.read(page, name)
    meta = laid_out.meta
    said, state = _status(laid_out)
    statuses = paragraphs(*("\n".join(status.stated(each)) for each in laid_out.statuses[::-1]))
    links = paragraphs(statuses or said, laid_out.links)
    successors = _targets(" ".join(meta.items("superseded_by", "supersededby")))
    if successors and state is Status.CURRENT:
        state = Status.SUPERSEDED
    successors += _after(status.SUPERSEDED_BY, links)
    predecessors = _targets(" ".join(meta.items("supersedes"))) + _after(status.SUPERSEDES, links)
    if state is Status.SUPERSEDED and not successors:
        named = (_targets(links[at.start() :]) for at in _MENTION.finditer(links[:2_000]))
        successors = next((each for each in named if each and each[0] not in predecessors), [])
    inside = page.path.relative_to(repository_of(page.path) or page.path.parent.parent)
    row = Row(
        page.where,
        laid_out.text,
        Kind.DECISION,
        ref=name,
        identity=inside.as_posix() if has_namesake else None,
        source="adr",
        title=laid_out.title,
        tags=tuple(meta.items("tags")),
        at=laid_out.date or layout.date_in(statuses),
        proposed=state in (None, Status.PROPOSED, Status.REJECTED),
        standing=state or Status.PROPOSED,
    )
    return _Decision(row, page.path.parent, said, state, successors, predecessors)


def _status(laid_out: layout.Layout) -> tuple[str | None, Status | None]:
    """As written, and what that means. With none, an ADR is taken to be in force."""
    places = [ls for ls in map(status.stated, laid_out.statuses) if not status.names_only_links(ls)]
    labelled = [(" ".join(lines), status.meaning(lines)) for lines in places]
    known = [(said, state) for said, state in labelled if state]
    hinted = [(hint, state) for hint in laid_out.hints if (state := status.standing_alone(hint))]
    # People mark the end of a decision in one place and leave "accepted" in another.
    ended = [(said, state) for said, state in known + hinted if state in _WITHDRAWALS]
    if ended and known and known[0][1] is Status.CURRENT:
        return ended[0]
    found: list[tuple[str | None, Status | None]] = [*known, *labelled, *ended, *hinted]
    return found[0] if found else (None, Status.CURRENT)


def _warn_of_doubts(source: Source, found: list[_Decision]) -> None:
    source.warnings += (
        f"{one.row.where}: the status {quoted(one.said)} is not known to mean accepted, so it is "
        'a proposal. If it is in force, accept it in "backstory review".'
        for one in found
        if one.status is None
    )
    silent = [one.row.where for one in found if one.said is None and one.status is Status.CURRENT]
    if silent:
        more = len(silent) - _UNNAMED_LISTED
        names = ", ".join(silent[:_UNNAMED_LISTED]) + (f" and {more:,} more" if more > 0 else "")
        source.warnings.insert(
            0, f'No status was found in {names}: taken as accepted. Undo with "backstory forget".'
        )


def _older(found: list[_Decision]) -> dict[str, list[str]]:
    """For each decision, those that it replaces. A link names one of its own folder first."""
    known: dict[tuple[Path | None, str | None], str] = {}
    takers: Counter[tuple[Path | None, str | None]] = Counter()
    for one in found:
        ref = one.row.ref or ""
        for key in {(at, name) for at in (one.folder, None) for name in (ref, _number(ref))}:
            known[key] = one.name
            takers[key] += 1

    def named(link: str, folder: Path) -> str:
        keys = ((at, name) for name in (link, _number(link) or link) for at in (folder, None))
        # Two branches often take the same number, and then it names neither record.
        return next((known[key] for key in keys if takers[key] == 1), link)

    names = {one.name for one in found}
    older: dict[str, list[str]] = defaultdict(list)
    for one in found:
        older[one.name] += (named(link, one.folder) for link in one.predecessors)
        for successor in names.intersection(named(link, one.folder) for link in one.successors):
            older[successor] += [one.name] if successor != one.name else []
    return older


def _after(phrase: str, text: str) -> list[str]:
    """The records named after `phrase`, unless it is only partly meant."""
    found = re.finditer(rf"(partially |partly |частично )?(?:{phrase})", text, re.IGNORECASE)
    return [target for each in found if not each[1] for target in _targets(text[each.end() :])]


def _targets(text: str) -> list[str]:
    """The records that `text` opens with: the files it links to, or else their numbers."""
    found = []
    while reference := _REFERENCE.match(text):
        file = reference["link"] or reference["file"]
        found.append(_name(Path(PurePosixPath(unquote(file)))) if file else reference["number"])
        text = text[reference.end() :]
    return found


FORMAT = Format("adr", detect, read, places=folders.USUAL, search=folders.under, mirrored=True)
