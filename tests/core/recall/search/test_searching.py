import random
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.learn.capture import Capture
from core.model import dates
from core.model.errors import BadInput
from core.model.records import Action, Actor, Kind, Origin, Status
from core.recall.search import prompt_matches, searching
from core.store import logs
from tests.core.share.checkouts import HOOKS_WORKSPACE
from tests.scratch import FROM_SOURCE

THREE = (
    "We use PostgreSQL 15 as the main database.",
    "Deploys go out on Tuesday mornings.",
    "Stripe webhooks can arrive twice, so dedupe on the event id.",
)


def filler(count):
    chance = random.Random(1)
    words = ["".join(chance.choices("bcdfgklmnpr", k=6)) for _ in range(300)]
    return [" ".join(["the service uses", *chance.sample(words, 8)]) for _ in range(count)]


def test_a_quote_inside_a_word_is_found(note, found):
    note('The rack needs 19"rails')
    assert found('19"rails') == ['The rack needs 19"rails']


@pytest.mark.parametrize(
    "query", ["", '"', " ", "*", "a:b", "NEAR(", "AND OR NOT", "\0", "\ud800", "x" * 500_000],
    ids=lambda query: ascii(query[:9]),
)  # fmt: skip
def test_query_syntax_and_broken_text_are_a_plain_miss(load, search, query):
    load(*THREE)
    assert search(query).verdict == "MISS"


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text(st.characters(exclude_categories=())) | st.text("deploy 2031-0.9\"'*:^(\n"))
def test_no_text_makes_recall_raise(memory, load, search, text):
    if not memory.project.has_store:
        load(*THREE, {"text": "deploy it", "kind": "episode", "session": "s"})
    assert len(search(text, counts_as_use=False).hits) <= 4
    assert len(prompt_matches.PromptMatches(memory.ws, text).notes(set(), 3)) <= 3
    assert all(0 <= score <= 1 for score in searching.relevance(memory.ws, text, 5).values())


@pytest.mark.parametrize("options", [{"k": 0}, {"k": 1001}, {"mode": "fuzzy"}])
def test_a_bad_count_or_mode_is_refused(search, options):
    with pytest.raises(BadInput, match=r"k must be|no search mode"):
        search("anything", **options)


def test_searching_a_project_without_a_store_makes_none(search, home):
    assert search("anything").as_json()["results"] == []
    assert not home.exists()


@pytest.mark.parametrize("others", [0, 3_000])
def test_verdicts_are_the_same_in_a_tiny_store_and_a_large_one(load, search, others):
    load(*THREE, *filler(others))
    answer = search("which database do we use?")
    assert (answer.verdict, answer.hits[0].entry.record.text) == ("HIT", THREE[0])
    assert search("database sharding strategy").verdict == "WEAK"
    unknown = search("what should I use to bake sourdough bread?")
    assert (unknown.verdict, unknown.hits) == ("MISS", ())


def test_everyday_words_that_are_half_the_question_are_a_loose_match(load, search):
    load("Use Postgres in tests.", "Tests need TZ=UTC.", "Prices are integer cents.")
    answer = search("which database do tests use?")
    assert (answer.verdict, answer.hits[0].passage) == ("WEAK", "Use Postgres in tests.")


def test_common_words_still_rank_when_only_rare_ones_choose_the_candidates(load, found):
    load("the service uses walrus tusk", *filler(3_000), *(f"walrus tusk {n}" for n in range(20)))
    assert found("service uses walrus tusk")[0] == "the service uses walrus tusk"


@pytest.mark.parametrize("query", ["dedup", "webhoks", "a3f9c2d"])
def test_a_shortened_or_misspelt_word_finds_the_record(load, found, query):
    load(*THREE[:2], text := "Webhooks are deduplicated since a3f9c2d1e8b7405566")
    assert found(query) == [text]


def test_a_query_of_only_stop_words_is_searched_for(load, found):
    load(*THREE, "To be or not to be")
    assert found("to be or not to be")[0] == "To be or not to be"


def test_the_exact_identifier_beats_one_that_shares_its_parts(load, search):
    load("getUserId may return None", "getOrderId never does", "get the id of a user by email")
    hits = search("get_user_id").hits
    assert hits[0].entry.record.text == "getUserId may return None"
    assert not any(hit.strong for hit in hits if "Order" in hit.passage)


def test_words_scattered_through_a_long_text_are_no_hit(note, search):
    note(" ".join(f"{word} {' '.join(filler(30))}" for word in ("kafka", "billing", "outage")))
    assert search("kafka billing outage").verdict == "WEAK"


def test_a_long_result_is_cut_to_the_matching_passage(note, search):
    note(text := ". ".join([*filler(40), "The kiosk reboots at midnight", *filler(40)]))
    [hit] = search("when does the kiosk reboot").hits
    assert "The kiosk reboots at midnight" in hit.passage
    assert len(hit.passage) < 700
    assert hit.as_json()["text"] == text


def test_a_superseded_match_returns_the_end_of_its_line(note, search):
    old = note("Sessions live in Memcached")
    between = note("Moved them to Redis", supersedes=(old,), key="sessions")
    new = note("Signed cookies now", key="sessions")
    answer = search("memcached")
    assert [(hit.entry.id, hit.via.id) for hit in answer.hits] == [(new, old)]
    assert answer.verdict == "HIT"
    assert [hit.entry.id for hit in search("memcached", include_all=True).hits] == [new, old]
    assert between not in [hit.entry.id for hit in search("redis").hits]


