"""What must hold with each provider's program, be it the real one or its stand-in."""

from core.model.drafts import Draft
from core.model.records import Action
from core.recall.search import findings
from core.recall.search.answers import Query
from core.recall.search.providers import asking
from core.upkeep.purge import purging
from tests.scratch import make_repository

SHIP, ASKED = "Releases ship on Tuesday mornings", "which weekday do we deploy"
STORE = "Invoices are stored in Postgres"


def test_a_paraphrase_that_keywords_miss_is_found_but_is_no_hit(program, load, search):
    load(SHIP, STORE, "支払いは月末です")
    assert search(ASKED, mode="keyword").verdict == "MISS"
    answer = search(ASKED)
    assert [hit.entry.record.text for hit in answer.hits] == [SHIP]
    assert (answer.verdict, answer.provider, answer.degraded) == ("WEAK", program, None)
    off_topic = search("--my 猫 likes $(tuna)")
    assert (off_topic.verdict, off_topic.degraded) == ("MISS", None)


def test_a_text_of_more_tokens_than_the_model_takes_holds_up_nothing(program, load, found):
    load(SHIP, "f(x);" * 300, "(;" * 600)
    assert found(ASKED) == [SHIP]


def test_what_is_superseded_or_forgotten_does_not_return(program, memory, note, found):
    note(SHIP, key="rhythm")
    stored = note(STORE)
    note("Use pnpm")
    assert asking.catch_up(memory.ws).held == 3
    note("Invoices need two approvals", key="rhythm")
    memory.act(stored, Action.FORGET)
    assert found(ASKED, include_all=True) == []
    assert found("relational database") == []
    status = asking.catch_up(memory.ws)
    assert (status.held, status.pending, status.problem) == (2, 0, None)


def test_a_purge_leaves_no_byte_in_the_copy_and_the_rest_is_found_again(
    program, memory, note, found, holding
):
    note(SHIP)
    doomed = note("The vault is behind the zanzibarquokka painting")
    asking.catch_up(memory.ws)
    assert any(path.suffix in (".sqlite", ".sqlite3") for path in holding("zanzibarquokka"))
    purging.purge(memory.ws, doomed)
    assert holding("zanzibarquokka") == []
    assert found(ASKED) == [SHIP]


def test_each_project_has_a_copy_of_its_own(program, memory, note, open_memory, tmp_path, holding):
    note(SHIP)
    asking.catch_up(memory.ws)
    other = open_memory(make_repository(tmp_path / "blog"))
    other.write(Draft(STORE))
    answer = findings.search(other.ws, Query(ASKED))
    assert (answer.hits, answer.provider) == ((), program)
    assert all(path.is_relative_to(memory.project.folder) for path in holding(SHIP))
