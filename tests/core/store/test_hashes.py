import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.model.records import Action, Event
from core.store.hashes import Hashes, hashes_of


def purged(*texts, hashes=None):
    return Hashes([Event("e", Action.PURGE, "r", 10, data={"hashes": hashes or hashes_of(texts)})])


@pytest.mark.parametrize(
    ("text", "said", "left"),
    [
        (
            "the vault phrase is tulip",
            "ok so The  vault phrase is\nTULIP, go on",
            "ok so [purged], go on",
        ),
        ("zebra42crossing", "try zebra42crossing or zebra42crossing.", "try [purged] or [purged]."),
        (
            "Hello there. The door code is tulip.",
            "Remember, the door code is tulip",
            "Remember, [purged]",
        ),
        ("保险箱的密码是郁金香花园", "请记住保险箱的密码是郁金香花园好吗", "请记住[purged]好吗"),
        ("the vault phrase is tulip", "The vault phrase is tulip!", ""),
        ("the vault phrase is tulip", "the vault phrase is rose", "the vault phrase is rose"),
        ("yes", "yes, go on", "yes, go on"),
        ("yes", "Yes", ""),
        ("🙂", "🙂", ""),
    ],
)
def test_purged_text_is_cut_out_wherever_it_is_quoted(text, said, left):
    assert purged(text).without(said) == left


@given(st.text(), st.text(min_size=1), st.text())
def test_whatever_was_purged_is_recognised_and_cutting_never_fails(before, text, after):
    hashes = purged(text)
    assert hashes.cover(text)
    assert not hashes.cover(hashes.without(f"{before} {text} {after}") or "[gone for good]")


def test_hashes_are_salted():
    assert hashes_of(["the vault phrase"]) != hashes_of(["the vault phrase"])


def test_hashes_of_another_making_are_passed_over():
    assert purged(hashes=["", "a:b", "a:-1:2:d", 7, f"a:{'9' * 5000}:1:d"]).without("hi") == "hi"
