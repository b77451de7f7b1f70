"""Cut Markdown into its sections, and read the labelled lines that people use for metadata."""

from __future__ import annotations

import re
from dataclasses import dataclass

from markdown_it import MarkdownIt

from ...text.fields import Fields, field_name

_BLOCKS = MarkdownIt("commonmark").disable("inline")
_BARE_TABLE = re.compile(r"^\|.*\n\|[-:| ]+$(?!\n\|)", re.MULTILINE)  # a header without rows
_DECORATION = r"[*_`]*"


@dataclass(frozen=True)
class Section:
    headings: tuple[str, ...]  #: from the outermost down to its own; empty before the first
    level: int
    text: str  #: up to the next heading of any level

    @property
    def heading(self) -> str:
        return self.headings[-1] if self.headings else ""

    @property
    def name(self) -> str:
        """Its heading without case, numbering or decoration, for comparing."""
        return field_name(re.sub(r"^[\W\d_]+|[\W_]+$", "", self.heading))

    def as_markdown(self) -> str:
        return f"{'#' * self.level} {self.heading}\n\n{self.text}".strip()


def split(markdown: str) -> list[Section]:
    """The sections in order, without the HTML comments that a reader never sees."""
    # Text copied from a web page may have a no-break space after a bullet or a "#".
    markdown = re.sub(r"(?m)^([ \t]*(?:#+|[-*+]))\xa0", r"\1 ", markdown)
    lines = markdown.split("\n")
    tokens = _BLOCKS.parse(markdown)
    sections = []
    outline: dict[int, str] = {}
    start = level = 0
    for index, token in enumerate(tokens):
        if token.level or token.map is None:
            continue
        first, last = token.map
        if token.type == "hr" or (token.type == "html_block" and _is_comment(token.content)):
            lines[first:last] = [""] * (last - first)
        elif token.type == "heading_open":
            sections.append(Section(tuple(outline.values()), level, _joined(lines[start:first])))
            level, start = int(token.tag[1]), last
            outline = {depth: heading for depth, heading in outline.items() if depth < level}
            outline[level] = " ".join(tokens[index + 1].content.split())
    sections.append(Section(tuple(outline.values()), level, _joined(lines[start:])))
    return [section for section in sections if section.headings or section.text]


def title_of(sections: list[Section]) -> str | None:
    return next((section.heading for section in sections if section.level == 1), None)


def bullets(text: str) -> list[str]:
    return re.findall(r"^[ \t]*(?:[-*+]|\d+[.)])[ \t]+(\S.*)", text, re.MULTILINE)


def labels(text: str, *names: str) -> tuple[Fields, str]:
    """The values of lines such as `- **Date:** 2031-03-09`, and the text without those lines.

    A line may hold several, separated by bars, or be a table's row.
    """
    label = "|".join(name.replace("_", "[ _-]") for name in names)
    pattern = re.compile(
        rf"(?:^[ \t>]*(?:[-*+] +)?|\| *){_DECORATION}({label}){_DECORATION} *[:：|][*_]* *([^|]*)",
        re.IGNORECASE,
    )
    found: dict[str, str] = {}
    kept = []
    for line in text.split("\n"):
        pairs = pattern.findall(line)
        for name, value in pairs:
            found.setdefault(field_name(name), value.strip(" *_`\\"))
        if not pairs:
            kept.append(line)
    rest = _joined(kept)
    return Fields(found), _BARE_TABLE.sub("", rest).strip("\n") if found else rest


def _is_comment(html: str) -> bool:
    html = html.strip()
    return html.startswith("<!--") and html.find("-->") == len(html) - 3


def _joined(lines: list[str]) -> str:
    return "\n".join(line.rstrip() for line in lines).strip("\n")
