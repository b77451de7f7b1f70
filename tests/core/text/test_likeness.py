import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.text.likeness import Likeness, compare
from core.text.likeness.statement import Statement


def likeness(one, other):
    return compare(Statement(one), Statement(other))


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("timeout is 5s", "timeout is 30s"),
        ("The pool size is ten", "We raised the pool size to 25 because of the sale"),
        ("Always squash commits", "Never squash commits"),
        ("Deploys go out on Tuesday", "Deploys go out on Thursday"),
        ("Config lives in settings/base.py", "Config lives in config/app.toml"),
        ("We use Sentry for error tracking", "We use Rollbar for error tracking"),
        ("超时时间是5秒", "超时时间是30秒"),
    ],
)
def test_another_value_for_the_same_thing_is_a_contradiction(one, other):
    assert likeness(one, other) is Likeness.CONTRADICTS


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Run the migrations before deploying", "Before deploying, run migrations."),
        ("The API timeout is 30s", "API timeout: 30 seconds"),
        ("Never push to main", "Don't push to main!"),
    ],
)
def test_rewording_is_a_repeat(one, other):
    assert likeness(one, other) is Likeness.REPEATS


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("The connect timeout is 5s", "The read timeout is 30s"),
        ("The API timeout is 5s", "The API timeout in staging is 30s"),
        ("We use Redis for caching", "We use Redis for sessions"),
        ("Issue 412 is fixed by the retry patch", "Issue 415 is fixed by the retry patch"),
        ("Worker 3 handles mail", "Worker 4 handles mail"),
        ("Use pnpm", "Never use npm"),
        ("The build is slow", "The build is flaky"),
    ],
)
def test_merely_similar_notes_are_left_alone(one, other):
    assert likeness(one, other) is None


_PIECES = "timeout api is 5s 30 not use for redis in staging # v1.2 : . A é 超时 $ ( was"
_TEXTS = st.lists(st.sampled_from(_PIECES.split()) | st.text(max_size=4), max_size=8).map(" ".join)


@given(_TEXTS, _TEXTS)
def test_verdict_does_not_depend_on_which_came_first(one, other):
    assert likeness(one, other) == likeness(other, one)


@given(_TEXTS)
def test_no_text_contradicts_itself(text):
    assert likeness(text, text) is not Likeness.CONTRADICTS
