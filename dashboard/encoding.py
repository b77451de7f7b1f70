"""Turning read models into JSON."""

import dataclasses
import json
from collections.abc import Mapping
from typing import Any

from starlette.responses import Response

from core.model import dates
from core.model.entries import Entry
from core.model.value import Value
from core.recall.search.answers import Hit
from core.text.wording import cut

#: A record in a list is cut down, so that a page of the largest records is still small.
_TEXT, _INNER_TEXT, _ITEMS = 300, 80, 8


def as_response(model: object, status: int = 200) -> Response:
    # A folder's name need not be valid Unicode.
    text = json.dumps(encoded(model), ensure_ascii=False, separators=(",", ":"))
    return Response(text.encode("utf-8", "replace"), status, media_type="application/json")


def encoded(value: object, name: str = "") -> Any:
    """Fields named `at` or `…_at` are times, and become ISO 8601 in UTC."""
    if isinstance(value, Entry | Hit):
        whole = value.as_json()
        brief = {field: _brief(item, _TEXT) for field, item in whole.items()}
        return {**brief, "cut": brief != whole}
    if isinstance(value, Value):
        return encoded(value.as_dict())
    if dataclasses.is_dataclass(value):
        return encoded(vars(value))
    if isinstance(value, Mapping):
        return {field: encoded(item, field) for field, item in value.items()}
    if isinstance(value, list | tuple):
        return [encoded(item) for item in value]
    if isinstance(value, int) and name.rpartition("_")[2] == "at":
        return dates.iso(value)
    return value


def _brief(value: object, width: int) -> object:
    if isinstance(value, dict):
        return {name: _brief(item, _INNER_TEXT) for name, item in value.items()}
    if isinstance(value, list):
        return [_brief(item, _INNER_TEXT) for item in value[:_ITEMS]]
    return cut(value, width) if isinstance(value, str) else value
