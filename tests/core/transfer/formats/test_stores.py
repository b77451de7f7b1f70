"""Other tools' JSON and SQLite stores."""

import gzip
import hashlib
import json
import os
import sqlite3
from contextlib import closing

import pytest

from core.model.errors import BadInput
from core.model.records import Kind
from core.transfer import sources
from core.transfer.importing import Options
from tests.core.transfer.made import context_entry, database
from tests.core.transfer.seen import counts, current, disputed, entry, statuses, true_on


def test_ctxmem_keeps_history_dates_and_provenance(memory, samples):
    report = sources.import_path(memory.ws, samples / "ctxmem")
    assert (report.formats, counts(report)) == (["ctxmem"], (14, 0, 0, 0))
    old = entry(memory, "5 seconds").as_json()
    assert (old["status"], old["ref"]) == ("superseded", "5c7cf3af0ac2")
    assert old["valid_from"] == old["recorded_at"] == "2026-12-25T05:16:03.637000Z"
    assert old["valid_to"] == "2026-12-25T05:16:17.175770Z"
    assert (old["anchors"], old["provenance"]["commit"]) == (["httpx/_config.py"], "89dc30c")
    assert entry(memory, "NO_PROXY").record.kind is Kind.GOTCHA


@pytest.mark.parametrize("before_the_merge", [False, True])
def test_a_fork_in_ctxmem_is_a_dispute(memory, samples, save, before_the_merge):
    lines = (samples / "ctxmem/memory.forked-supersede.jsonl").read_text("utf-8").splitlines(True)
    if before_the_merge:
        sources.import_path(memory.ws, save("one.jsonl", "".join(lines[:-1])))
    merged = [*lines[:-2], "<<<<<<< HEAD\n", lines[-2], "=======\n", lines[-1], ">>>>>>> a\n"]
    report = sources.import_path(memory.ws, save("merged.jsonl", "".join(merged)))
    assert disputed(memory) == [
        "Never retry failed connections.",
        "Retry failed connections 5 times.",
    ]
    assert ["conflict marker" in skip.reason for skip in report.skips] == [True] * 3


def test_the_reference_server_gives_observations_and_relations(memory, samples):
    report = sources.import_path(memory.ws, samples / "server-memory/memory.jsonl")
    assert (report.formats, counts(report)) == (["server-memory"], (14, 0, 0, 0))
    timeout = entry(memory, "30 seconds").as_json()
    assert (timeout["title"], timeout["kind"]) == ("Default timeout", "decision")
    assert timeout["anchors"] == ["httpx/_config.py"]
    assert entry(memory, "depends on").record.triple.object == "Default timeout"


def test_an_edited_observation_replaces_the_old_one_and_an_added_one_does_not(memory, save):
    def load(*observations):
        entity = {"type": "entity", "name": "API", "observations": observations}
        return counts(sources.import_path(memory.ws, save("memory.json", [entity])))

    load("The timeout is 5 seconds", "Runs on port 7010")
    edited = ("Logs go to stderr", "Runs on port 7010", "The timeout is 30 seconds")
    assert load(*edited) == (1, 1, 1, 0)
    assert load(*edited) == (0, 0, 3, 0)
    assert current(memory) == sorted(edited)


@pytest.mark.parametrize("tags", ['["a", "b"]', "a,b"])
def test_context_manager_keeps_pins_tags_and_importance_and_is_only_read(memory, tmp_path, tags):
    row = context_entry("shop", "FIFO", tags=tags, pinned=1, importance=5)
    path = database(
        tmp_path / "cm/context.db", entries=[row | {"updated_at": "2029-03-09 10:00:00"}]
    )
    before = path.read_bytes()
    assert sources.import_path(memory.ws, path).formats == ["context-manager"]
    shown = entry(memory, "FIFO").as_json()
    assert (shown["tags"], shown["flags"], shown["importance"]) == (["a", "b"], ["pinned"], 5)
    assert shown["valid_from"] == "2029-03-09T10:00:00Z"
    assert (os.listdir(path.parent), path.read_bytes()) == (["context.db"], before)


