"""Split a Markdown file into its YAML front matter and its body.

People type front matter by hand, so this is more forgiving than YAML and less clever: keys
ignore case, a value that YAML would choke on is taken as written, and every scalar stays
text, so that `no`, `1.10` and `03/09/2031` reach the caller as they were spelled.
"""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

import yaml

from ..model.errors import Unreadable, quoted
from .fields import Fields, field_name, split_at_commas

Field: TypeAlias = "str | list[Field] | dict[str, Field] | None"

MAX_CHARACTERS = 200_000
MAX_DEPTH = 10

_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_OPENING = re.compile(r"\s*---[ \t]*\n")
_CLOSING = re.compile(r"^(?:---|\.\.\.)[ \t]*$\n?", re.MULTILINE)
_FIELD = re.compile(r"(\w[\w -]*):[ \t]*(.*)")
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_PROSE_KEYS = frozenset(
    {"title", "description", "name", "reason", "summary", "key", "next"}
    | {"subject", "relation", "object"}
)
_TAG_KEYS = frozenset({"tags", "tag"})


@dataclass(frozen=True)
class Document(Fields):
    body: str


def parse(text: str, *, allow_conflict_markers: bool = False) -> Document:
    """The text must have plain line ends. Without front matter, all of it is the body."""
    if not allow_conflict_markers:
        refuse_conflicts(text)
    opening = _OPENING.match(text)
    if opening is None:
        return Document({}, text)
    closing = _CLOSING.search(text, opening.end())
    block = text[opening.end() : closing.start() if closing else None]
    first_line = opening[0].count("\n") + 1
    if not _meant_as_fields(block, closed=closing is not None):
        return Document({}, text)
    if closing is None:
        raise Unreadable('its front matter has no closing "---"', first_line - 1)
    if len(block) > MAX_CHARACTERS:
        raise Unreadable(f"its front matter is over the limit of {MAX_CHARACTERS:,} characters")
    return Document(_fields(block, first_line), text[closing.end() :])


def _meant_as_fields(block: str, *, closed: bool) -> bool:
    """Tell front matter from prose that follows a horizontal rule."""
    lines = (line.strip() for line in block.split("\n"))
    first = next((line for line in lines if line and not line.startswith("#")), None)
    if first is None:
        return closed and "\n\n" not in block
    # A closed block that starts right under the rule is front matter, however broken.
    return bool(_FIELD.match(first)) or (closed and block[0] not in "\n#")


def _fields(block: str, first_line: int) -> dict[str, Field]:
    lines = block.split("\n")
    if "#" in block:
        lines = list(_keeping_hashes(lines))
    try:
        try:
            fields = _load("\n".join(lines), first_line)
        except yaml.YAMLError:
            fields = _load("\n".join(map(_repair, lines)), first_line)
    except yaml.YAMLError as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or "it holds a control character"
        line = first_line + (mark.line if mark else 0)
        raise Unreadable(f"its front matter is not valid YAML ({problem})", line) from None
    if fields is not None and not isinstance(fields, dict):
        raise Unreadable('its front matter is not "name: value" lines', first_line)
    return fields or {}


def _keeping_hashes(lines: list[str]) -> Iterator[str]:
    """In `title: Fix #12` and `tags: #db`, YAML would silently drop a word as a comment."""
    name = ""
    for line in lines:
        field = _FIELD.match(line)
        name = field_name(field[1]) if field else name
        if "#" not in line:
            yield line
            continue
        item = None if field else re.fullmatch(r"(\s*- +)(.*)", line)
        value = (field or item or ("", "", ""))[2].strip()
        is_cut = value[:1] not in "\"'|>" and re.search(r"(?:^|[ \[,])#[^\s#]", value)
        if is_cut and field and name in _TAG_KEYS and not re.search("[\"']", value):
            listed = re.split(r"\s#\s", value)[0].strip("[] ")
            tags = [tag.strip().removeprefix("#") for tag in re.split(r",| (?=#)", listed)]
            yield f"{field[1]}: {json.dumps(list(filter(None, tags)), ensure_ascii=False)}"
        elif is_cut and item and name in _TAG_KEYS:
            yield item[1] + json.dumps(value.removeprefix("#"), ensure_ascii=False)
        else:
            yield _as_written(field) if is_cut and field and name in _PROSE_KEYS else line


