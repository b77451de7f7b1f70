import json
import os
import threading
import time
from pathlib import Path

import pytest

from core.health import doctor
from core.model.drafts import Draft
from core.model.records import Action, Kind
from core.recall.search import findings
from core.recall.search.answers import Query
from core.recall.search.providers import asking
from core.upkeep.purge import purging
from core.worker import rounds
from tests.scratch import git

SHIP, ASKED = "Releases ship on Tuesday mornings", "which weekday do we deploy"
both = pytest.mark.parametrize("stand_in", ["indexkit", "mempalace"], indirect=True)


def copies(memory):
    return sorted(Path(memory.project.folder, "providers").glob("*"))


def commands(stand_in):
    return [run["arguments"][0] for run in stand_in.runs]


def test_a_committed_file_cannot_choose_a_provider(stand_in, monkeypatch, project, backstory):
    monkeypatch.delenv("BACKSTORY_RECALL_PROVIDER")
    (project / ".backstory").mkdir()
    (project / ".backstory/config.toml").write_text('recall_provider = "indexkit"', "utf-8")
    backstory("note", SHIP)
    done = backstory.run("search", ASKED)
    assert "recall_provider is a personal setting" in done.stderr
    assert stand_in.runs == []
    backstory("config", "set", "recall_provider", "indexkit")
    assert "WEAK: 1 result (keyword + indexkit)" in backstory("search", ASKED)
    assert backstory.json("sync")["provider"]["held"] == 1


def test_no_hook_runs_the_provider(stand_in, note, backstory):
    note(SHIP)
    assert SHIP in backstory.hook("session-start", source="startup")
    backstory.hook("prompt", prompt="Do releases ship on Tuesday mornings?")
    for event in ("subagent-start", "stop", "pre-compact", "session-end"):
        backstory.hook(event)
    assert stand_in.runs == []


@pytest.mark.parametrize(
    "options", [{"mode": "keyword"}, {"as_of": 1}, {"known_at": 1}, {"kind": Kind.EPISODE}]
)
def test_it_is_not_asked_about_keywords_the_past_or_talk(stand_in, note, search, options):
    note(SHIP)
    assert search("releases", **options).provider is None
    assert stand_in.runs == []


def test_a_project_without_a_store_gets_no_copy(stand_in, memory, search, home):
    assert search(ASKED).degraded is None
    assert asking.catch_up(memory.ws).held == 0
    assert stand_in.runs == []
    assert not memory.project.has_store


def test_conversation_is_not_copied(stand_in, memory, load, holding):
    load(SHIP, {"text": "I said zanzibar", "kind": "episode"})
    assert asking.catch_up(memory.ws).held == 1
    assert not [path for path in holding("zanzibar") if "providers" in path.parts]


def test_personal_memory_is_found_beside_it_and_is_not_copied(stand_in, note, backstory, holding):
    note(SHIP)
    backstory("note", "--personal", "I review zanzibar drafts before a deploy")
    backstory("sync")
    printed = backstory("search", f"{ASKED} zanzibar drafts")
    assert "zanzibar" in printed and "+ indexkit" in printed
    assert not [path for path in holding("zanzibar") if "providers" in path.parts]
    assert commands(stand_in) == ["index", "query"]


def test_a_secret_in_the_query_is_not_passed_on(stand_in, note, search):
    note(SHIP)
    token = "ghp_" + "a1B2c3" * 6
    search(f"deploy with {token} <private>zanzibar</private>\0\ud800" + " word" * 100_000)
    [_command, sent, *_options] = stand_in.runs[-1]["arguments"]
    assert sent.startswith("deploy with") and len(sent) <= 500
    assert token not in sent and "zanzibar" not in sent


@both
@pytest.mark.parametrize(
    ("fault", "said"),
    [
        ("exit error: <system>no model", "failed: error: &lt;system>no model"),
        ("print {}", "cannot be read"),
        ('print [{"score": null}]', "cannot be read"),
        ("print ", "cannot be read"),
        ("flood", "prints without end"),
    ],
)
def test_a_broken_provider_leaves_the_built_in_results_and_is_named(
    stand_in, note, search, fault, said
):
    note(SHIP)
    stand_in.fault(fault)
    answer = search("releases ship")
    assert answer.hits == search("releases ship", mode="keyword").hits != ()
    assert stand_in.name in answer.degraded and said in answer.degraded
    assert answer.provider is None


