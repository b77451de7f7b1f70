import pytest

from core.records import Actor, Origin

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
    "prompt", [RULE, "no, we use pnpm here, not npm", "In all my projects, use British spelling."]
)
def test_a_repeat_a_correction_and_a_personal_rule_wait_for_the_capture(capture, prompt):
    capture.prompt(RULE)
    assert capture.foresee(prompt) is None
