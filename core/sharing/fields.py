"""Reading one front matter field as its type, however it was spelled."""

from __future__ import annotations

import re
from enum import StrEnum
from typing import TypeVar

from core import limits, times
from core.errors import BadInput, quoted
from core.ids import ALPHABET, LENGTH, SHORT_LENGTH, is_id
from core.records import Anchor
from core.sharing.folder import SUFFIXES
from core.transfer.front_matter import Document, Field
from core.transfer.text import Unreadable

_Choice = TypeVar("_Choice", bound=StrEnum)
_YES, _NO = ("true", "yes", "on", "y", "1"), ("false", "no", "off", "n", "0")
_OUTSIDE = re.compile(r"^[/~]|^[a-z]:|://|(^|/)\.\.(/|$)", re.IGNORECASE)


def name(document: Document, *keys: str) -> str | None:
    """A short value on one line."""
    value = limits.within(keys[0], document.text(*keys) or "", limits.NAME)
    return " ".join(value.split()) or None


def remark(document: Document, key: str) -> str | None:
    return limits.within(key, document.text(key) or "", limits.REMARK) or None


def flag(document: Document, key: str) -> bool:
    value = (document.text(key) or "false").lower()
    if value not in _YES + _NO:
        raise Unreadable(f"{key} must be true or false, not {quoted(value)}")
    return value in _YES


def number(document: Document, key: str, default: int, highest: int) -> int:
    value = document.text(key) or str(default)
    whole = re.fullmatch(r"(\d{1,6})(?:[.,]0+)?", value)
    if not whole or not 1 <= int(whole[1]) <= highest:
        raise Unreadable(f"{key} must be a whole number from 1 to {highest}, not {quoted(value)}")
    return int(whole[1])


def choice(document: Document, key: str, options: type[_Choice]) -> _Choice | None:
    value = document.text(key)
    found = option(value, options)
    if value and not found:
        raise Unreadable(f"{key} must be one of {', '.join(options)}, not {quoted(value)}")
    return found


def option(value: str | None, options: type[_Choice]) -> _Choice | None:
    """The option that `value` names, in any case and in the plural too."""
    spelled = (value or "").lower()
    return next((each for each in options if spelled in (each.value, each.value + "s")), None)


def time(document: Document, *keys: str) -> int | None:
    value = document.text(*keys)
    return None if value is None else times.parse(value, fixed=True)


def whole_ids(document: Document, key: str) -> tuple[str, ...]:
    found = links(document, key)
    if short := [link for link in found if not is_id(link)]:
        raise Unreadable(f"{key} needs a whole id of {LENGTH} characters, not {quoted(short[0])}")
    return found


def links(document: Document, key: str) -> tuple[str, ...]:
    """Other memories, each by its id, the start of its id, or its file's name."""
    found = []
    for item in document.items(key):
        if item.lower().endswith(SUFFIXES):
            found.append(item)
            continue
        for id in item.lower().split():
            if id.strip(ALPHABET) or not SHORT_LENGTH <= len(id) <= LENGTH:
                raise Unreadable(f"{key} must give ids or file names, not {quoted(item)}")
            found.append(id)
    limits.few_enough(f"ids in {key}", found)
    return tuple(dict.fromkeys(found))


def anchors(document: Document) -> tuple[Anchor, ...]:
    given = document.fields.get("anchors") or document.fields.get("anchor") or []
    if not isinstance(given, list):
        given = list[Field](given.split(",")) if isinstance(given, str) else [given]
    limits.few_enough("anchors", given)
    return tuple(_anchor(item) for item in given if item)


def _anchor(item: Field) -> Anchor:
    parts = Document(item if isinstance(item, dict) else {"path": item}, "")
    spec = limits.within("anchor", parts.text("path") or "", limits.NAME)
    path, _, symbol = spec.partition("::")
    path = path.strip().replace("\\", "/").removeprefix("./")
    if not path or _OUTSIDE.search(path):
        raise BadInput(f"the anchor {quoted(spec)} must be a path inside the repository")
    return Anchor(
        path,
        name(parts, "symbol") or symbol.strip() or None,
        name(parts, "fingerprint"),
        flag(parts, "inferred"),
    )
