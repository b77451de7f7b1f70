from core.text import everywhere, rules
from core.text.typed import typed_text
from core.work import next_steps
from tests.properties.damage import chances, damaged_text
from tests.properties.outcomes import given

PROMPT = (
    "Fix the cart. From now on, store prices as cents (not floats).\n"
    "In all my repos, sign each commit.\n\nHouse rules:\n"
    "- Never use `eval`.\n1. We use pnpm here, not npm.\n\n```\nAlways quoted.\n```\n"
)
REPLY = "Added it; next I will test it.\n\n## Next steps\n- [x] Add tax\n- [ ] Clamp at **zero**\n"


def letters(text):
    return "".join(filter(str.isalnum, text))


def is_drawn_from(part, whole):
    rest = iter(letters(whole))
    return all(letter in rest for letter in letters(part))


def test_a_candidate_holds_nothing_that_was_not_typed():
    taken = 0
    for chance in chances(500):
        with given(prompt := damaged_text(chance, PROMPT)):
            typed = typed_text(prompt)
            for rule in (*rules.plain_rules(typed), *everywhere.found_in(typed)):
                assert rule.strip() and is_drawn_from(rule, prompt)
                taken += 1
    assert taken


def test_our_own_block_is_never_taken_for_typed_words():
    for chance in chances(300):
        block = f"<backstory-memory>\n{damaged_text(chance, PROMPT)} zeppelin\n</backstory-memory>"
        with given(prompt := f"Fix the cart.\n{block}\nThanks."):
            assert typed_text(prompt).split() == ["Fix", "the", "cart.", "Thanks."]


def test_next_steps_are_short_and_hold_nothing_that_was_not_said():
    for chance in chances(500):
        with given(reply := damaged_text(chance, REPLY)):
            rest, steps = next_steps.split(reply)
            assert is_drawn_from(rest, reply) and is_drawn_from(steps or "", reply)
            assert len(steps or "") <= next_steps.LIMIT + 1
