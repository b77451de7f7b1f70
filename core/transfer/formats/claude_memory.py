"""An index, MEMORY.md, and a Markdown file for each fact, as Claude Code and Gemini CLI keep."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ...hosts.own_memory import CLAUDE, INDEX, source_name
from ...project.files import read_small
from ..rows import Row, kind_from
from ..source import PAGE_SUFFIXES, Format, Page, Source
from .markdown import by_section, lasting_name

_USUAL = ("memory", ".memory", ".*/memory", ".*/memories", "docs/memory")
_INSTRUCTIONS = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".claude/CLAUDE.md")
_POINTER = re.compile(r"^[ \t]*[-*+] +\[[^\]\n]*\]\([^)\n]+\.md\).*\n?", re.MULTILINE)


def detect(source: Source) -> bool:
    if source.path.name == INDEX or (source.path / INDEX).is_file():
        return not (source.path / ".git").exists()
    return any(_type(page) and "name" in page.fields for page in source.sample_pages)


def read(source: Source) -> Iterator[Row]:
    folder = source.path if source.is_folder else source.path.parent
    # A folder that was found in the repository may have the same file names as a host's own.
    own = (source.alongside and lasting_name(folder)) or source_name(str(folder))
    # Gemini CLI drafts skills there, which hold nothing until a person has approved them.
    files = source.files(*PAGE_SUFFIXES)
    pages = list(source.pages(p for p in files if not p.is_relative_to(folder / "skills")))
    if source.path.name == INDEX and pages:
        beside = source.at(source.path.parent)
        named = [path for path in beside.files(".md") if f"{path.name})" in pages[0].body]
        pages += beside.pages(path for path in named if path != source.path)
    for page in pages:
        name = f"{own}/{page.path.name}"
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
            notes = replace(page, body=_POINTER.sub("", page.body))
            for row in by_section(source, notes):
                yield replace(row, ref=page.path.name, source=name)


def committed_in(root: Path) -> list[Path]:
    """The folders with an index that are in a usual place, or that the instructions name."""
    found = [path for pattern in _USUAL for path in sorted(root.glob(pattern))]
    for file in filter(Path.is_file, (root / name for name in _INSTRUCTIONS)):
        words = re.findall(r"[\w./~-]+", read_small(str(file)) or "")
        named = (word.rstrip(".").removesuffix(INDEX) for word in words if len(word) < 200)
        found += (root / word for word in named if "/" in word and word[0] not in "/~")
    real = (path.resolve() for path in found if os.path.isfile(path / INDEX))
    top = root.resolve()
    return [root / path.relative_to(top) for path in dict.fromkeys(real) if top in path.parents]


def _type(page: Page) -> str | None:
    label = str(page.within("metadata").fields.get("type") or page.fields.get("type")).lower()
    return label if label in ("user", "feedback", "project", "reference") else None


FORMAT = Format(CLAUDE, detect, read, search=committed_in, mirrored=True)
