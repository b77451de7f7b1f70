"""Dismissing a rule takes that rule away, and nothing else that came with it."""

import pytest

from core.model.records import Action
from tests.core.learn.talk import candidates, episodes, note, proposed

FIRST, SECOND = "Never log cards.", "Always store prices as integer cents."


@pytest.mark.parametrize("action", [Action.REJECT, Action.FORGET])
@pytest.mark.parametrize(
    "prompt",
    [
        f"Add tax. {FIRST} {SECOND}",
        f"Add tax. Our rules:\n- {FIRST}\n- {SECOND}",
        f"{SECOND}\nAdd tax. {FIRST} Never log cards in tests of the tax either.",
    ],
)
def test_the_rest_of_the_prompt_stays_and_restoring_brings_all_back(hooks, memory, prompt, action):
    hooks().prompt(prompt)
    hooks().turn(None, "The tax is in.")
    before = candidates(memory), episodes(memory), note(memory).text
    (id,) = (entry.id for entry in proposed(memory) if entry.record.text == FIRST)
    memory.act(id, action)
    assert candidates(memory) == [text for text in before[0] if text != FIRST]
    left = episodes(memory)[0]
    assert FIRST not in left and all(text in left for text in ("Add tax.", *candidates(memory)))
    memory.act(id, Action.RESTORE)
    assert (sorted(candidates(memory)), episodes(memory), note(memory).text) == (
        sorted(before[0]),
        *before[1:],
    )


def test_the_errand_that_a_rule_rode_on_stays(hooks, memory):
    hooks().prompt("Fix the mailer, and never log cards.")
    memory.act(proposed(memory)[0].id, Action.REJECT)
    assert episodes(memory) == ["Fix the mailer."]


def test_a_repeated_instruction_that_was_dismissed_does_not_return(hooks, memory):
    for session in "ab":
        hooks(session).prompt("Add tax. Leave the lock file alone.")
    memory.act(proposed(memory)[0].id, Action.REJECT)
    assert episodes(memory) == ["Add tax."]
    hooks("c").prompt("Please leave the lock file alone")
    assert candidates(memory) == []


def test_two_rules_can_be_dismissed_and_restored_in_either_order(hooks, memory):
    hooks().prompt(prompt := f"{FIRST} {SECOND}")
    ids = {entry.record.text: entry.id for entry in proposed(memory)}
    for id in ids.values():
        memory.act(id, Action.REJECT)
    assert episodes(memory) == []
    memory.act(ids[FIRST], Action.RESTORE)
    assert (candidates(memory), episodes(memory)) == ([FIRST], [FIRST])
    memory.act(ids[SECOND], Action.RESTORE)
    assert episodes(memory) == [prompt]


@pytest.fixture
def memory(memory):
    memory.ws.create_store()
    return memory
