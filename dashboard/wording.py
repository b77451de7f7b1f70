"""Numbers, times and texts as a page shows them. Times are in the user's zone."""

from datetime import datetime

from core.base import times
from core.records import Origin, Provenance
from core.text.quoting import printable

_MINUTE = 60 * times.SECOND
_UNDATED = "undated"
_STEPS = (("day", times.DAY), ("hour", 60 * _MINUTE), ("minute", _MINUTE))
_ORIGINS = {
    Origin.AGENT: "the agent",
    Origin.PERSON: "a person",
    Origin.HOOK: "a hook",
    Origin.IMPORT: "an import",
}


def count(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def number(value: float) -> str:
    return f"{round(value):,}"


def percent(part: float, whole: float) -> str:
    """Never rounded to none or all when it is neither."""
    share = round(100 * part / whole) if whole else 0
    if 0 < part < whole and share in (0, 100):
        return "under 1%" if share == 0 else "over 99%"
    return f"{share}%"


def local(moment: int) -> datetime:
    try:
        return times.to_datetime(moment).astimezone()
    except OSError:  # Windows knows no zone before 1970
        return times.to_datetime(moment)


def day_and_month(moment: int) -> str:
    when = local(moment)
    return f"{when.day} {when:%b}"


def date(moment: int) -> str:
    return _UNDATED if moment == times.UNDATED else f"{day_and_month(moment)} {local(moment).year}"


def date_and_time(moment: int) -> str:
    return _UNDATED if moment == times.UNDATED else f"{date(moment)}, {local(moment):%H:%M %Z}"


def ago(moment: int, now: int | None = None) -> str:
    """How long ago, or the date when that is over two weeks ago or still to come."""
    age = (times.now() if now is None else now) - moment
    if not -_MINUTE < age < 14 * times.DAY:
        return date(moment)
    spelled = (f"{count(age // step, unit)} ago" for unit, step in _STEPS if age >= step)
    return next(spelled, "just now")


def cut(text: str, width: int) -> str:
    return text if len(text) <= width else text[: width - 1].rstrip() + "…"


def line(text: str, width: int) -> str:
    return cut(" ".join(printable(text[: width * 4]).split()), width)


def author(who: Provenance) -> str:
    if who.origin is Origin.PERSON and who.author:
        return cut(who.author, 40)
    return _ORIGINS[who.origin] + (f" ({cut(who.author, 40)})" if who.author else "")