def _repair(line: str) -> str:
    """Quote a value that YAML cannot read, such as `Auth: use JWT` or `**/*.ts`."""
    indent = len(line) - len(line.lstrip(" \t\xa0"))
    line = line[:indent].replace("\t", "  ").replace("\xa0", " ") + line[indent:]
    if glob := re.fullmatch(r"( *- +)(\*[*./{].*|\{\S*\}\S+) *", line):
        return glob[1] + json.dumps(glob[2].strip(), ensure_ascii=False)
    field = _FIELD.match(line)
    if field is None or not field[2].strip():
        return line
    spaced = f"{field[1]}: {field[2]}"
    try:
        list(yaml.parse(spaced, _LOADER))
    except yaml.YAMLError:
        closer = {"[": "]", "{": "}", '"': '"', "'": "'"}.get(field[2][0])
        if closer and closer not in field[2][1:]:
            return line  # it goes on over several lines, or is really broken
        if closer == "]" and field[2].rstrip().endswith("]"):
            items = [item.strip(" \"'") for item in split_at_commas(field[2].strip()[1:-1])]
            return f"{field[1]}: {json.dumps(items, ensure_ascii=False)}"
        return _as_written(field)
    return spaced


def _as_written(field: re.Match[str]) -> str:
    return f"{field[1]}: {json.dumps(field[2].strip(), ensure_ascii=False)}"


def _load(block: str, first_line: int) -> Field:
    """Build values from the parser's events, so nothing is ever expanded or constructed."""
    events: Iterator[yaml.Event] = yaml.parse(block, _LOADER)
    found: Field = None
    for event in events:
        if isinstance(event, yaml.NodeEvent):
            found = _value(event, events, first_line, 0)
    if isinstance(found, str) and _FIELD.match(found):
        raise yaml.MarkedYAMLError(problem="a colon needs a space after it")
    return found


def _value(event: yaml.Event, events: Iterator[yaml.Event], first_line: int, depth: int) -> Field:
    line = first_line + (event.start_mark.line if event.start_mark else 0)
    if getattr(event, "anchor", None) or getattr(event, "tag", None):
        raise Unreadable(
            "YAML aliases, anchors and tags are refused; write the value out, in quotes", line
        )
    if depth > MAX_DEPTH:
        raise Unreadable(f"its front matter is nested more than {MAX_DEPTH} deep", line)
    if isinstance(event, yaml.ScalarEvent):
        return None if not event.style and event.value in _NULLS else event.value
    children = []
    while not isinstance(child := next(events), yaml.CollectionEndEvent):
        children.append(_value(child, events, first_line, depth + 1))
    return children if isinstance(event, yaml.SequenceStartEvent) else _mapping(children, line)


def _mapping(children: list[Field], line: int) -> dict[str, Field]:
    fields: dict[str, Field] = {}
    for key, value in zip(children[::2], children[1::2], strict=True):
        name = field_name(str(key))
        if fields.setdefault(name, value) != value:
            raise Unreadable(f"its front matter gives {quoted(name)} two values", line)
    return fields


def conflict_line(text: str) -> int | None:
    """The line of the first marker that an unfinished git merge left in `text`."""
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return None
    marker = re.search(r"^(<{7}( |$)|>{7} \S)", text, re.MULTILINE)
    return text.count("\n", 0, marker.start()) + 1 if marker else None


def refuse_conflicts(text: str) -> None:
    if line := conflict_line(text):
        raise Unreadable("it has git conflict markers; finish the merge", line)