def test_a_database_in_use_is_read_with_its_latest_rows(memory, tmp_path):
    path = database(tmp_path / "context.db", entries=[context_entry("shop", "FIFO")])
    with closing(sqlite3.connect(path)) as owner:
        owner.execute("UPDATE entries SET body = 'LIFO'")
        owner.commit()
        sources.import_path(memory.ws, path)
    assert current(memory) == ["LIFO"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (Options(), ["ours"]),
        (Options(project="blog"), ["blog"]),
        (Options(all_projects=True), ["blog", "namesake", "ours"]),
    ],
)
def test_of_many_projects_only_this_one_is_taken_unless_told(
    memory, project, tmp_path, options, expected
):
    names = {str(project): "ours", "/srv/other/shop": "namesake", "C:\\code\\blog": "blog"}
    path = database(tmp_path / "context.db", entries=[context_entry(*n) for n in names.items()])
    report = sources.import_path(memory.ws, path, options=options)
    assert (current(memory), len(report.skips)) == (expected, 3 - len(expected))


def test_when_no_project_is_clearly_ours_they_are_listed(memory, tmp_path):
    rows = [context_entry(name, "x") for name in ("north/shop", "south/shop")]
    with pytest.raises(BadInput, match=r'"north/shop", "south/shop".*--source-project'):
        sources.import_path(memory.ws, database(tmp_path / "context.db", entries=rows))


def test_an_unknown_or_damaged_database_is_named(memory, tmp_path):
    path = database(tmp_path / "other.db", people=[{"name": "x"}])
    with pytest.raises(BadInput, match='its tables are "people"'):
        sources.import_path(memory.ws, path)
    path.write_bytes(path.read_bytes()[:100] + b"\xff" * 8000)
    with pytest.raises(BadInput, match="cannot be read as a SQLite database"):
        sources.import_path(memory.ws, path)


def test_naming_the_wrong_format_is_an_error(memory, samples):
    with pytest.raises(BadInput, match="not in the engram format"):
        sources.import_path(memory.ws, samples / "ctxmem/memory.jsonl", "engram")
    with pytest.raises(BadInput, match="folder without this format's file"):
        sources.import_path(memory.ws, samples / "basic-memory", "ctxmem")
    with pytest.raises(BadInput, match='"mem0" is not an import format'):
        sources.import_path(memory.ws, samples / "ctxmem", "mem0")


def test_engram_gives_the_same_records_from_its_database_export_and_chunks(memory, tmp_path, save):
    made = {"session_id": "s1", "project": "shop", "created_at": "2029-03-09 10:00:00"}
    observations = [
        made | {"id": 1, "type": "bugfix", "title": "TZ", "content": "Set TZ", "topic_key": "tz"},
        made | {"id": 2, "content": "gone", "deleted_at": "2029-03-10 10:00:00"},
        made | {"id": 3, "content": "not ours", "project": "blog"},
    ]
    sessions = [{"id": "s1", "project": "shop", "summary": "Fixed CI", "started_at": "2029-03-09"}]
    prompts = [made | {"id": 1, "content": "fix the build"}]
    path = database(
        tmp_path / "engram.db", observations=observations, sessions=sessions, user_prompts=prompts
    )
    assert counts(sources.import_path(memory.ws, path)) == (3, 0, 0, 2)
    shown = entry(memory, "Set TZ").as_json()
    assert (shown["kind"], shown["key"], shown["valid_from"]) == (
        "gotcha",
        "tz",
        "2029-03-09T10:00:00Z",
    )

    export = json.dumps(
        {"sessions": sessions, "observations": observations, "prompts": prompts}, indent=2
    )
    (chunks := tmp_path / ".engram/chunks").mkdir(parents=True)
    (chunks / "a1.jsonl.gz").write_bytes(gzip.compress(export.encode()))
    for other in (save("export.json", export), chunks.parent):
        report = sources.import_path(memory.ws, other)
        assert (report.formats, counts(report)) == (["engram"], (0, 0, 3, 2))


