"""What any release stored opens whole today. Each `format<N>` folder was written by its release."""

import gzip
import json
import re
import shutil
import sqlite3
import subprocess
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from core.health import doctor
from core.model.drafts import Draft
from core.model.records import Action, Actor, Kind, Origin, Status
from core.recall import openings
from core.recall.search.answers import Query
from core.share import checking
from core.store import migrations
from core.store.database import Database
from core.transfer import archive, sources
from tests.core.llm.ollama_stub import OllamaStub
from tests.release import story
from tests.release.answers import SCHEMAS, TODAY, answers, checksums, lost
from tests.release.make_fixture import PLACE, move_store
from tests.scratch import LAUNCH, git

FIXTURES = [Path(__file__).with_name(f"format{n + 1}") for n in range(migrations.latest())]


@pytest.fixture(params=FIXTURES, ids=lambda folder: folder.name)
def fixture(request, clock):
    clock.set(TODAY)
    return request.param


@pytest.fixture
def expected(fixture):
    return json.loads((fixture / "expected.json").read_text("utf-8"))


@pytest.fixture
def checkout(fixture, project):
    shutil.copytree(fixture / "checkout", project, dirs_exist_ok=True)


@pytest.fixture
def database(fixture, checkout, project, home):
    """The project as its release left it, put in place without any of today's code."""
    folder = shutil.copytree(fixture / "store", home / "proj_shop_aaaaaaaaaaaa")
    (path := folder / "memory.db").write_bytes(unpacked(fixture))
    owner = {"root": str(project), "git_dir": str(project / ".git")}
    (folder / "project.json").write_text(json.dumps(owner), "utf-8")
    (project / ".git/backstory-id").write_text(f"{folder.name}\n", "utf-8")
    sql(path, "UPDATE views SET root = ? WHERE root = ?", str(project), f"{PLACE}/shop")
    return path


def unpacked(fixture):
    return gzip.decompress((fixture / "store/memory.db.gz").read_bytes())


def sql(path, statement, *values):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        return db.execute(statement, values).fetchall()


def rows(export):
    return {row["id"] + row.get("revision", ""): row for row in map(json.loads, list(export)[1:])}


def kept_export(fixture):
    return rows((fixture / "export.jsonl").read_text("utf-8").rstrip("\n").split("\n"))


def id_of(expected, words):
    [id] = [id for id, record in expected["records"].items() if record["text"] == words]
    return id


@pytest.mark.parametrize("moved", [False, True], ids=["in place", "moved"])
def test_store_gives_the_answers_it_gave_then(database, expected, memory, moved):
    if moved:
        sql(database, "UPDATE views SET root = root || '-before'")
    del expected["schema"]
    for record in expected["records"].values():
        record.pop("score", None)  # it was a guess at whether words last, and is now a count
    found = answers(memory)
    assert lost(expected, found) == []
    assert found["records"].keys() == expected["records"].keys()
    assert [check for check in doctor.examine(memory.ws) if check.level == "problem"] == []


def test_store_keeps_every_field_of_every_record_and_event(database, fixture, memory):
    old, new = kept_export(fixture), rows(archive.lines(memory.ws))
    assert (lost(old, new), len(new)) == ([], len(old))


def test_four_processes_bring_it_to_the_schema_of_a_new_store(database, expected, project):
    command = [*LAUNCH, "list", "--all", "--limit", "0", "--json"]
    with ExitStack() as stack:
        four = [subprocess.Popen(command, cwd=project, stdout=subprocess.PIPE) for _ in range(4)]
        listings = [json.load(stack.enter_context(each).stdout)["results"] for each in four]
    assert all({row["id"] for row in rows} == expected["records"].keys() for rows in listings)
    schema = "SELECT name, sql FROM sqlite_master ORDER BY name"
    with closing(Database(None)) as new:
        assert sql(database, schema) == new.rows(schema)
    assert sql(database, "PRAGMA user_version") == [(migrations.latest(),)]


def test_vectors_serve_without_being_made_again(database, open_memory, project, monkeypatch):
    with closing(OllamaStub()) as ollama:
        monkeypatch.setenv("OLLAMA_HOST", ollama.host)
        monkeypatch.setenv("BACKSTORY_EMBEDDER", "ollama")
        answer = open_memory(project).search(Query("automobile parked", mode="semantic"))
    assert (answer.hits[0].passage, answer.degraded) == ("The car stays inside the garage.", None)
    assert not any("garage" in text for text in ollama.texts)


