"""Find the JSON objects in a text: one a line, one after another, or in one array."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from ..model.errors import Unreadable

# Not strict, so that a tab typed inside a string is read as a tab.
_DECODER = json.JSONDecoder(strict=False)
_FILLER = re.compile(r"[\s,\x1e]*")
# Comment lines, and the code fence that comes along with text copied from a chat.
NOT_DATA = re.compile(r"^[ \t]*(?:#|//|```).*", re.MULTILINE)
_MARKERS = ("<<<<<<<", "=======", ">>>>>>>", "|||||||")


def objects(text: str) -> Iterator[tuple[int, dict[str, Any] | Unreadable]]:
    """Each object with its line, or what is wrong there. A bad line never hides the next."""
    text = NOT_DATA.sub("", text)
    if not _spread_over_lines(text):
        # Not splitlines(), which would also break a string at U+2028.
        for number, line in enumerate(text.split("\n"), 1):
            for value in _values_on(line):
                yield number, value
        return
    position, number = _skip(text, 0), 1
    in_array = text.startswith("[", position)
    position = _skip(text, position + in_array)
    counted = 0
    while position < len(text) and not (in_array and text[position] == "]"):
        number += text.count("\n", counted, position)
        counted = position
        try:
            value, position = _DECODER.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            # There is no telling where the next object starts.
            raise Unreadable(_problem(error), getattr(error, "lineno", number)) from None
        yield number, _object(value)
        position = _skip(text, position)
    if in_array and text[position:].strip() != "]":
        raise Unreadable("its JSON array is cut short or has text after it", number)


def _spread_over_lines(text: str) -> bool:
    return re.match(r"\s*(\[\s*\{|\{\s*\n|\[\s*\]\s*$)", text) is not None


def _values_on(line: str) -> Iterator[dict[str, Any] | Unreadable]:
    if line.startswith(_MARKERS):
        yield Unreadable("it is a git conflict marker; the rows of both sides were read")
        return
    position = _skip(line, 0)
    while position < len(line):
        try:
            value, position = _DECODER.raw_decode(line, position)
        except (ValueError, RecursionError) as error:
            yield Unreadable(_problem(error))
            return
        yield _object(value)
        if not isinstance(value, dict):
            return
        position = _skip(line, position)


def _object(value: object) -> dict[str, Any] | Unreadable:
    return value if isinstance(value, dict) else Unreadable("it is not a JSON object")


def _skip(text: str, position: int) -> int:
    filler = _FILLER.match(text, position)
    return filler.end() if filler else position


def _problem(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"it is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})"
    return "its JSON is nested too deeply or holds a huge number"
