"""The limits that keep hooks quick lose nothing that the person taught."""

import pytest

from core.store import lessons
from tests.core.learn.reflection.steps import IMPLIED, LESSON, answer, lesson, sent


def read(agent, said, *found):
    agent.start()
    agent.prompt(said)
    agent.end()
    with agent.memory() as memory:
        assert len(answer(memory, *found).lessons) == len(found)


def test_later_lessons_do_not_crowd_out_a_standing_rule(agent, monkeypatch):
    monkeypatch.setattr(lessons, "MOST", 2)
    read(agent, IMPLIED, {**LESSON, "reach": "always"})
    for said in ("Ugh, invoices want rounding.", "Sigh, thumbnails lack captions."):
        read(agent, said, lesson(said.partition(" ")[2], said, reach="topic"))
    assert LESSON["text"] in agent.start()


@pytest.mark.parametrize("rows", [150, 400])
def test_what_is_taught_between_two_long_pastes_reaches_the_reader(agent, rows):
    paste = "\n".join(["```", *(f"row {number} of the cart" for number in range(rows)), "```"])
    agent.prompt(f"Why do these differ?\n{paste}\n{IMPLIED}\n{paste}\nFix it.")
    agent.end()
    with agent.memory() as memory:
        assert IMPLIED in sent(memory)
        assert len(answer(memory, LESSON).lessons) == 1
