import pytest

from core.model import dates, times
from dashboard import wording


@pytest.mark.parametrize(
    ("part", "whole", "spelled"),
    [(0, 0, "0%"), (1, 3, "33%"), (1, 1000, "under 1%"), (999, 1000, "over 99%"), (5, 5, "100%")],
)
def test_a_share_is_never_rounded_to_none_or_all(part, whole, spelled):
    assert wording.percent(part, whole) == spelled


@pytest.mark.parametrize(
    ("seconds", "spelled"),
    [(-5, "just now"), (59, "just now"), (60, "1 minute ago"), (7200, "2 hours ago")],
)
def test_a_recent_time_is_told_as_an_age(seconds, spelled):
    now = dates.parse("2030-06-15T12:00")
    assert wording.ago(now - seconds * times.SECOND, now) == spelled


def test_a_distant_or_coming_time_is_told_as_a_date():
    now = dates.parse("2030-06-15T12:00")
    assert wording.ago(now - 14 * times.DAY, now) == "1 Jun 2030"
    assert wording.ago(now + times.DAY, now) == "16 Jun 2030"
