"""Times, as integer microseconds in UTC. Every hook loads this, so `dates` has all parsing."""

from __future__ import annotations

import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    #: The chores that one caller does, in order, each with the time between its runs.
    Rota = Mapping[str, int]


SECOND = 1_000_000
DAY = 86_400 * SECOND
#: A little under a day, so that someone who works the same hours gets each chore daily.
DAILY = DAY * 5 // 6
#: The time of a hand-written shared file that states none.
UNDATED = 0

MONTHS = (
    "january", "february", "march", "april", "may", "june", "july", "august", "september",
    "october", "november", "december",
)  # fmt: skip
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def now() -> int:
    return time.time_ns() // 1000


def day(moment: int) -> str:
    """The date in the user's zone, such as 2031-03-09."""
    if moment == UNDATED:
        return "undated"
    try:
        return "{:04}-{:02}-{:02}".format(*time.localtime(moment // SECOND))
    except (OSError, OverflowError):  # Windows knows no zone before 1970
        from datetime import date, timedelta

        return str(date(1970, 1, 1) + timedelta(microseconds=moment))
