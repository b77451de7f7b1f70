import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.model import dates, times
from core.model.errors import BadInput


@pytest.fixture
def zone(monkeypatch):
    if not hasattr(time, "tzset"):
        pytest.skip("the zone cannot be changed on this platform")

    def use(name):
        monkeypatch.setenv("TZ", name)
        time.tzset()

    use("UTC")
    yield use
    monkeypatch.undo()
    time.tzset()


@pytest.mark.parametrize(
    "text",
    [
        *("2031-03-19", "2031/3/19", "20310319", "19.03.2031", "3/19/2031", "19/3/2031"),
        *("19 March 2031", "March 19th, 2031", "Wed, 19 Mar 2031", "19-mar-2031", "2031年3月19日"),
        *(" 2031-03-19 00:00 ", "2031-03-19T00:00:00Z", "2031-03-19T02:00+02:00", "20310319T0000Z"),
        *("Mar 19 2031 12am", "2031-03-18 19:00:00 -0500", "2031-03-19 00:00:00.000 UTC"),
    ],
)
def test_dates_are_read_as_people_type_them(zone, text):
    assert dates.iso(dates.parse(text)) == "2031-03-19T00:00:00Z"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("03/04/2031", "either way round"),
        ("2031-02-30", "day"),
        ("2031-13-01", "month"),
        ("3/19/31", "four-digit year"),
        ("2031-03-19 25:00", "hour"),
        ("0001-01-01", "out of range"),
        ("soon", "a year, a month and a day"),
        ("", "a year, a month and a day"),
    ],
)
def test_ambiguous_and_impossible_dates_are_refused_with_the_cause(text, cause):
    with pytest.raises(BadInput, match=cause):
        dates.parse(text)


def test_bare_date_is_the_days_start_for_a_write_and_its_end_for_a_question(zone):
    zone("Pacific/Auckland")
    assert dates.iso(dates.parse("2031-03-10")) == "2031-03-09T11:00:00Z"
    assert dates.iso(dates.parse("2031-03-10", question=True)) == "2031-03-10T10:59:59.999999Z"
    assert times.day(dates.parse("2031-03-09T23:30Z")) == "2031-03-10"


def test_relative_words_count_from_the_given_moment(zone):
    noon = dates.parse("2031-03-19T12:00Z")
    assert dates.iso(dates.parse("yesterday", at=noon)) == "2031-03-18T00:00:00Z"
    assert dates.iso(dates.parse("2 hours ago", at=noon)) == "2031-03-19T10:00:00Z"


@given(st.integers(0, 200 * 365 * times.DAY))
def test_a_printed_time_reads_back_exactly(moment):
    assert dates.parse(dates.iso(moment), question=True) == moment


@given(st.text("0123456789-/.:TZ+ amrpog²٣", max_size=24))
def test_any_text_is_a_time_or_a_clear_error(text):
    try:
        assert dates.iso(dates.parse(text)).endswith("Z")
    except BadInput as error:
        assert "is not a usable date" in str(error)
