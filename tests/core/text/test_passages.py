from hypothesis import given
from hypothesis import strategies as st

from core.text import passages

PADDING = "Nothing much happens in this sentence. " * 40


@given(st.text("ab .\n。", max_size=300), st.integers(1, 50))
def test_pieces_fit_their_width_and_lose_nothing(text, width):
    pieces = passages.pieces(text, width)
    assert "".join(pieces) == text
    assert max(map(len, pieces)) <= width


def test_a_short_text_is_left_whole():
    assert passages.about("Retry twice.", "anything", 100) == "Retry twice."


def test_the_passage_with_most_of_the_query_wins_and_its_cuts_are_marked():
    text = f"The kiosk is blue. {PADDING}The kiosk reboots at midnight. {PADDING}"
    passage = passages.about(text, "kiosk rebooting", 200)
    assert "The kiosk reboots at midnight." in passage
    assert passage.startswith("… ") and passage.endswith(" …")
    assert len(passage) <= 204


def test_without_a_match_the_opening_is_shown():
    assert passages.about(f"First things. {PADDING}", "walrus", 200).startswith("First things.")
