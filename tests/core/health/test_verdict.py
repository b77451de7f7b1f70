import pytest

from core.health import verdict
from core.health.verdict import Condition, condition
from core.model import dates, times
from core.model.checks import UNWIRED, Check, Level
from core.model.drafts import Draft
from core.recall.search.answers import Query

NOW = 100 * times.DAY


WIRED = Check("wiring", Level.OK, "Wired.")


@pytest.mark.parametrize(
    ("checks", "last_hook_at", "expected"),
    [
        ([], None, Condition.UNCONNECTED),
        ([UNWIRED], NOW - 5, Condition.UNCONNECTED),
        ([WIRED], None, Condition.READY),
        ([WIRED], NOW - 5, Condition.WORKING),
        ([WIRED, Check("sharing", Level.WARNING, "Not committed.")], NOW - 5, Condition.WORKING),
        ([WIRED, Check("hooks", Level.WARNING, "One failed.")], NOW - 5, Condition.IMPAIRED),
        ([WIRED, Check("index", Level.PROBLEM, "Wrong.")], NOW - 5, Condition.FAILING),
        ([WIRED], NOW - 30 * times.DAY, Condition.QUIET),
    ],
)
def test_memory_is_called_working_only_on_recent_evidence(checks, last_hook_at, expected):
    assert condition(NOW, checks, last_hook_at) is expected


def test_each_day_counts_what_began_and_ran_on_it(memory, clock):
    for day, text in [("2029-06-01", "a"), ("2030-01-08T23:59", "b"), ("2030-01-10T00:00", "c")]:
        clock.set(day)
        memory.write(Draft(text, key="k"))
        memory.ws.log("hook", event="prompt", ok=text != "b")
    memory.write(Draft("Not yet.", at=dates.parse("2031")))
    days = verdict.health(memory.ws).days
    counted = [(day.added, day.total, day.hook_runs, day.hook_failures) for day in days[-4:]]
    assert counted == [(0, 1, 0, 0), (1, 2, 1, 1), (0, 2, 0, 0), (1, 3, 1, 0)]


def test_recent_misses_are_listed_latest_first_with_repeats_counted(memory):
    memory.write(Draft("Prices are stored in pence."))
    for query in ("refund policy", "allergen labels", "prices pence", "Refund policy"):
        memory.search(Query(query))
    misses = [(miss.query, miss.times) for miss in verdict.health(memory.ws).misses]
    assert misses == [("Refund policy", 2), ("allergen labels", 1)]