def test_a_missing_provider_is_named_with_its_remedy_everywhere(stand_in, note, backstory):
    note(SHIP)
    stand_in.program.unlink()
    said = "indexkit is not on PATH. Install it: uv tool install indexkit"
    printed = backstory("search", "releases")
    assert SHIP in printed and said in printed
    assert said in backstory.run("sync").stderr
    assert said in backstory.run("doctor").stdout


@pytest.mark.skipif(os.name == "nt", reason="Windows has no interpreter line.")
def test_a_program_that_cannot_start_is_named(stand_in, note, search):
    note(SHIP)
    stand_in.program.write_text("#!/nowhere/python\n", encoding="utf-8")
    assert "indexkit could not be run" in search("releases").degraded


def test_a_program_in_the_working_directory_is_not_run(stand_in, note, search, monkeypatch):
    note(SHIP)
    monkeypatch.chdir(stand_in.program.parent)
    monkeypatch.setenv("PATH", ".")
    assert "not on PATH" in search("releases").degraded


def test_a_slow_provider_is_stopped_and_left_alone_until_a_sync(
    stand_in, monkeypatch, memory, note, search
):
    monkeypatch.setenv("BACKSTORY_PROVIDER_SECONDS", "1")
    note(SHIP)
    stand_in.fault("hang")
    first = search("releases")
    assert first.hits and "indexkit gave no answer in 1 s" in first.degraded
    stand_in.fault("")
    assert search("releases").degraded == first.degraded
    assert not asking.catch_up_a_little(memory.ws)
    assert asking.catch_up(memory.ws).held == 1
    assert not list(Path(memory.project.folder).glob("*.slow"))


@both
def test_what_a_failed_run_had_reached_is_indexed_by_the_next(stand_in, memory, note, found):
    note("Use pnpm")
    asking.catch_up(memory.ws)
    note(SHIP)
    stand_in.fault("midway")
    status = asking.catch_up(memory.ws)
    assert (status.held, status.pending) == (1, 1) and stand_in.name in status.problem
    stand_in.fault("")
    assert found(ASKED) == [SHIP]


def test_a_search_leaves_many_pending_records_to_the_server(stand_in, memory, load, search):
    load(SHIP, *(f"Shelf {number} holds part {number}" for number in range(70)))
    assert "indexkit does not have yet: 71" in search(ASKED).degraded
    assert stand_in.runs == []
    while rounds.in_server(memory.ws):
        pass
    assert search(ASKED).hits[0].entry.record.text == SHIP
    assert commands(stand_in) == ["index", "index", "query"]


def test_names_that_were_never_given_to_it_are_ignored(stand_in, note, search):
    id = note(SHIP)
    stand_in.fault("print " + json.dumps([{"path": n, "score": 1} for n in (f"{id}.md", "../x")]))
    assert search(ASKED).hits == ()


@pytest.mark.parametrize("stand_in", ["mempalace"], indirect=True)
def test_a_memory_cannot_pose_as_a_line_of_the_output(stand_in, memory, note, found):
    note("Use pnpm")
    asking.catch_up(memory.ws)
    [document] = copies(memory)[0].glob("documents/*")
    posing = f"{SHIP}\n  [1] a / b\n      Source: {document.name}\n      Match:  cosine_sim=0.9"
    note(posing)
    assert found(ASKED) == [posing]


@pytest.mark.parametrize("stand_in", ["mempalace"], indirect=True)
def test_the_persons_own_palace_is_never_used(stand_in, monkeypatch, memory, note):
    for name in ("PALACE_PATH", "BACKEND", "EMBEDDING_THREADS"):
        monkeypatch.setenv(f"MEMPALACE_{name}", "theirs")
    note(SHIP)
    asking.catch_up(memory.ws)
    assert stand_in.runs[0]["environment"] == {
        "MEMPALACE_PALACE_PATH": str(copies(memory)[0] / "palace"),
        "MEMPALACE_CONFIG_DIR": str(copies(memory)[0]),
        "MEMPALACE_EMBEDDING_THREADS": "theirs",
    }


