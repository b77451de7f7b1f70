import pytest

from core.text.typed import typed_text


@pytest.mark.parametrize(
    "prompt",
    [
        "/review-cart rounding",
        "/plugin:skill",
        "<task-notification>\n<result>Always use npm.</result>\n</task-notification>",
        "<command-message>review</command-message>",
        "<bash-input>ls</bash-input>",
        "[Request interrupted by user]",
        '<backstory-memory project="shop">\nDeploys go out on Tuesday.\n</backstory-memory>',
        "<backstory-memory>\nNever closed",
        " \n",
    ],
)
def test_what_no_person_typed_as_prose_is_empty(prompt):
    assert typed_text(prompt) == ""


@pytest.mark.parametrize(
    ("prompt", "typed"),
    [
        ('Why? <pasted_content id="6">\nNever do it.\n</pasted_content id="6">', "Why?"),
        ("<hook_context>Always x.</hook_context>\n\nUse pnpm.", "Use pnpm."),
        ("<ide_selection>a = 1</ide_selection>Fix it", "Fix it"),
        ("/etc/hosts is wrong", "/etc/hosts is wrong"),
        ("Why is `<system-reminder>` shown?", "Why is `<system-reminder>` shown?"),
        ("<div> is not closed", "<div> is not closed"),
        ("\ufeffOne\r\ntwo\0 \ud800", "One\ntwo ?"),
    ],
)
def test_the_persons_words_are_kept_and_wrapped_blocks_dropped(prompt, typed):
    assert typed_text(prompt) == typed
