import pytest

from core.llm.question import answer_in

ANSWER = '{"lessons": [{"text": "Close </think> tags, and {braces}."}]}'
DRAFT = '{"lessons": []}'


@pytest.mark.parametrize(
    "said",
    [
        ANSWER,
        f"```json\n{ANSWER}\n```",
        f'<think>It must be {{"lessons": [...]}}.</think>\n{ANSWER}',
        f"<thinking>{DRAFT} will not do.</thinking>{ANSWER}",
        f"[THINK]{DRAFT}[/THINK]{ANSWER}",
        f"The server kept the opening tag. {DRAFT}\n</think>\n\n{ANSWER}",
        f'<think></think>Of {{these}}, first {DRAFT}, but then: {ANSWER} See {{"id": 1}}.',
    ],
)
def test_the_answer_is_found_after_thinking_and_among_prose(said):
    assert answer_in(said, ["lessons"]) == ANSWER


@pytest.mark.parametrize(
    "said", [f"<think>Perhaps {DRAFT}", f'<think>{DRAFT}</think>{{"lessons": [']
)
def test_a_draft_is_not_taken_for_an_answer_that_was_cut_short(said):
    assert DRAFT not in answer_in(said, ["lessons"])
