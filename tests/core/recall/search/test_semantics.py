"""Search by meaning, with a stub for Ollama."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.api import Memory
from core.llm.ollama import BREAKER_SECONDS
from core.recall.search import embedding, findings, semantics
from core.recall.search.answers import Query
from core.store import keyword_index
from tests.scratch import FROM_SOURCE

pytestmark = pytest.mark.usefixtures("ollama")

CAR, DOCTOR = "The car stays inside the garage", "Ring the doctor about knees"


def test_a_write_asks_no_embedder_and_the_next_search_heals_it(ollama, memory, note, search):
    note(CAR)
    note(DOCTOR)
    assert ollama.requests == []
    answer = search("automobile parked")
    assert (answer.mode, answer.verdict, answer.degraded) == ("hybrid", "HIT", None)
    assert [hit.passage for hit in answer.hits] == [CAR]
    assert search("automobile parked", mode="keyword").verdict == "MISS"
    assert search("physician", mode="Semantic").mode == "semantic"
    assert {f"search_document: {CAR}", "search_query: physician"} <= set(ollama.texts)


def test_pending_vectors_are_made_in_batches_and_slices(ollama, memory, load):
    load(*(f"note number {n}" for n in range(100)))
    assert semantics.embed_pending(memory.ws, 0).pending == 68
    heard = []
    status = semantics.embed_pending(memory.ws, None, lambda *step: heard.append(step))
    assert (status.pending, status.embedded, heard[-1]) == (0, 100, (68, 68))
    assert max(len(request["input"]) for request in ollama.requests) == 32


def test_an_answer_says_how_many_vectors_are_missing_and_still_finds_those_records(
    load, search, monkeypatch
):
    monkeypatch.setattr(semantics, "_HEALING_SECONDS", 0)
    load("The kiosk reboots at midnight", *(f"note number {n}" for n in range(30)))
    answer = search("kiosk reboots")
    assert answer.degraded == 'Memories still without a vector: 23. Run "backstory sync".'
    assert (answer.verdict, answer.hits[0].passage) == ("HIT", "The kiosk reboots at midnight")


def test_a_text_is_embedded_once_for_all_its_versions(ollama, memory, note):
    note(CAR, key="car")
    semantics.embed_pending(memory.ws)
    note(CAR, key="car", importance=5)
    assert semantics.embed_pending(memory.ws).embedded == 2
    assert sum(CAR in text for text in ollama.texts) == 1


def test_a_superseded_match_by_meaning_returns_its_successor(note, found):
    old = note(CAR)
    note("Sold it", supersedes=(old,))
    assert found("automobile parked") == ["Sold it"]


def test_a_passage_deep_in_a_long_text_is_found_by_meaning_and_shown(note, search):
    note("Nothing happens here. " * 100 + "car garage " * 70)
    assert "car garage" in search("automobile parked").hits[0].passage


def test_a_model_of_another_width_replaces_the_vectors(ollama, memory, note, found):
    ollama.models["nomic-embed-text"] = 8
    note(CAR)
    semantics.embed_pending(memory.ws)
    ollama.models["nomic-embed-text"] = 12
    note(DOCTOR)
    assert found("garage", mode="keyword") == [CAR]
    assert semantics.status(memory.ws).pending == 2
    assert found("automobile parked")[0] == CAR
    assert semantics.status(memory.ws).pending == 0


def test_vectors_of_different_models_are_never_compared(
    ollama, memory, note, open_memory, project, monkeypatch
):
    note(CAR)
    note(DOCTOR)
    semantics.embed_pending(memory.ws)
    ollama.models["other"] = 64
    monkeypatch.setenv("BACKSTORY_OLLAMA_MODEL", "other")
    other = open_memory(project).ws
    assert (semantics.status(other).model, semantics.status(other).pending) == ("ollama:other", 2)
    assert [hit.passage for hit in findings.search(other, Query("automobile parked")).hits] == [CAR]


def test_a_warm_matrix_sees_what_other_processes_write_and_purge(backstory, note, found):
    id = note(CAR)
    assert found("automobile") == [CAR]
    backstory("note", DOCTOR)
    backstory("forget", id, "--purge", "--yes")
    backstory("sync")
    assert found("physician") == [DOCTOR]
    assert found("automobile", include_all=True) == []


def test_removing_a_record_from_the_index_erases_its_vectors(memory, note):
    note(CAR)
    semantics.embed_pending(memory.ws)
    with memory.ws.write() as db:
        keyword_index.remove(db, 1)
    assert db.rows("SELECT * FROM vectors") == []


def test_a_record_purged_while_it_is_being_embedded_gets_no_vector(ollama, backstory, memory, note):
    id = note(CAR)
    ollama.on_request = lambda body: (
        CAR in body["input"][0] and backstory("forget", id, "--purge", "--yes")
    )
    semantics.embed_pending(memory.ws)
    assert memory.ws.db.rows("SELECT * FROM vectors") == []


def test_searches_on_many_threads_agree(project, load):
    load(CAR, *(f"note number {n}" for n in range(20)))

    def best(_attempt):
        with Memory(str(project)) as memory:
            semantics.embed_pending(memory.ws, None)
            answer = findings.search(memory.ws, Query("automobile parked"))
            return answer.degraded or answer.hits[0].passage

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(best, range(8))) == {CAR}


def test_a_text_that_is_too_long_is_cut_and_the_rest_of_its_batch_kept(ollama, memory, load, found):
    ollama.longest = 200
    load(DOCTOR, "car garage " * 60)
    status = semantics.embed_pending(memory.ws, None)
    assert (status.pending, status.problem) == (0, None)
    assert found("physician") == [DOCTOR]


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ({"models": {}}, 'Run "ollama pull nomic-embed-text"'),
        ({"hang": True}, "did not answer within"),
        ({"longest": 1}, "refused the input"),
        ({"reply": (200, {"embeddings": []})}, "0 vectors for 1 texts"),
        ({"reply": (200, {"embeddings": [[1], [2]]})}, "2 vectors for 1 texts"),
        ({"reply": (200, {"embeddings": [["x"]]})}, "malformed"),
        ({"reply": (200, b'{"embeddings": [[NaN]]}')}, "malformed"),
        ({"reply": (500, {"error": "llama runner process has terminated"})}, "has terminated"),
        ({"reply": (200, b"<html>")}, "did not answer as Ollama does"),
    ],
)
def test_a_failing_ollama_degrades_to_keywords_and_is_then_left_alone(
    ollama, memory, note, search, monkeypatch, fault, message
):
    monkeypatch.setattr(embedding, "_QUERY_TIMEOUT", 0.3 if "hang" in fault else 30)
    note(CAR)
    vars(ollama).update(fault)
    answer = search("garage")
    assert (answer.mode, answer.verdict) == ("keyword", "HIT")
    assert message in answer.degraded
    asked = len(ollama.requests)
    assert search("garage").degraded == semantics.status(memory.ws).problem == answer.degraded
    assert len(ollama.requests) == asked


def test_the_breaker_holds_across_processes_for_a_minute(ollama, backstory, home, note, search):
    note(CAR)
    ollama.reply = (500, {"error": "out of memory"})
    search("garage")
    ollama.reply = None
    assert "out of memory" in backstory.json("search", "garage")["degraded"]
    assert len(ollama.requests) == 1
    [breaker] = home.glob("ollama-*")
    os.utime(breaker, (0, time.time() - BREAKER_SECONDS - 1))
    assert search("garage").mode == "hybrid"


def test_a_full_catch_up_tries_ollama_again_at_once(ollama, memory, note, search):
    note(CAR)
    ollama.reply = (500, {"error": "out of memory"})
    search("garage")
    ollama.reply = None
    assert semantics.embed_pending(memory.ws, None).embedded == 1


def test_a_status_without_a_probe_asks_nothing_of_a_known_model(ollama, memory, note):
    note(CAR)
    semantics.embed_pending(memory.ws)
    ollama.requests.clear()
    assert semantics.status(memory.ws, probe=False).mode == "hybrid"
    assert ollama.requests == []


def test_an_absent_ollama_is_no_fault_until_it_is_asked_for_or_has_served(
    ollama, monkeypatch, open_memory, project, note
):
    monkeypatch.setenv("BACKSTORY_EMBEDDER", "auto")
    note(CAR)
    models, ollama.models = ollama.models, {}
    ws = open_memory(project).ws
    assert findings.search(ws, Query("garage")).degraded is None
    assert semantics.status(ws).problem is None
    assert "ollama pull" in findings.search(ws, Query("garage", mode="hybrid")).degraded
    ollama.models = models
    semantics.embed_pending(ws, None)
    ollama.close()
    assert ollama.host in findings.search(ws, Query("garage")).degraded


def test_looking_for_an_absent_ollama_imports_neither_numpy_nor_httpx(
    ollama, project, note, monkeypatch
):
    note(CAR)
    ollama.close()
    monkeypatch.setenv("BACKSTORY_EMBEDDER", "auto")
    script = f"""
import sys
from core.api import Memory
from core.recall.search.answers import Query
answer = Memory({str(project)!r}).search(Query("garage"))
print(answer.mode, answer.degraded, {{"numpy", "httpx"}} & sys.modules.keys())
"""
    done = subprocess.run(
        [sys.executable, "-I", "-c", FROM_SOURCE + script], capture_output=True, text=True
    )
    assert (done.stdout, done.stderr) == ("keyword None set()\n", "")


def test_asking_for_meaning_with_no_embedder_says_why_keywords_served(monkeypatch, note, search):
    monkeypatch.setenv("BACKSTORY_EMBEDDER", "none")
    note(CAR)
    answer = search("garage", mode="semantic")
    assert (answer.mode, answer.verdict) == ("keyword", "HIT")
    assert '"none"' in answer.degraded
