"""Times as text: ISO 8601, and people's spellings."""

from __future__ import annotations

import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from .errors import BadInput, quoted
from .times import MONTHS, SECOND, day, now

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
# Bounds that every zone's offset can still be applied to.
_FIRST_YEAR, _LAST_YEAR = 1000, 9998
_UNITS = {"minute": 60, "hour": 3600, "day": 86_400, "week": 604_800}
_DAYS_FROM_TODAY = {"yesterday": -1, "today": 0, "tomorrow": 1}
_CLOCK = (
    r"(?:t|,?\s+(?:at\s+)?)(\d{1,2})(?=:|\s*[ap]m)(?::(\d\d))?(?::(\d\d)(?:[.,](\d+))?)?\s*([ap]m)?"
    r"\s*(z|utc|gmt|(?:utc|gmt)?[+-]\d\d(?::?\d\d)?)?$"
)


def from_datetime(moment: datetime) -> int:
    """A naive datetime is taken to be in the user's zone."""
    return ((moment if moment.tzinfo else _in_local_zone(moment)) - _EPOCH) // _MICROSECOND


def to_datetime(moment: int) -> datetime:
    return _EPOCH + moment * _MICROSECOND


def iso(moment: int) -> str:
    """The exact time in UTC, such as 2031-03-09T23:30:00Z."""
    return to_datetime(moment).isoformat().replace("+00:00", "Z")


def parse(text: str, *, question: bool = False, at: int | None = None, fixed: bool = False) -> int:
    """Read a time as people type it, refusing spellings that could mean two days.

    A bare date, month or year is in the user's zone: its start for a write, its end for a
    `question`. Words such as "yesterday" count from `at`, which defaults to now.
    A `fixed` time reads the same for everyone: it is in UTC unless it names a zone, and such
    words are refused.
    """
    spelled = " ".join(text[:200].lower().split())
    try:
        start, end = _span(spelled, now() if at is None else at)
        if fixed and not re.search(r"\d{4}", spelled):
            raise ValueError("it needs a year")
        if fixed and not start.tzinfo:
            start = start.replace(tzinfo=UTC)
        if not _FIRST_YEAR <= start.year <= _LAST_YEAR:
            raise ValueError("the year is out of range")
        return from_datetime(end) - 1 if question and end else from_datetime(start)
    except (ValueError, OverflowError) as error:
        raise BadInput(
            f"{quoted(text)} is not a usable date: {error}. "
            "Write it like 2031-03-09 or 2031-03-09T14:30Z."
        ) from None


def _span(text: str, at: int) -> tuple[datetime, datetime | None]:
    """The start of what `text` names, and its end when that is a day or longer."""
    if "t" in (text[8:9], text[10:11]) and text[:4].isdigit():
        with suppress(ValueError):  # what programs write, and so nearly every imported row
            return datetime.fromisoformat(text.upper()), None
    if text == "now":
        return to_datetime(at), None
    if ago := re.fullmatch(r"(\d+|an?) ?(minute|hour|day|week)s? ago", text):
        count = int(ago[1]) if ago[1].isdigit() else 1
        return to_datetime(at - count * _UNITS[ago[2]] * SECOND), None
    if clock := re.search(_CLOCK, text):
        date = _date(text[: clock.start()], at)
        return datetime.fromisoformat(f"{date.date()}T{_iso_clock(*clock.groups())}"), None
    if re.fullmatch(r"\d{4}", text):
        return datetime(int(text), 1, 1), datetime(int(text) + 1, 1, 1)
    if month := re.fullmatch(r"(\d{4})[-/](\d\d?)|([a-z]+)\.?,? (\d{4})", text):
        start = datetime(int(month[1] or month[4]), int(month[2] or _month(month[3])), 1)
        return start, (start + timedelta(days=31)).replace(day=1)
    start = _date(text, at)
    return start, start + timedelta(days=1)


def _iso_clock(
    hour: str, minute: str | None, second: str | None, part: str | None, half: str | None,
    zone: str | None,
) -> str:  # fmt: skip
    if half and not 1 <= int(hour) <= 12:
        raise ValueError(f"{hour}{half} is not an hour")
    hours = int(hour) % 12 + (12 if half == "pm" else 0) if half else int(hour)
    offset = (zone.lstrip("zutcgm") or "Z") if zone else ""
    return f"{hours:02}:{minute or '00'}:{second or '00'}.{part or '0'}{offset}"


def _date(text: str, at: int) -> datetime:
    if text in _DAYS_FROM_TODAY:
        return datetime.fromisoformat(day(at)) + timedelta(days=_DAYS_FROM_TODAY[text])
    if re.fullmatch(r"\d{8}", text):
        return datetime.fromisoformat(text)
    text = re.sub(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b|\bof\b", "", text)
    parts = [part for part in re.split(r"[-/., 年月日]+", text) if part]
    names = [part for part in parts if not part.isdigit()]
    numbers = [int(part) for part in parts if part.isdigit()]
    if len(parts) != 3 or len(names) > 1:
        raise ValueError("it needs a year, a month and a day")
    if sum(len(part) == 4 and part.isdigit() for part in (parts[0], parts[2])) != 1:
        raise ValueError("it needs a four-digit year")
    if names:
        return datetime(max(numbers), _month(names[0]), min(numbers))
    first, second, third = numbers
    if len(parts[0]) == 4:
        return datetime(first, second, third)
    if first != second and max(first, second) <= 12:
        raise ValueError("the day and the month could be either way round")
    return datetime(third, min(first, second), max(first, second))


def _month(name: str) -> int:
    for number, full in enumerate(MONTHS, 1):
        if len(name) >= 3 and full.startswith(name):
            return number
    raise ValueError(f"{quoted(name)} is not a month")


def _in_local_zone(moment: datetime) -> datetime:
    try:
        local = moment.astimezone()
        # A time that the clocks skipped, as midnight is in some zones, counts as after the jump.
        is_early = local.replace(tzinfo=None) < moment
        return moment.replace(fold=1 - moment.fold).astimezone() if is_early else local
    except OSError:  # Windows knows no zone before 1970
        return moment.replace(tzinfo=UTC)