def test_claude_mem_gives_the_same_records_from_its_database_and_export(memory, project, save):
    made = {"memory_session_id": "m1", "project": "shop", "created_at_epoch": 1_867_744_800_000}
    observations = [
        made
        | {"id": 1, "type": "decision", "title": "Queue", "narrative": "We chose SQS."}
        | {"facts": '["FIFO, not standard"]', "concepts": '["trade-off"]'}
        | {"files_modified": json.dumps([str(project / "src/queue.py"), "/etc/hosts"])},
        made | {"id": 2, "text": "Merged in", "project": "old", "merged_into_project": "shop"},
    ]
    summaries = [made | {"id": 1, "request": "Add a queue", "next_steps": "Load test"}]
    path = database(
        project.parent / "claude-mem.db", observations=observations, session_summaries=summaries
    )
    assert counts(sources.import_path(memory.ws, path)) == (3, 0, 0, 0)
    shown = entry(memory, "SQS").as_json()
    assert shown["text"] == "We chose SQS.\n\n- FIFO, not standard"
    assert (shown["anchors"], shown["valid_from"]) == (["src/queue.py"], "2029-03-09T10:00:00Z")
    assert entry(memory, "Next steps: Load test").record.kind is Kind.EPISODE

    export = save(
        "export.json", [{"observations": observations, "sessions": [], "summaries": summaries}]
    )
    report = sources.import_path(memory.ws, export)
    assert (report.formats, counts(report)) == (["claude-mem"], (0, 0, 3, 0))


def test_a_database_that_claude_mem_wrote_gives_this_projects_worktrees_too(memory, samples):
    report = sources.import_path(memory.ws, samples / "claude-mem")
    assert (report.formats, counts(report)) == (["claude-mem"], (4, 0, 0, 4))
    assert entry(memory, "TZ=UTC").record.kind is Kind.GOTCHA
    asked_for, observed = entry(memory, "Tuesday").record, entry(memory, "FIFO").record
    assert (asked_for.text, asked_for.importance) == ("Deploys go out on Tuesday", 3)
    assert (observed.title, observed.importance) == ("Jobs go through SQS", 2)


def test_engram_chunks_from_two_machines_agree_on_edits_and_deletions(memory, tmp_path):
    def observation(id, name, content, day, **more):
        dates = {"created_at": "2029-03-01 10:00:00", "updated_at": f"2029-03-0{day} 10:00:00"}
        return {"id": id, "sync_id": name, "content": content} | dates | more

    first = [observation(n, name, f"first {name}", 1) for n, name in enumerate("abc", 1)]
    later = [
        observation(7, "a", "second a", 2),
        observation(8, "b", "first b", 2, deleted_at="2029-03-02 10:00:00"),
    ]
    deletion = {"entity": "observation", "entity_key": "c", "op": "delete"}
    (chunks := tmp_path / ".engram/chunks").mkdir(parents=True)
    for name, observations, mutations in (("f0", first, None), ("0a", later, [deletion])):
        chunk = {"sessions": None, "observations": observations, "mutations": mutations}
        (chunks / f"{name}.jsonl.gz").write_bytes(gzip.compress(json.dumps(chunk).encode()))
    sources.import_path(memory.ws, chunks)
    assert statuses(memory) == {"first a": "superseded", "second a": "current"}


def test_python_engram_keeps_both_time_axes_and_evictions(memory, project, tmp_path):
    ours = f"proj_shop_{hashlib.sha1(os.fsencode(project)).hexdigest()[:8]}"

    def fact(id, value, at, **more):
        return {
            "id": id, "dataset": ours, "canonical_key": "api::port", "subject": "api",
            "relation": "port", "object": value, "text": f"port {value}", "event_time": at,
            "ingestion_time": "2029-06-01T00:00:00+00:00", "importance": 1.0, **more,
        }  # fmt: skip

    note = {"dataset": ours, "kind": "gotcha", "created_at": "2029-01-01T00:00:00+00:00"}
    path = database(
        tmp_path / "facts.db",
        facts=[
            fact(1, "80", "2020-01-01", superseded_by=2),
            fact(2, "443", "2025-01-01"),
            fact(3, "22", "2026-01-01", dataset="proj_shop_00000000"),
        ],
        notes=[note | {"id": 1, "text": "cold", "evicted_at": "2029-02-01T00:00:00+00:00"}],
    )
    assert sources.import_path(memory.ws, path).formats == ["engram-python"]
    assert statuses(memory) == {"port 80": "superseded", "port 443": "current", "cold": "evicted"}
    assert true_on(memory, "2022-01-01") == ["port 80"]
    assert entry(memory, "443").as_json()["recorded_at"] == "2029-06-01T00:00:00Z"
