from functools import partial

from benchmarks.learning.reflection import Exchange
from benchmarks.learning.sessions import replay
from tests.core.capture.reflection.steps import IMPLIED, LESSON

EVENTS = [
    {"session": "a", "role": "user", "text": IMPLIED},
    {"session": "a", "role": "assistant", "text": "Taken out."},
    {"session": "b", "role": "user", "text": "Split the cart module."},
]


def test_answers_to_one_replays_requests_reach_later_sessions_of_the_next(tmp_path):
    asking = Exchange()
    replay(EVENTS, tmp_path / "first", partial(asking.after_session, project="shop"))
    first, _second = asking.requests
    answering = Exchange({first: {"id": first, "lessons": [LESSON]}})
    done = replay(EVENTS, tmp_path / "again", partial(answering.after_session, project="shop"))
    assert [session for session, _, text in done.given if LESSON["text"] in text] == ["b"]
    assert "1 of 2 requests answered, 1 lessons kept" in answering.report()
