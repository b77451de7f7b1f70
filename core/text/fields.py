"""Named values from JSON, YAML or a table, read as the type that was meant."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from typing import Any, TypeVar

from ..model import dates, limits, times
from ..model.errors import Unreadable, quoted
from ..model.records import DEFAULT_IMPORTANCE

_Choice = TypeVar("_Choice", bound=StrEnum)
_YES, _NO = ("true", "yes", "y", "on", "1"), ("false", "no", "n", "off", "0")


@dataclass(frozen=True)
class Fields:
    """Each method takes the first of the named fields that has a value."""

    fields: dict[str, Any]  #: keys as `field_name` spells them

    def text(self, *keys: str) -> str | None:
        for key in keys:
            if (value := self.fields.get(key)) is None:
                continue
            if isinstance(value, list) and len(value) <= 1:
                value = value[0] if value else None
            if isinstance(value, list | dict):
                raise Unreadable(f"{quoted(key)} must be a single value")
            if found := _scalar(value):
                return found
        return None

    def required(self, *keys: str) -> str:
        if found := self.text(*keys):
            return found
        raise Unreadable(f"{quoted(keys[0])} is missing or empty")

    def line(self, key: str) -> str | None:
        """A short value on one line."""
        return " ".join(limits.within(key, self.text(key) or "", limits.NAME).split()) or None

    def items(self, *keys: str) -> list[str]:
        """A list, or text that holds one as JSON or separated by commas."""
        for key in keys:
            if (value := self.fields.get(key)) is None:
                continue
            parts = _listed(value)
            if isinstance(parts, dict) or any(isinstance(part, list | dict) for part in parts):
                raise Unreadable(f"{quoted(key)} must be a plain list")
            if found := [text for part in parts if (text := _scalar(part))]:
                return found
        return []

    def flag(self, key: str) -> bool:
        value = (self.text(key) or "false").lower()
        if value not in _YES + _NO:
            raise Unreadable(f"{quoted(key)} must be true or false, not {quoted(value)}")
        return value in _YES

    def choice(self, key: str, options: type[_Choice]) -> _Choice | None:
        value = self.text(key)
        found = option(value, options)
        if value and not found:
            names = ", ".join(options)
            raise Unreadable(f"{quoted(key)} must be one of {names}, not {quoted(value)}")
        return found

    def whole_number(self, key: str, default: int, highest: int) -> int:
        value = self.text(key) or str(default)
        whole = re.fullmatch(r"(\d{1,6})(?:[.,]0+)?", value)
        if not whole or not 1 <= int(whole[1]) <= highest:
            raise Unreadable(
                f"{quoted(key)} must be a whole number from 1 to {highest:,}, not {quoted(value)}"
            )
        return int(whole[1])

    def importance(self) -> int:
        return self.whole_number("importance", DEFAULT_IMPORTANCE, 5)

    def number(self, key: str) -> float | None:
        text = self.text(key)
        try:
            return None if text is None else float(text)
        except ValueError:
            raise Unreadable(f"{quoted(key)} must be a number, not {quoted(text)}") from None

    def date(self, *keys: str, utc: bool = False) -> str | None:
        """A time for `dates.parse`. With `utc`, one that names no zone is in UTC."""
        text = self.text(*keys)
        if text is None:
            return None
        whole = text.partition(".")[0]
        if whole.isdecimal() and len(whole) in (9, 10, 12, 13) and (stamp := _epoch(text)):
            return stamp
        if utc and text[-1].isdigit() and ":" in text and not set(text[11:]) & {"+", "-"}:
            return text + "Z"
        return text

    def within(self, key: str) -> Fields:
        value = self.fields.get(key)
        return Fields(named(value) if isinstance(value, dict) else {})


def option(value: str | None, options: type[_Choice]) -> _Choice | None:
    """The option that `value` names, in any case and in the plural too."""
    if not value:
        return None
    spelled = value.lower()
    return next((each for each in options if spelled in (each, each + "s")), None)


@lru_cache(maxsize=1024)
def field_name(key: str) -> str:
    """A key in lower case, with "_" for spaces and hyphens."""
    return "_".join(key.casefold().replace("-", " ").split())


def named(values: dict[str, Any]) -> dict[str, Any]:
    return {field_name(key): value for key, value in values.items()}


def _scalar(value: object) -> str:
    if isinstance(value, bytes):
        value = value.decode("utf-8", "replace")
    elif isinstance(value, float) and value.is_integer():
        value = int(value)  # spreadsheets and pandas turn 7 into 7.0
    return "" if value is None or value != value else str(value).strip()


def _listed(value: Any) -> list[Any] | dict[str, Any]:
    if isinstance(value, list | dict):
        return value
    if not isinstance(value, str):
        return [value]
    if value.lstrip().startswith("["):
        try:
            return list(json.loads(value))
        except (ValueError, RecursionError):
            pass
    return split_at_commas(value)


def split_at_commas(text: str) -> list[str]:
    """Not at those between braces, which belong to a glob such as `*.{ts,tsx}`."""
    if text.count("{") != text.count("}") or "{" not in text:
        return text.split(",")
    items: list[list[str]] = []
    depth = 0
    for piece in text.split(","):
        if depth <= 0:
            items.append([])
        items[-1].append(piece)
        depth += piece.count("{") - piece.count("}")
    return list(map(",".join, items))


def _epoch(text: str) -> str | None:
    """Seconds or milliseconds since 1970."""
    try:
        number = float(text)
    except ValueError:
        return None
    return dates.iso(round(number * (1000 if number >= 1e11 else times.SECOND)))
