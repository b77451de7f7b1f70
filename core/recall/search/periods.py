"""The period that a query speaks of, such as "last week" or "in May 2023"."""

import re
from contextlib import suppress
from datetime import date, timedelta

from ...model import dates, times
from ...model.errors import BadInput

_MONTH = rf"(?:{'|'.join(f'{name}|{name[:3]}' for name in times.MONTHS)}|sept)\b\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?\b"
_DATE = rf"(?:{_DAY} (?:of )?{_MONTH}|{_MONTH} {_DAY})"
#: Most exact first. "May" and "2048" alone are not dates.
_WITH_YEAR = (
    r"\b(\d{4}-\d\d(?:-\d\d)?)\b",
    rf"\b({_DATE},? \d{{4}})\b",
    rf"\b({_MONTH},? \d{{4}})\b",
    r"\b(yesterday|today)\b",
)
_WITHOUT_YEAR = rf"\b({_DATE})|\b(?:in|during|last) ({_MONTH})"
_YEAR = r"\b(?:in|during|spring|summer|autumn|fall|winter) ((?:19|20)\d\d)\b"
#: Every period matches this. Compiling the other patterns takes longer than a search.
_HINT = r"\d|day|week|month|morning|(in|ing|last) (jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)"


def mentioned(query: str, now: int) -> tuple[int, int] | None:
    """The first and last moment of the period, in the user's zone."""
    text = " ".join(query[:1_000].lower().split())
    if not re.search(_HINT, text):
        return None
    for first, last in _readings(text, date.fromisoformat(times.day(now))):
        with suppress(BadInput):
            start = dates.parse(first, at=now)
            if start <= now:
                return start, dates.parse(last, question=True, at=now)
    return None


def _readings(text: str, today: date) -> list[tuple[str, str]]:
    """Spellings of the period's first and last day, likeliest first."""
    found = [match[1] for pattern in _WITH_YEAR if (match := re.search(pattern, text))]
    if not found and (match := re.search(_WITHOUT_YEAR, text)):
        found = [f"{match[1] or match[2]} {year}" for year in (today.year, today.year - 1)]
    readings = [(each, each) for each in found + re.findall(_YEAR, text)]
    return readings + [(str(first), str(last)) for first, last in _relative(text, today)]


def _relative(text: str, today: date) -> list[tuple[date, date]]:
    monday, first = today - timedelta(today.weekday()), today.replace(day=1)
    spans = {
        "this morning": (today, today),
        "this week": (monday, today),
        "last week": (monday - timedelta(7), monday - timedelta(1)),
        "this month": (first, today),
        "last month": ((first - timedelta(1)).replace(day=1), first - timedelta(1)),
    }
    for number, name in enumerate(times.WEEKDAYS):
        day = today - timedelta((today.weekday() - number - 1) % 7 + 1)
        spans[f"on {name}"] = spans[f"last {name}"] = day, day
    if ago := re.search(r"\b(\d{1,3}) (day|week)s? ago", text):
        days, slack = (int(ago[1]) * 7, 3) if ago[2] == "week" else (int(ago[1]), 0)
        spans[ago[0]] = today - timedelta(days + slack), today - timedelta(days - slack)
    return [span for words, span in spans.items() if words in text]
