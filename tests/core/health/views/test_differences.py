from hypothesis import given
from hypothesis import strategies as st

from core.health.views import versions
from core.health.views.versions import SHOWN, Piece, contrast, difference
from core.model.drafts import Draft

texts = st.text("ab é.\n", max_size=40)


@given(texts, texts)
def test_the_pieces_spell_both_texts(before, after):
    pieces = difference(before, after)
    assert "".join(piece.text for piece in pieces if piece.change != "added") == before
    assert "".join(piece.text for piece in pieces if piece.change != "removed") == after


def test_a_rewritten_phrase_is_one_change():
    assert difference("Deploy on slow Thursdays.", "Deploy on every merge.") == [
        Piece("same", "Deploy on "),
        Piece("removed", "slow Thursdays"),
        Piece("added", "every merge"),
        Piece("same", "."),
    ]


def test_one_word_is_picked_out_of_a_very_long_text():
    padding = "word " * 10_000
    pieces = difference(f"{padding}old {padding}", f"{padding}new {padding}")
    assert [piece.text for piece in pieces if piece.change != "same"] == ["old", "new"]


def test_a_version_names_the_other_fields_it_changed(memory):
    memory.write(Draft("Same words.", key="k"))
    id = memory.write(Draft("Same words.", key="k", tags=("new",), importance=5)).entry.id
    assert versions.changes(memory.show(id)).results[0].fields == ["tags", "importance"]


def test_an_early_version_of_a_long_history_is_among_those_shown(memory):
    ids = [memory.write(Draft(f"v{number}", key="k")).entry.id for number in range(3 * SHOWN)]
    changes = versions.changes(memory.show(ids[SHOWN]))
    assert (len(changes.results), changes.total) == (SHOWN, 3 * SHOWN)
    assert ids[SHOWN] in [change.entry.id for change in changes.results]


def test_long_rivals_that_differ_late_still_show_where():
    padding = "The same long preamble. " * 500
    first, second = contrast(padding + "Retry twice.", padding + "Retry never.")
    assert (Piece("removed", "twice") in first, Piece("added", "never") in second) == (True, True)
    assert sum(len(piece.text) for piece in first) < 1_000
