import pytest

from core.memory.capture import Heard
from core.records import Action, Actor, Origin

TASK = "Open the cart page and look at the total in the footer. " * 15
RULE = "From now on, always store prices as integer cents."


@pytest.fixture
def capture(open_memory, project):
    return open_memory(project, Actor(Origin.HOOK, "claude", "s1")).capture


@pytest.mark.parametrize(
    ("prompt", "count"),
    [(TASK, 0), (TASK + RULE, 1), ("Use tabs. Never push to main.", 2), ("Rules:\n- no mocks", 1)],
    ids=range(4),
)
def test_what_is_foreseen_of_a_prompt_is_what_its_capture_tells(capture, prompt, count):
    capture.prompt("We deploy from the release branch.")
    foreseen = capture.foresee(prompt)
    assert foreseen == capture.prompt(prompt) and len(foreseen.rules) == count


@pytest.mark.parametrize(
    "prompt", ["no, we use pnpm here, not npm", "In all my projects, use British spelling."]
)
def test_a_correction_and_a_personal_rule_wait_for_the_capture(capture, prompt):
    assert capture.foresee(prompt) is None


def test_a_repeat_is_no_news_while_its_rule_holds_and_waits_once_that_is_dismissed(capture, memory):
    ((id, *_),) = capture.prompt(RULE).rules
    assert capture.foresee(TASK + RULE) == capture.prompt(TASK + RULE) == Heard()
    memory.act(id, Action.REJECT)
    assert capture.foresee(RULE) is None
