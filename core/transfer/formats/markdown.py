"""Any Markdown, instruction files such as CLAUDE.md above all: one memory a section."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

from ...model.records import APPLIES_TO, Kind
from ...project.git import find_checkout
from ..rows import Row, kind_from
from ..source import PAGE_SUFFIXES, Format, Page, Source, repository_of
from ..walking import in_every_package
from . import adr, sections
from .sections import Section

_LOG = re.compile(r"(?i)decision(?:s|[ _-]?log)")
#: A heading of these is a part of an entry. So is any that every entry repeats, in any language.
_PARTS = re.compile(
    r"(?i)\W*(?:decision|rationale|reasons?|reasoning|why|context|implications?|consequences?"
    r"|alternatives(?: considered)?|implementation(?: details)?|status)\W*"
)
#: A log of one entry has no more parts than this: the decision, its reason and its details.
_PARTS_OF_ONE = 3

_OUR_BLOCK = re.compile(r"<!-- backstory:begin -->.*?<!-- backstory:end -->", re.DOTALL)
_PACKAGE = re.compile(r"(.+/)\.(?:claude/rules|cursor/rules|github/instructions)/")
_EVERY_FILE = ("*", "**", "**/*")
_PASSING = (Kind.TODO, Kind.PROGRESS, Kind.HANDOFF, Kind.EPISODE)
_CHECKLIST = re.compile(
    r"(?i)check ?list|definition of done|task completion|\b(?:each|every|any|a) (?:\w+ )?task"
    r"|\b(?:before|after|when)\b.*\b(?:task|commit|push|merg)"
)
_WORK_IN_HAND = re.compile(
    r"(?i)^\W*(?:todos?\b(?! comment)|(?:tasks|progress|handoff)\W*$)|\bin progress\b"
    r"|\b(?:open|current|pending|next|remaining|active|outstanding|upcoming|recent|completed|last)"
    r" (?:todo|task|progress|change|feature|session)"
)


def is_log(stem: str) -> bool:
    return bool(_LOG.fullmatch(stem))


def entries(sections: list[Section]) -> list[Section]:
    """The sections, with the parts of each entry joined under its first heading."""
    counts = Counter(section.heading for section in sections)
    inner = [section for section in sections if section.level > 1]
    # The template's own headings, translated and filled in once, stand over a bullet each.
    is_one = len(inner) <= _PARTS_OF_ONE and all(
        each.level == 2 and len(each.heading.split()) <= 2 and each.text.startswith(("* ", "- "))
        for each in inner
    )

    def is_part(section: Section) -> bool:
        repeats = counts[section.heading] > 1
        is_label = section.level > 2 and len(section.heading.split()) == 1
        return section.level > 1 and bool(
            is_one or repeats or is_label or _PARTS.fullmatch(section.heading)
        )

    groups: list[list[Section]] = []
    for section in sections:
        first = groups[-1][0] if groups else None
        if first and first.level > 1 and is_part(section) and _continues(first, section):
            groups[-1].append(section)
        else:
            groups.append([section])
    return [
        replace(first, text="\n\n".join(filter(None, [first.text, *map(_labelled, rest)])))
        for first, *rest in groups
    ]


def _continues(first: Section, part: Section) -> bool:
    """The heading that opened an entry opens the next one too."""
    return part.level > first.level or (part.level == first.level and part.heading != first.heading)


def _labelled(part: Section) -> str:
    return part.text and f"{part.heading.rstrip(':')}:\n{part.text}"


def detect(source: Source) -> bool:
    if source.is_folder:
        return bool(source.files(*PAGE_SUFFIXES))
    return source.path.suffix.lower() in (*PAGE_SUFFIXES, ".txt")


def read(source: Source) -> Iterator[Row]:
    for page in chain(source.pages(), source.pulled_in_pages()):
        with source.skipping(page.where):
            yield from by_section(source, page)
            if not adr.is_index(page) and adr.is_not_in_force(page):
                source.warnings.append(
                    f"{page.where} looks like an ADR that is not accepted, and was read as plain "
                    "notes. To honour its status, forget those and import it with --from adr."
                )


def by_section(source: Source, page: Page, default: Kind = Kind.NOTE) -> Iterator[Row]:
    body, ours = _OUR_BLOCK.subn("", page.body)
    if ours:
        source.leave_out(page.where, "Backstory's own instructions")
    name = lasting_name(page.path) or page.where
    parts = sections.split(body)
    if is_log(page.path.stem):
        parts = entries(parts)
    # A lone top heading names the file, which says nothing about each of its sections.
    tops = [section.headings for section in parts if section.level == 1]
    # Without its scope, a rule for some files would read as a rule for all.
    scope = APPLIES_TO + ", ".join(globs) if (globs := _globs(page)) else ""
    seen: Counter[str] = Counter()
    for section in parts:
        if all(word.startswith("@") for word in section.text.split()):
            continue  # empty, or like `@AGENTS.md`, which only tells the host to load another file
        headings = section.headings
        if len(headings) > 1 and tops == [headings[:1]]:
            headings = headings[1:]
        title = " / ".join(headings)
        seen[title] += 1
        yield Row(
            page.where,
            # A paragraph of its own that opens alike must not pass for the list of globs.
            section.text.replace(APPLIES_TO, APPLIES_TO[1:]) + scope,
            kind_from(page.text("kind", "type"), default=_kind(headings, section.text, default)),
            ref=name,
            identity=f"{title}\n{seen[title]}",
            part=True,
            source=name,
            title=title or page.text("title", "description"),
            tags=tuple(page.items("tags")),
            at=page.date("date"),
        )


def _globs(page: Page) -> list[str]:
    """From the repository's root. A package's rules hold only inside it."""
    listed = [] if page.flag("alwaysapply") else page.items("globs", "paths", "applyto")
    pieces = (piece for item in listed for piece in item.splitlines())
    globs = [glob for piece in pieces if (glob := piece.strip("\"', "))]
    if all(glob in _EVERY_FILE for glob in globs):
        globs = []
    checkout = find_checkout(str(page.path.parent))
    package = checkout and _PACKAGE.match(page.path.relative_to(checkout.root).as_posix())
    if not package:
        return globs
    return [_inside(package[1], glob) for glob in globs or ["**/*"]]


def _inside(package: str, glob: str) -> str:
    """People write a package's globs from the package, and also from the root."""
    if glob.startswith("!"):
        return "!" + _inside(package, glob[1:])
    depth = "" if "/" in glob.rstrip("/") else "**/"
    return package + depth + glob.removeprefix("./").lstrip("/").removeprefix(package)


