import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from core.health import doctor
from core.model.drafts import Draft
from core.model.records import Triple
from core.notes import duplicates, saving
from core.notes.facts import write_fact
from core.upkeep import schedule, sweep
from tests.core.upkeep.steps import note, texts


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.asked.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
        says = self.server.says
        content = says if isinstance(says, str) else json.dumps(says)
        self.send_response(self.server.status)
        self.end_headers()
        self.wfile.write(json.dumps({"message": {"content": content}, "error": "no"}).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def model(monkeypatch, home):
    home.mkdir()
    with HTTPServer(("127.0.0.1", 0), Model) as server:
        server.asked, server.status, server.says = [], 200, ""
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("OLLAMA_HOST", f"127.0.0.1:{server.server_port}")
        monkeypatch.setenv("BACKSTORY_LLM_MODEL", "tiny")
        yield server
        server.shutdown()


def fact(object):
    return {"subject": "API", "relation": "timeout", "object": object}


def test_extracted_triple_makes_a_fact_that_a_later_value_replaces(model, memory):
    for value in ("5s", "30s"):
        model.says = fact(value)
        receipt = saving.save(memory.ws, Draft(f"The API times out after {value}"), write_fact)
    assert receipt.entry.record.triple == Triple("API", "timeout", "30s")
    assert texts(memory) == ["The API times out after 30s"]
    assert model.asked[0]["format"]["required"] == ["subject", "relation", "object"]


@pytest.mark.parametrize(
    "says",
    ["Sure!", [], {"subject": "API"}, fact(5), fact("x" * 999), *map(fact, ("90s", "", "api"))],
)
def test_bad_or_invented_reply_leaves_an_unversioned_fact(model, memory, says):
    model.says = says
    receipt = saving.save(memory.ws, Draft("The API times out after 5s"), write_fact)
    assert (receipt.entry.record.triple, "unversioned" in receipt.warnings[0]) == (None, True)


def test_failing_server_is_named_and_then_left_alone(model, memory):
    model.status = 404
    for text in ("first fact", "second thing"):
        saving.save(memory.ws, Draft(text), write_fact)
    assert (len(texts(memory)), len(model.asked)) == (2, 1)
    assert "ollama pull tiny" in memory.warnings[0]
    assert [c.level for c in doctor.examine(memory.ws) if c.name == "llm"] == ["problem"]


def test_it_is_off_by_default(model, memory, monkeypatch):
    monkeypatch.delenv("BACKSTORY_LLM_MODEL")
    saving.save(memory.ws, Draft("timeout is 5s"), write_fact)
    saving.save(memory.ws, Draft("timeout is 30s"), write_fact)
    assert (len(sweep.dedupe(memory.ws).open), model.asked) == (1, [])


def test_secret_is_not_sent_to_the_model(model, memory):
    token = "ghp_" + "a1B2c3" * 6
    saving.save(memory.ws, Draft(f"The deploy token is {token}"), write_fact)
    assert model.asked and token not in json.dumps(model.asked)


@pytest.mark.parametrize(
    ("verdict", "left"),
    [
        ("same", ["timeout is 30s"]),
        ("update", ["timeout is 30s"]),
        ("distinct", ["timeout is 30s", "timeout is 5s"]),
    ],
)
def test_judge_settles_a_flagged_pair(model, memory, verdict, left):
    note(memory, "timeout is 5s")
    note(memory, "timeout is 30s")
    model.says = {"verdict": verdict}
    assert (len(sweep.dedupe(memory.ws, dry_run=True).open), model.asked) == (1, [])
    swept = sweep.dedupe(memory.ws)
    assert (swept.settled, swept.open, texts(memory)) == ({verdict: 1}, (), left)


def test_unknown_verdict_leaves_the_flag_and_is_not_asked_for_again(model, memory):
    note(memory, "timeout is 5s")
    note(memory, "timeout is 30s")
    model.says = {"verdict": "delete both"}
    for _ in range(2):
        assert schedule.run_slice(memory.ws) is False
    assert (len(duplicates.open_pairs(memory.ws)), len(model.asked)) == (1, 1)


@pytest.mark.parametrize("field", ["pin", "share"])
def test_judge_leaves_pinned_and_shared_records_to_a_person(model, memory, field):
    note(memory, "timeout is 5s", **{field: True})
    note(memory, "timeout is 30s")
    model.says = {"verdict": "update"}
    assert (len(sweep.dedupe(memory.ws).open), model.asked) == (1, [])
