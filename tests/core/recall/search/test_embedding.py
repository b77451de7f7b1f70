"""A model that fails on one text, and one that is replaced under its name."""

import pytest

from core.recall.search import semantics

pytestmark = pytest.mark.usefixtures("ollama")

CAR, DOCTOR = "The car stays inside the garage", "Ring the doctor about knees"
KIOSK = "The kiosk reboots at midnight"
NAN = "failed to encode response: json: unsupported value: NaN"


@pytest.mark.parametrize("error", [NAN, "embedding contains NaN or Inf values", "EOF"])
def test_a_text_that_the_model_fails_on_holds_up_no_other(ollama, memory, load, search, error):
    ollama.fails_on = {"midnight": error}
    load(CAR, *(f"note number {n}" for n in range(40)), KIOSK, DOCTOR)
    status = semantics.embed_pending(memory.ws, None)
    assert (status.embedded, status.pending, status.problem) == (42, 0, None)
    ollama.requests.clear()
    assert search("automobile parked").hits[0].passage == CAR
    answer = search("kiosk reboots")
    assert (answer.verdict, answer.hits[0].passage, answer.degraded) == ("HIT", KIOSK, None)
    assert not any("midnight" in text for text in ollama.texts)


def test_a_full_catch_up_tries_a_failed_text_again(ollama, memory, note, found):
    ollama.fails_on = {"garage": NAN}
    note(CAR)
    assert (semantics.embed_pending(memory.ws, None).embedded, found("automobile")) == (0, [])
    ollama.fails_on = {}
    assert (semantics.embed_pending(memory.ws, None).embedded, found("automobile")) == (1, [CAR])


def test_the_other_passages_of_a_text_are_still_found_by_meaning(ollama, note, search):
    ollama.fails_on = {"midnight": NAN}
    note(f"{KIOSK}. " + "Nothing happens here. " * 100 + "car garage " * 70)
    assert "car garage" in search("automobile parked").hits[0].passage


def test_a_query_that_the_model_fails_on_is_served_by_keywords_and_the_next_by_meaning(
    ollama, note, search
):
    ollama.fails_on = {"query: garage": NAN}
    note(CAR)
    answer = search("garage")
    assert (answer.mode, answer.verdict) == ("keyword", "HIT")
    assert "no vector for this query" in answer.degraded
    assert search("automobile parked").mode == "hybrid"


@pytest.mark.parametrize("words", ["ready", "passwords", "abuela"])
def test_a_model_that_fails_on_one_of_our_own_sentences_still_serves(
    ollama, memory, note, found, words
):
    ollama.fails_on = {words: NAN}
    note(CAR)
    assert semantics.embed_pending(memory.ws, None).problem is None
    assert found("automobile parked") == [CAR]


def test_a_model_that_fails_on_everything_is_a_problem_and_no_text_is_blamed(ollama, memory, note):
    note(CAR)
    semantics.embed_pending(memory.ws, None)
    note(DOCTOR)
    ollama.fails_on = {"": NAN}
    status = semantics.embed_pending(memory.ws, 5)
    assert "NaN" in status.problem
    assert (status.embedded, status.pending) == (1, 1)


@pytest.mark.parametrize("width", [64, 96])
@pytest.mark.parametrize("noticed_by", ["search", "sync", "a new note"])
def test_other_weights_under_the_same_name_replace_the_vectors(
    ollama, memory, note, found, width, noticed_by
):
    note(CAR)
    semantics.embed_pending(memory.ws, None)
    ollama.weights, ollama.models["nomic-embed-text"] = "pulled again", width
    if noticed_by == "a new note":
        note(DOCTOR)
    if noticed_by != "search":
        semantics.embed_pending(memory.ws, None if noticed_by == "sync" else 5)
    assert found("automobile parked") == [CAR]
    assert sum(CAR in text for text in ollama.texts) == 2
