"""Secrets in a column that a name heads: in CSV, Markdown or a program's aligned output."""

from __future__ import annotations

import re
from bisect import bisect_left

from .names import Name
from .spans import Span
from .values import passes_for

_LONGEST_LINE = 2_000
_LONGEST_HEADING = 40
#: By delimiter, the pattern of a cell.
_CELLS = {
    "|": r"(?:^|(?<=\|))[^|]*",
    "\t": r"(?:^|(?<=\t))[^\t]*",
    ",": r'(?:^|(?<=,))(?:"[^"]*"|[^,]*)',
    ";": r'(?:^|(?<=;))(?:"[^"]*"|[^;]*)',
    "  ": r"\S+(?: \S+)*",
}
_PADDING = ' \r"`'


def read(text: str, name: Name, names: list[Name]) -> tuple[list[Span], int]:
    """The secrets under the line that `name` is in, and how far the text has been read."""
    before = text[max(0, name.start - _LONGEST_LINE) : name.start].rpartition("\n")[2]
    start = name.start - len(before)
    header = _line(text, start)
    end = start + len(header)
    if not text.startswith("\n", end):
        return [], end
    delimiter = next((each for each in _CELLS if each in header.strip()), None)
    if delimiter is None or delimiter not in _line(text, end + 1).strip():
        return [], end
    headings = list(re.finditer(_CELLS[delimiter], header))
    if not _is_row(headings) or (delimiter == "," and ", " in header):  # a list in code
        return [], end
    columns = {}
    for column, heading in enumerate(headings):
        label = heading[0].rstrip(_PADDING + "*")
        label_end = start + heading.start() + len(label)
        at = bisect_left(names, label_end, key=lambda each: each.end)
        if (
            len(label.strip()) <= _LONGEST_HEADING
            and at < len(names)
            and names[at].end == label_end
        ):
            columns[column] = names[at]
    spans: list[Span] = []
    while columns and text.startswith("\n", end):
        row = _line(text, end + 1)
        cells = list(re.finditer(_CELLS[delimiter], row))
        if len(cells) != len(headings):
            break
        for column, heading_name in columns.items():
            value = cells[column][0].strip(_PADDING)
            if passes_for(heading_name, value):
                at = end + 1 + row.index(value, cells[column].start())
                spans.append((at, at + len(value), heading_name.kind))
        end += 1 + len(row)
    return spans, end


def _is_row(cells: list[re.Match[str]]) -> bool:
    return sum(any(map(str.isalpha, cell[0])) for cell in cells) > 1


def _line(text: str, start: int) -> str:
    return text[start : start + _LONGEST_LINE].partition("\n")[0]