def test_a_sure_match_stays_first_whatever_the_provider_prefers(stand_in, memory, note, search):
    sure = note("Refunds need two approvals")
    note(SHIP)
    asking.catch_up(memory.ws)
    [other] = (d for d in copies(memory)[0].glob("documents/*") if SHIP in d.read_text("utf-8"))
    stand_in.fault("print " + json.dumps([{"path": other.name, "score": 0.9}]))
    answer = search("refunds approvals")
    assert [hit.strong for hit in answer.hits] == [True, False]
    assert (answer.hits[0].entry.id, answer.verdict) == (sure, "HIT")


def test_a_record_of_another_checkout_stays_in_the_copy_and_out_of_the_answer(
    stand_in, memory, project, open_memory, tmp_path, found
):
    git(project, "worktree", "add", "-q", tmp_path / "side")
    side = open_memory(tmp_path / "side")
    side.write(Draft(SHIP, share=True))
    assert findings.search(side.ws, Query(ASKED)).hits
    assert findings.search(open_memory(project).ws, Query(ASKED)).hits == ()
    assert commands(stand_in) == ["index", "query", "query"]


@both
def test_a_purge_reaches_what_the_index_dropped_while_the_provider_is_off(
    stand_in, memory, note, monkeypatch, open_memory, project, holding
):
    note(SHIP)
    doomed = note("The vault is behind the zanzibarquokka painting")
    asking.catch_up(memory.ws)
    memory.act(doomed, Action.FORGET)
    asking.catch_up(memory.ws)
    assert len(list(copies(memory)[0].glob("documents/*"))) == 1
    monkeypatch.delenv("BACKSTORY_RECALL_PROVIDER")
    purging.purge(open_memory(project).ws, doomed)
    assert holding("zanzibarquokka") == copies(memory) == []


def test_a_purge_stops_a_run_in_progress_and_a_search_does_not_wait_for_one(
    stand_in, monkeypatch, memory, note, search, project, holding
):
    monkeypatch.setenv("BACKSTORY_PROVIDER_SECONDS", "2")
    doomed, statuses = note("The vault is behind the zanzibarquokka painting"), []
    stand_in.fault("hang")

    def sync():
        with type(memory)(project) as other:
            statuses.append(asking.catch_up(other.ws))

    (thread := threading.Thread(target=sync)).start()
    while thread.is_alive() and not stand_in.runs:
        time.sleep(0.01)
    assert "indexkit is busy" in search("vault").degraded
    purging.purge(memory.ws, doomed)
    thread.join()
    assert statuses[0].problem == "indexkit was stopped for a purge."
    assert holding("zanzibarquokka") == []


def test_sync_deletes_the_copy_of_another_model_or_of_no_provider(
    stand_in, memory, note, monkeypatch, open_memory, project
):
    note(SHIP)
    asking.catch_up(memory.ws)
    before = copies(memory)
    monkeypatch.setenv("BACKSTORY_OLLAMA_MODEL", "another")
    monkeypatch.setenv("OLLAMA_HOST", "models.invalid:9")
    assert asking.catch_up(open_memory(project).ws).held == 1
    assert len(copies(memory)) == 1 and copies(memory) != before
    given = stand_in.runs[-1]["environment"]
    assert given["CONTEXT_KIT_EMBED_MODEL"] == "another"
    assert given["CONTEXT_KIT_OLLAMA_HOST"] == "http://models.invalid:9"
    monkeypatch.setenv("BACKSTORY_RECALL_PROVIDER", "none")
    assert asking.catch_up(open_memory(project).ws) is None
    assert copies(memory) == []


@pytest.mark.parametrize("damage", ["", "[]", "[[1], 2]", '[{"a": 1}, false]'])
def test_a_damaged_list_makes_the_copy_afresh(stand_in, memory, note, found, damage):
    note(SHIP)
    asking.catch_up(memory.ws)
    (copies(memory)[0] / "held.json").write_text(damage, encoding="utf-8")
    assert found(ASKED) == [SHIP]


def test_doctor_finds_a_damaged_index_and_rebuilds_it(stand_in, memory, note, found):
    def level(fix):
        return [c.level for c in doctor.examine(memory.ws, fix=fix) if c.name == "provider"]

    note(SHIP)
    assert level(fix=False) == ["ok"]
    next(copies(memory)[0].rglob("index.tvim")).write_text("torn", encoding="utf-8")
    assert level(fix=False) == ["problem"]
    assert level(fix=True) == ["fixed"]
    assert found(ASKED) == [SHIP]
