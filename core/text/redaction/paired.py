"""A secret whose name is data too: a field beside it, another argument, or a column in SQL."""

from __future__ import annotations

import re

from .names import SURE, Name
from .spans import Span
from .values import is_code, is_machine_made, passes_for, stands_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_QUOTED = r"""["']([^"'\n]{1,4096})["']"""
_FIELD = (
    r"""(?i)["']?(?:</\w{1,20}>|:)?[\s,{"']{0,80}"""
    r"""(?:(?:#|(?:--)?(?:type|sensitive|secure|masked|sync|description)\b)"""
    r""".{0,80}\s{1,40}["']?){0,3}"""
    r"""(?:(?:parameter)?value["']? ?[:=]|default ?=|<(?:value|string)>"""
    r"""|--(?:value|body|secret-string)[ =])"""
    rf""" {{0,40}}(?:{_QUOTED}|([^\s"'<,]{{1,4096}}))"""
)
#: It opens its item, so it is not the value of the name before.
_FIELD_BEFORE = (
    rf"""(?i)(?:- |\{{)\s{{0,40}}["']?value["']? ?[:=] ?(?:{_QUOTED}|([^\s"',]+))"""
    r"""[\s,]{1,80}["']?(?:name|key)["']? ?[:=] ?["']?\Z"""
)
_ARGUMENT = rf"""(?:\(|["'],|["'\])]{{0,3}}(?: ?(?:\|\||\?\?|or)|\.(?:fill|type)\()) ?{_QUOTED}"""
_LIST = r"""["']? ?[:=] \[([^\[\]]{1,4096})\]"""
_INSERT = r"(?i)[\w, \"`]{0,200}\) values ?\(([^()\n]{1,1000})\)"


def _field(text: str, name: Name) -> Iterator[Span]:
    return _paired_with(name, re.compile(_FIELD).match(text, name.end))


def field_before(text: str, name: Name) -> Iterator[Span]:
    pattern = re.compile(_FIELD_BEFORE)
    return _paired_with(name, pattern.search(text, max(0, name.start - 400), name.start))


def _paired_with(name: Name, field: re.Match[str] | None) -> Iterator[Span]:
    if field:
        value = field[group := field.lastindex or 0]
        is_sure = name.is_password and name.sureness == SURE and " " not in value
        if passes_for(name, value) or (is_sure and not is_code(value) and not stands_in(value)):
            yield *field.span(group), name.kind


def _argument(text: str, name: Name) -> Iterator[Span]:
    if argument := re.compile(_ARGUMENT).match(text, name.end):
        # A list of fields, such as ["password", "address2"], has the same form.
        is_listed = text.startswith((",", "]"), argument.end()) and argument[1].islower()
        if not is_listed and passes_for(name, argument[1]):
            yield *argument.span(1), name.kind
    elif items := re.compile(_LIST).match(text, name.end):
        for item in re.compile(_QUOTED).finditer(text, *items.span(1)):
            if is_machine_made(item[1]) and passes_for(name, item[1]):
                yield *item.span(1), name.kind


def _row(text: str, name: Name) -> Iterator[Span]:
    if row := re.compile(_INSERT).match(text, name.end):
        column = text[max(0, name.start - 200) : name.start].rpartition("(")[2].count(",")
        cells = list(re.compile(r"'([^']*)'|[^\s,]+").finditer(text, *row.span(1)))
        if column < len(cells) and passes_for(name, cells[column][1] or ""):
            yield *cells[column].span(1), name.kind


FORMS = {"field": _field, "argument": _argument, "row": _row}
