from pathlib import Path

import pytest

from core.model.records import Kind, Triple
from core.recall.search import prompt_matches
from core.store import keyword_index, sayings
from core.text import terms


@pytest.fixture
def db(memory):
    memory.ws.create_store()
    return memory.ws.db


def test_every_field_of_a_record_is_searched(project, note, found):
    (project / "ledger.py").write_text("x = 1\n", encoding="utf-8")
    fields = {"title": "Walrus", "key": "zoo.keeper", "tags": ("otter",), "next": "feed the lynx"}
    note("Plain words", kind=Kind.HANDOFF, anchors=("ledger.py",), **fields)
    note("As agreed", triple=Triple("billing", "runs on", "Nomad"))
    for query in ("walrus", "keeper", "otter", "lynx", "ledger.py"):
        assert found(query) == ["Plain words"]
    for query in ("billing", "nomad"):
        assert found(query) == ["As agreed"]


def test_removal_leaves_no_term_even_after_the_folding_has_changed(db, note, monkeypatch):
    note("Deploying the narwhals")
    monkeypatch.setattr(keyword_index, "terms", str.split)
    with db.write():
        keyword_index.remove(db, 1)
    assert db.rows("SELECT * FROM search_terms") == []
    assert db.rows("SELECT rowid FROM search WHERE search MATCH 'narwhal'") == []


@pytest.mark.parametrize(
    ("damage", "problem"),
    [
        ("DELETE FROM search WHERE rowid = 1", "missing"),
        ("UPDATE search SET body = 'other' WHERE rowid = 1", "other terms"),
        ("INSERT INTO search (rowid, head, body, talk) VALUES (9, '', 'ghost', '')", "without"),
        ("UPDATE search_terms SET records = 7 WHERE term = 'queue'", "counts"),
        ("DELETE FROM search_data WHERE id > 10", "damaged"),
    ],
)
def test_each_kind_of_damage_is_reported_and_mended(db, note, found, damage, problem):
    note("The queue is FIFO")
    note("Retry twice")
    assert keyword_index.check(db) == []
    db.run(damage)
    assert problem in " ".join(keyword_index.check(db))
    keyword_index.rebuild(db)
    assert keyword_index.check(db) == []
    assert found("queue") == ["The queue is FIFO"]


def test_fts5_keeps_each_term_as_one_token(db, note):
    text = "v3.11.7 getUserId 東京 Ünï हिन्दी"
    note(text)
    db.run("CREATE VIRTUAL TABLE temp.tokens USING fts5vocab(main, search, row)")
    assert set(db.column("SELECT term FROM tokens")) == set(terms.terms(text))


PASTE, PAST = "Paste the token into the vault form", "Invoices past their due date are frozen"


@pytest.fixture
def upgraded(db, load, monkeypatch):
    """Stores rows with the stems of format 1, then runs the script that follows that format."""

    def store(*texts):
        with monkeypatch.context() as patch:
            patch.setattr(
                keyword_index, "terms", lambda text: list(map(terms.joined_stem, terms.terms(text)))
            )
            load(*texts)
        with db.write():
            db.run(
                (Path(keyword_index.__file__).parent / "format2/20_stems.sql").read_text("utf-8")
            )

    return store


def test_an_upgraded_store_tells_words_apart_before_and_after_it_is_refolded(
    db, upgraded, memory, found
):
    upgraded(PASTE, PAST)
    for _ in range(2):
        assert (found("pasting"), found("past")) == ([PASTE], [PAST])
        recalled = prompt_matches.PromptMatches(memory.ws, "where do I paste it?").notes(set(), 3)
        assert [entry.record.text for entry in recalled] == [PASTE]
        assert keyword_index.check(db) == []
        assert not keyword_index.refold(db)
    assert db.column("SELECT term FROM search_terms WHERE term IN ('paste', '#former')") == [
        "paste"
    ]


@pytest.mark.parametrize(("count", "padding"), [(250, 0), (5, 60_000)], ids=["many", "long"])
def test_refolding_takes_bounded_steps(db, upgraded, count, padding):
    upgraded(*(f"Customer {number} {'x ' * (padding // 2)}" for number in range(count)))
    steps = [keyword_index.refold(db) for _ in range(3)]
    assert (steps, keyword_index.check(db)) == ([True, True, False], [])
    assert db.value("SELECT records FROM search_terms WHERE term = 'customer'") == count


def test_a_word_that_format_1_cut_in_pieces_is_no_fault_of_the_index(db, upgraded, monkeypatch):
    today = terms.terms
    with monkeypatch.context() as patch:
        patch.setattr(terms, "terms", lambda text: ["io", "os"] if "iOS" in text else today(text))
        upgraded("iOS")
    assert keyword_index.check(db) == []
    keyword_index.refold(db)
    assert (keyword_index.check(db), db.column("SELECT body FROM search")) == ([], ["ios"])


def test_common_terms_are_not_ranked_when_a_rarer_one_is_asked_for(db, note, monkeypatch):
    monkeypatch.setattr(sayings, "_MOST_RANKED", 2)
    for text in ("Queue one", "Queue two", "Queue three", "Queue of the walrus"):
        note(text)
    assert sayings.touching(db, ["queue", "absent", *terms.terms("walrus")], 9) == [4]
    assert len(sayings.touching(db, ["queue", "absent"], 9)) == 4