def test_a_forgotten_successor_does_not_bring_the_old_version_back(memory, note, found):
    note("Sessions live in Memcached", key="sessions")
    memory.act(note("Signed cookies now", key="sessions"), Action.FORGET)
    assert found("memcached") == found("cookies") == []
    assert found("cookies", include_all=True) == ["Signed cookies now"]


@pytest.mark.parametrize("query", ["deploy target", "deploy target host"])
def test_many_dead_versions_do_not_crowd_out_other_records(load, note, found, search, query):
    live = "Long ago we agreed, after much talk, that a deploy needs a target host with a backup"
    note(live)
    note("An old deploy target host was the basement box, which was loud", key="box")
    note("It was sold", key="box")
    load(*({"text": f"deploy target host {n}", "key": "target"} for n in range(400)))
    assert set(found(query)) == {"deploy target host 399", live, "It was sold"}
    assert search(query).verdict == "HIT"


def test_as_of_and_known_at_find_the_version_of_their_time_among_many(clock, load, found):
    load(*({"text": f"port {n}", "key": "port", "at": f"{1800 + n}-01-01"} for n in range(200)))
    assert found("port", as_of=dates.parse("1850-06-01")) == ["port 50"]
    before = clock()
    load(*({"text": f"port corrected {n}", "key": "port"} for n in range(80)))
    assert found("port", known_at=before) == ["port 199"]
    assert found("port", as_of=dates.parse("1700-01-01")) == []


def test_a_record_forgotten_since_is_found_as_it_was_known(memory, clock, note, search):
    id = note("The queue is FIFO")
    before = clock()
    memory.act(id, Action.FORGET)
    assert [hit.entry.status for hit in search("queue", known_at=before).hits] == [Status.CURRENT]


def test_scheduled_and_done_records_stay_out(memory, note, found):
    note("The queue moves to Kafka", at=dates.parse("2040-01-01"))
    memory.act(note("Drain the queue", kind=Kind.TODO), Action.DONE)
    assert found("queue") == []
    assert len(found("queue", include_all=True)) == 2


def test_a_kind_is_found_behind_many_better_matches_of_another(load, found):
    load({"text": "Mind that the cache is cold on Monday mornings", "kind": "gotcha"})
    load(*(f"cache cold {n}" for n in range(300)))
    assert found("cold cache", kind=Kind.GOTCHA) == [
        "Mind that the cache is cold on Monday mornings"
    ]


def test_an_unconfirmed_match_is_weak_until_accepted(open_memory, project, memory, search, clock):
    memory.ws.create_store()
    hook = open_memory(project, Actor(Origin.HOOK, session="s"), clock=clock)
    Capture(hook.ws).prompt("From now on, always indent Makefiles with tabs.")
    answer = search("indent Makefiles with tabs")
    assert (answer.verdict, answer.hits[0].entry.status) == ("WEAK", Status.PROPOSED)
    memory.act(answer.hits[0].entry.id, Action.ACCEPT)
    assert search("indent Makefiles with tabs").verdict == "HIT"


def test_a_stale_match_is_weak(project, backstory):
    source = project / "tax.py"
    source.write_text("def rate():\n    return 19\n", encoding="utf-8")
    backstory("note", "The tax rate is fixed", "--anchor", "tax.py::rate")
    assert backstory.json("search", "tax rate")["verdict"] == "HIT"
    source.write_text("def rate(country):\n    return RATES[country]\n", encoding="utf-8")
    answer = backstory.json("search", "tax rate")
    assert (answer["verdict"], answer["results"][0]["flags"]) == ("WEAK", ["stale"])


def test_only_strong_hits_count_as_use_and_a_look_counts_as_nothing(memory, note, search):
    id = note(THREE[0])
    search("database", counts_as_use=False)
    search("database sharding strategy")
    assert memory.show(id).uses == 0
    search("database")
    assert memory.show(id).uses == 1
    lines = logs.read(memory.project.folder, logs.ACTIVITY)
    assert [line["verdict"] for line in lines if line["what"] == "search"] == ["WEAK", "HIT"]


def test_a_missed_query_is_logged_without_its_secrets(memory, note, search):
    note(THREE[0])
    token = "ghp_" + "a1B2" * 9
    search(f"who owns {token}")
    line = logs.read(memory.project.folder, logs.ACTIVITY)[-1]
    assert line["query"].startswith("who owns")
    assert token not in line["query"]


def test_relevance_scores_current_records_and_counts_no_use(memory, note):
    note("Sessions live in Memcached", key="sessions")
    new = note("Signed cookies now", key="sessions")
    note(THREE[1])
    assert searching.relevance(memory.ws, "memcached", 10) == {new: 1.0}
    assert memory.show(new).uses == 0


def test_without_an_embedder_a_prompt_imports_nothing_heavy(project, note):
    note(THREE[0])
    script = """
from core.recall import moments
assert moments.prompt(ws, "which database do we use?", 2_000)
print(sorted({"numpy", "httpx", "typing", "dataclasses", "pathlib"} & sys.modules.keys()))
"""
    command = [sys.executable, "-I", "-c", FROM_SOURCE + HOOKS_WORKSPACE + script]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("[]\n", "")
