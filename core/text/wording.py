"""Counts, ages and shortened lines, as every front end says them."""

from ..model import times

_UNITS = (("day", times.DAY), ("hour", 3_600 * times.SECOND), ("minute", 60 * times.SECOND))


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def ago(age: int) -> str:
    """In the largest whole unit, such as "2 hours ago"."""
    spelled = (f"{count(age // length, unit)} ago" for unit, length in _UNITS if age >= length)
    return next(spelled, "just now")


def cut(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1].rstrip() + "…"
