import time
from datetime import UTC, date, datetime, timedelta, timezone

import pytest

from core.model import dates, times
from core.recall.search import periods
from tests.properties.damage import chances, damaged_text
from tests.properties.outcomes import given, refusal

NOW = dates.parse("2031-03-19T12:00Z")
SPELLINGS = ("%Y-%m-%d", "%Y/%m/%d", "%Y%m%d", "%Y.%m.%d", "%d %B %Y", "%b %d, %Y", "%a, %d %b %Y")
SOUND = (
    "2031-03-19T02:00:00.5+02:00",
    "March 19th, 2031 4pm",
    "3 days ago",
    "2031-03",
    "yesterday",
)


# Santiago changes its clocks at midnight, and Kiritimati is 14 hours ahead.
@pytest.fixture(autouse=True, params=["UTC", "America/Santiago", "Pacific/Kiritimati"])
def zone(request, monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("the zone cannot be changed on this platform")
    monkeypatch.setenv("TZ", request.param)
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


def test_every_spelling_of_a_day_covers_exactly_that_day():
    changes = [date(2024, 4, 6), date(2024, 4, 7), date(2024, 9, 7), date(2024, 9, 8)]
    for chance in chances(300):
        day = chance.choice([date(2000, 1, 1) + timedelta(chance.randrange(11_000)), *changes])
        with given(text := day.strftime(chance.choice(SPELLINGS))):
            first, last = dates.parse(text), dates.parse(text, question=True)
            assert times.day(first) == times.day(last) == str(day)
            assert times.day(first - 1) < str(day) < times.day(last + 1)
            assert periods.mentioned(f"what broke on {day:%d %B %Y}?", NOW) == (first, last)


def test_a_time_with_an_offset_is_the_same_moment_in_every_zone():
    for chance in chances(300):
        moment = datetime.fromtimestamp(chance.randrange(4 * 10**9), UTC)
        local = moment.astimezone(timezone(timedelta(minutes=15 * chance.randint(-48, 56))))
        with given(text := chance.choice([local.isoformat(), f"{local:%d %b %Y %H:%M:%S %z}"])):
            assert dates.parse(text) == dates.from_datetime(moment)


def test_whatever_is_taken_for_a_time_can_be_shown_again():
    def read_and_show(text, **options):
        moment = dates.parse(text, at=NOW, **options)
        assert dates.parse(dates.iso(moment)) == moment and times.day(moment)

    for chance in chances(1000):
        with given(text := damaged_text(chance, chance.choice(SOUND))):
            refusal(read_and_show, text, question=chance.random() < 0.5)
            period = periods.mentioned(f"what happened in {text}", NOW)
            assert period is None or period[0] <= min(period[1], NOW)
