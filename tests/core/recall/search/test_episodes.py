import pytest

from core.model import dates, times
from core.recall.search import periods


def turns(session, at, *texts):
    return [{"text": text, "kind": "episode", "session": session, "at": at} for text in texts]


def test_an_episode_never_makes_a_hit_and_ranks_below_a_note(load, note, search, found):
    load(*turns("a", "2029-05-01", "cache eviction policy"))
    assert search("cache eviction policy").verdict == "WEAK"
    note(text := "After some talk we settled on LRU for cache eviction")
    assert found("cache eviction policy") == [text, "cache eviction policy"]
    scores = [hit.score for hit in search("cache eviction policy").hits]
    assert scores == sorted(scores, reverse=True)


def test_notes_that_barely_match_do_not_bury_the_episode_that_does(load, found):
    load(*(f"policy number {n}" for n in range(20)))
    load(*turns("a", "2029-05-01", "cache eviction policy is LRU"))
    assert found("cache eviction policy")[0] == "cache eviction policy is LRU"


def test_many_episodes_do_not_crowd_out_a_note(load, found):
    load(text := "For what it is worth, the cache is warmed by a cron job every night")
    load(*turns("a", "2029-05-01", *(f"cache warmed {n}" for n in range(400))))
    assert found("cache warmed")[0] == text


def test_a_reply_is_found_by_the_question_before_it_in_its_own_session(load, found):
    question, reply = turns("a", "2029-05-01", "When is the kiosk rebooted?", "At midnight.")
    load(question, *turns("b", "2029-05-01", "Meanwhile, elsewhere."), reply)
    assert found("kiosk reboot") == ["When is the kiosk rebooted?", "At midnight."]


def test_a_date_in_the_query_favours_the_episodes_of_that_time(load, found):
    load(*turns("a", "2029-03-10", "Fixed the importer encoding"))
    load(*turns("b", "2029-12-31", "Fixed the importer"))
    assert found("what was fixed in the importer?")[0] == "Fixed the importer"
    assert found("what was fixed in the importer in March?")[0] == "Fixed the importer encoding"


def test_a_period_alone_finds_what_happened_in_it(clock, load, found):
    load(*turns("a", dates.iso(clock.now - times.DAY), "Rewrote the importer"))
    load(*turns("b", "2029-01-01", "Painted the shed"))
    assert found("what did we do yesterday?") == ["Rewrote the importer"]


@pytest.mark.parametrize(
    ("query", "first", "last"),
    [
        ("on 7 July, 2023?", "2023-07-07", "2023-07-07"),
        ("by July 7th 2023", "2023-07-07", "2023-07-07"),
        ("the 2023-07-07 outage", "2023-07-07", "2023-07-07"),
        ("in Feb. 2024", "2024-02-01", "2024-02-29"),
        ("during 2022", "2022-01-01", "2022-12-31"),
        ("in November", "2029-11-01", "2029-11-30"),
        ("on March 2", "2030-03-02", "2030-03-02"),
        ("last week", "2030-03-04", "2030-03-10"),
        ("last month", "2030-02-01", "2030-02-28"),
        ("on Friday", "2030-03-08", "2030-03-08"),
        ("3 days ago", "2030-03-10", "2030-03-10"),
    ],
)
def test_periods_are_read_as_people_write_them(query, first, last):
    period = periods.mentioned(query, dates.parse("2030-03-13 12:00"))
    assert tuple(map(times.day, period)) == (first, last)


@pytest.mark.parametrize("query", ["it may fail", "2048 bits", "2030-13-45", "in 2099", "marching"])
def test_other_words_and_numbers_are_no_period(query):
    assert periods.mentioned(query, dates.parse("2030-03-13")) is None