def _kind(headings: tuple[str, ...], text: str, default: Kind) -> Kind:
    """By the nearest heading that tells. A mere word such as "task" does not make work in hand."""
    is_checklist = default not in _PASSING and any(map(_CHECKLIST.search, headings))
    for heading in reversed(headings):
        is_work = _WORK_IN_HAND.search(heading) or ("[ ]" in text and "task" in heading.lower())
        for kind in map(kind_from, re.findall(r"\w+", heading)):
            if kind is not Kind.NOTE and (kind not in _PASSING or (is_work and not is_checklist)):
                return kind
    return Kind.PROCEDURE if is_checklist else default


def lasting_name(path: Path) -> str | None:
    """A file's path in its repository or under its tool's folder, which every clone agrees on."""
    for parent in path.parents:
        if (parent / ".git").exists():
            return path.relative_to(parent).as_posix()
        if parent.name in (".claude", ".cursor", ".github") and parent.parent != Path.home():
            root = repository_of(parent)
            return path.relative_to(root or parent.parent).as_posix()
    return None


_PLACES = (
    "CLAUDE.md",
    "CLAUDE.local.md",
    ".claude/CLAUDE.md",
    ".claude/rules",
    "AGENTS.md",
    "GEMINI.md",
    ".github/copilot-instructions.md",
    ".github/instructions",
)
_SEARCH = partial(in_every_package, _PLACES, (".claude/rules", ".github/instructions"))
FORMAT = Format("markdown", detect, read, places=_PLACES, search=_SEARCH, mirrored=True)