def test_tombstones_still_keep_their_text_out(database, memory):
    lines = [json.dumps({"text": text}) for text in (*story.PURGED, "Something else.")]
    report = sources.import_path(memory.ws, "again.jsonl", data="\n".join(lines).encode())
    assert (report.created, len(report.skips)) == (1, 2)


def test_new_writes_carry_on_from_the_old_ones(database, expected, memory):
    current = "Prices are stored as integer cents.\nRefunds too."
    assert memory.write(Draft(current, key="Prices")).action == "unchanged"
    done = memory.write(Draft("Prices are decimals.", key="prices"))
    assert [entry.id for entry in done.replaced] == [id_of(expected, current)]
    assert done.entry.flags == ("pinned",)
    rows = "\n".join(map(json.dumps, story.IMPORTED)).encode()
    assert sources.import_path(memory.ws, "history.jsonl", data=rows).unchanged == len(
        story.IMPORTED
    )


def test_last_session_still_leads_the_next(database, open_memory, project, clock):
    ((then,),) = sql(
        database, "SELECT commit_hash FROM records WHERE next LIKE '%negative totals%'"
    )
    move_store(database, then, git(project, "rev-parse", "HEAD"))  # nothing was committed since

    def given(session, source):
        hooks = open_memory(project, Actor(Origin.HOOK, "claude", session), clock=clock)
        return openings.session_start(hooks.ws, source, 9_000)

    assert "test negative totals" in given("third", "startup")
    assert "pytest tests/test_cart.py" in given("second", "compact")


def test_shared_folder_alone_reads_as_it_did(checkout, expected, memory):
    held = {
        # Use is never shared, and short ids depend on what else a store holds.
        id: {name: value for name, value in record.items() if name not in ("uses", "short_id")}
        for id, record in expected["records"].items()
        if record["shared"] and record["status"] != "elsewhere"
    }
    found = {e.id: memory.show(e.id).as_json() for e in memory.entries(include_all=True)}
    assert (lost(held, found), len(found), memory.warnings) == ([], len(held), [])
    assert not checking.check(memory.project).problems


def test_export_restores_every_record_and_event(fixture, memory):
    sources.import_path(memory.ws, fixture / "export.jsonl")
    assert lost(kept_export(fixture), rows(archive.lines(memory.ws))) == []


def test_scripts_of_a_released_format_are_never_edited(fixture, expected):
    advice = "Stores of this format exist. Undo the edit, and append a migration."
    assert checksums(SCHEMAS / fixture.name) == expected["schema"], advice


@pytest.mark.parametrize("script", ["10_records.sql", "99_new.sql"])
def test_an_edit_to_format_1_is_caught(tmp_path, script):
    copy = shutil.copytree(SCHEMAS / "format1", tmp_path / "format1")
    released = checksums(copy)
    with (copy / script).open("a", encoding="utf-8") as file:
        file.write("ALTER TABLE records ADD COLUMN mood TEXT;\n")
    assert {name for name, _ in checksums(copy).items() - released.items()} == {script}


@pytest.mark.parametrize("fixture", FIXTURES[-1:], indirect=True)
def test_newest_fixture_has_all_that_a_store_can_hold(fixture, expected, database):
    records = expected["records"].values()
    assert {record["kind"] for record in records} == set(Kind)
    assert {record["status"] for record in records} == set(Status)
    assert {record["provenance"]["origin"] for record in records} == set(Origin)
    assert {event["action"] for record in records for event in record["events"]} == set(Action)
    flags = {flag for record in records for flag in record["flags"]}
    assert flags >= {"pinned", "stale", "disputed", "possible_duplicate", "cycle"}
    tables = [
        name for (name,) in sql(database, "SELECT name FROM sqlite_master WHERE type='table'")
    ]
    assert [table for table in tables if not sql(database, f"SELECT 1 FROM {table}")] == []
    columns = [name for (name,) in sql(database, "SELECT name FROM pragma_table_info('records')")]
    assert [
        c for c in columns if not sql(database, f"SELECT 1 FROM records WHERE \"{c}\" != ''")
    ] == []


def test_fixture_names_no_real_path_and_no_purged_text(fixture):
    files = [path for path in fixture.rglob("*") if path.is_file() and path.suffix != ".gz"]
    everything = b"\n".join([unpacked(fixture), *(path.read_bytes() for path in files)])
    assert re.findall(rb"/(?:tmp|home|root|Users|private|var)/|quokka|wombat", everything) == []
