import pytest

from core.work.next_steps import LIMIT, split


def stated_in(text):
    return split(text)[1]


@pytest.mark.parametrize(
    ("reply", "steps"),
    [
        ("The test fails; next I will clamp it at zero.", "I will clamp it at zero."),
        ("Added tax. Next is the deploy.", "the deploy."),
        ("Added tax. Next step: add shipping.", "add shipping."),
        ("Done.\n\n**Next:** add shipping", "add shipping"),
        ("## Next steps\n\n1. Add tax.\n2. Ship.\n\nThanks!", "Add tax; Ship."),
        ("Remaining:\n- [x] tax\n- [ ] shipping", "shipping"),
        ("2. Files: cart.py.\n3. Pending: clamp the total.", "clamp the total."),
        ("The parser works. I'll add the tests next.", "I'll add the tests next."),
        ("We still need to migrate the orders.", "We still need to migrate the orders."),
        ("Next, run the migration.", "run the migration."),
    ],
)
def test_stated_next_steps_are_found_word_for_word_without_their_label(reply, steps):
    assert stated_in(reply) == steps


@pytest.mark.parametrize(
    "reply",
    [
        "OK.",
        "What should we do next?",
        "Upgraded Next.js, and the next page link works.",
        "First I read it. Next I updated the parser.",
        "Next, the parser reads the header.",
        "```\n# TODO: remove\nnext: node\n```",
    ],
)
def test_other_replies_state_none(reply):
    assert stated_in(reply) is None


@pytest.mark.parametrize("reply", ["Next steps: none.", "All merged. Nothing left to do."])
def test_saying_that_nothing_is_left_is_an_empty_statement(reply):
    assert stated_in(reply) == ""


def test_a_long_list_is_cut_to_the_limit():
    assert LIMIT / 2 < len(stated_in("Next steps:\n" + "- rewrite one more module\n" * 25)) <= LIMIT


def test_the_rest_of_the_reply_holds_no_next_step():
    reply = "## Result\nIt fails; next I will clamp it.\n\nNext steps:\n- ship\n\nBye."
    assert split(reply) == ("Result It fails. Bye.", "ship")


def test_a_sentence_that_only_leads_in_to_something_is_no_step():
    assert split("The cart is mended. Next you need to run this:\n```\nmake seed\n```")[1] is None
