import json
import time
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.model import ids, limits
from core.model.drafts import Draft
from core.model.errors import BadInput, StoreError
from core.model.records import Action, Actor, Kind
from core.store.commit import commit
from core.transfer import archive, importing, sources, storing
from core.transfer.importing import Options
from tests.core.transfer.made import purge
from tests.core.transfer.seen import counts, current, disputed, entry, statuses, true_on
from tests.scratch import make_repository


def test_every_field_of_a_row_is_kept_and_unknown_ones_are_ignored(memory, load):
    row = {"text": "Use uv", "Kind": "DECISION", "key": "installer", "title": "Installer"}
    load(row | {"tags": "a, b", "importance": "5", "at": "2029-03-09T10:00Z", "ref": 7, "x": {}})
    shown = entry(memory, "uv").as_json()
    assert [shown[name] for name in ("kind", "key", "title", "tags", "importance", "ref")] == [
        *("decision", "installer", "Installer", ["a", "b"], 5, "7")
    ]
    assert shown["valid_from"] == "2029-03-09T10:00:00Z"
    assert shown["provenance"]["source"] == "rows.jsonl"


def test_importing_again_changes_nothing(memory, load):
    rows = [
        {"text": "plain"},
        *({"text": text, "key": "k"} for text in "ABA"),
        {"text": "old", "ref": "a"},
        {"text": "new", "ref": "b", "supersedes": ["a"]},
    ]
    assert counts(load(*rows)) == (6, 0, 0, 0)
    before = memory.entries(include_all=True)
    assert counts(load(*rows)) == (0, 0, 6, 0)
    assert memory.entries(include_all=True) == before
    assert current(memory) == ["A", "new", "plain"]


def test_a_changed_row_is_a_new_version_and_so_is_changing_it_back(memory, load):
    load({"text": "timeout is 5s", "ref": "t"})
    assert counts(load({"text": "timeout is 30s", "ref": "t"})) == (0, 1, 0, 0)
    assert current(memory) == ["timeout is 30s"]
    load({"text": "timeout is 5s", "ref": "t"})
    assert current(memory) == ["timeout is 5s"]
    assert len(memory.history(entry(memory, "5s").id)) == 3
    assert counts(load({"text": "timeout is 5s", "ref": "t"})) == (0, 0, 1, 0)


def test_a_row_whose_date_moves_earlier_replaces_its_old_version(memory, load):
    load({"text": "A", "ref": "r", "key": "k", "at": "2029-06-01"})
    load({"text": "B", "ref": "r", "key": "k", "at": "2029-01-01"})
    assert statuses(memory) == {"A": "superseded", "B": "current"}


def test_editing_a_superseded_row_does_not_revive_it(memory, load):
    rows = [
        {"text": "new", "ref": "b", "supersedes": ["a"]},
        {"text": "first", "ref": "1", "key": "k"},
        {"text": "second", "ref": "2", "key": "k"},
    ]
    load({"text": "old", "ref": "a"}, *rows)
    rows[1] = rows[1] | {"text": "first, corrected"}
    assert counts(load({"text": "old, corrected", "ref": "a"}, *rows)) == (0, 2, 2, 0)
    assert current(memory) == ["new", "second"]


def test_what_a_person_decided_outlasts_another_import(memory, load):
    rows = [{"text": "new", "ref": "b", "supersedes": ["a"]}, {"text": "kept", "ref": "c"}]
    load({"text": "old", "ref": "a"}, *rows)
    memory.act(entry(memory, "new").id, Action.FORGET)
    memory.act(entry(memory, "kept").id, Action.PIN)
    load({"text": "older", "ref": "a"}, rows[0], {"text": "kept, reworded", "ref": "c"})
    assert current(memory) == ["kept, reworded"]
    assert entry(memory, "reworded").flags == ("pinned",)


def test_a_teammate_in_another_folder_and_zone_gets_the_same_ids(
    memory, load, open_memory, tmp_path, monkeypatch, clock
):
    rows = [{"text": "A", "ref": "a", "at": "2029-03-09"}, {"text": "B"}, {"text": "C", "key": "c"}]
    load({"text": "an earlier A", "ref": "a"})
    load(*rows)
    other = open_memory(make_repository(tmp_path / "second-clone"), clock=clock)
    with monkeypatch.context() as zone:
        zone.setenv("TZ", "Pacific/Auckland")
        time.tzset()
        load(*rows, name="elsewhere/rows.jsonl", into=other)
    time.tzset()
    assert {e.id for e in other.entries()} == {e.id for e in memory.entries()}
    assert all(ids.is_id(e.id) for e in other.entries())


def test_rows_with_different_refs_or_sources_are_never_merged(memory, load):
    load({"text": "same", "ref": 1}, {"text": "same", "ref": 2})
    load({"text": "other", "ref": 1}, name="second.jsonl")
    assert current(memory) == ["other", "same", "same"]


def test_a_given_name_keeps_two_files_of_one_name_apart(memory, save):
    for name in ("north", "south"):
        path = save(f"{name}/rows.jsonl", [{"text": name, "ref": 1}])
        sources.import_path(memory.ws, path, options=Options(name=name))
    assert current(memory) == ["north", "south"]


def test_episodes_keep_file_order_and_may_repeat(memory, load):
    said = ["Ready?", "OK", "Deploy", "OK"]
    rows = [{"text": text, "kind": "episode", "session": "s", "at": "2029-03-09"} for text in said]
    load(*rows)
    assert [e.record.text for e in reversed(memory.entries(Kind.EPISODE))] == said
    assert counts(load(*rows)) == (0, 0, 4, 0)


def test_supersedes_may_refer_forward_and_two_superseders_do_not_dispute(memory, load):
    load(
        {"text": "left", "ref": "l", "supersedes": ["o"], "at": "2022-01-01"},
        {"text": "old", "ref": "o", "at": "2020-01-01"},
        {"text": "right", "ref": "r", "supersedes": "o", "at": "2021-01-01"},
    )
    assert (current(memory), disputed(memory)) == (["left", "right"], [])
    assert true_on(memory, "2020-06-01") == ["old"]


def test_a_row_may_supersede_one_from_an_earlier_file(memory, load):
    load({"text": "old", "ref": "o"})
    load({"text": "new", "supersedes": ["o"]}, name="later.jsonl")
    assert current(memory) == ["new"]


def test_an_unknown_ref_and_a_cycle_end_nothing_and_are_reported(memory, load):
    report = load(
        {"text": "A", "ref": "a", "supersedes": ["b", "nowhere"]},
        {"text": "B", "ref": "b", "supersedes": ["a"]},
    )
    assert current(memory) == ["A", "B"]
    assert 'line 1: it supersedes "nowhere"' in report.warnings[0]
    assert "circle" in report.warnings[1]


def test_keyed_rows_take_their_place_among_stored_versions_without_dispute(memory, load):
    memory.write(Draft("mine", key="Port"))
    load(
        {"text": "2021", "key": "port", "at": "2021-01-01"},
        {"text": "2020", "key": "port", "at": "2020-01-01"},
    )
    assert (current(memory), true_on(memory, "2020-06-01")) == (["mine"], ["2020"])
    load({"text": "theirs", "key": "port"}, name="other.jsonl")
    assert (current(memory), disputed(memory)) == (["theirs"], [])


def test_a_purged_row_stays_out_even_when_changed_or_renamed(memory, load):
    load({"text": "the door code is in the blue book", "ref": "d"})
    purge(memory, "door")
    assert counts(load({"text": "the door code is in the blue book!", "ref": "d"})) == (0, 0, 0, 1)
    report = load({"text": "The door code is  in the blue book"}, name="copy.jsonl")
    assert [skip.reason for skip in report.skips] == ["purged here earlier"]
    assert current(memory) == []


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ('{"text": "cut', "not valid JSON"),
        ("[1]", "not a JSON object"),
        ('{"text": " "}', '"text" is missing'),
        ('{"text": {"a": 1}}', "single value"),
        ('{"text": "x", "kind": "idea"}', 'not "idea"'),
        ('{"text": "x", "at": "2029-02-30"}', "not a usable date"),
        ('{"text": "x", "at": "03/04/2029"}', "either way round"),
        ('{"text": "x", "importance": 9}', "1 to 5"),
        ('{"text": "x", "importance": "high"}', "must be a whole number"),
        (json.dumps({"text": "x" * (limits.TEXT + 1)}), "limit of 100 KB"),
        (json.dumps({"text": "x", "tags": list(range(1001))}), "limit of 1,000"),
        (json.dumps({"text": "x", "ref": "r" * 3000}), "ref is over the limit"),
        ('{"text": ' + "[" * 100_000, "nested too deeply"),
    ],
    ids=lambda value: value[:24],
)
def test_a_bad_line_is_named_and_the_others_are_imported(memory, save, line, reason):
    path = save("rows.jsonl", f'{{"text": "A"}}\n\n{line}\n{{"text": "B"}}\n')
    (skip,) = sources.import_path(memory.ws, path).skips
    assert (skip.where, reason in skip.reason) == ("rows.jsonl, line 3", True)
    assert current(memory) == ["A", "B"]


def test_strict_imports_nothing_beside_a_bad_line(memory, load):
    with pytest.raises(BadInput, match=r"rows\.jsonl, line 2: .*Nothing was imported"):
        load({"text": "A"}, {"title": "B"}, strict=True)
    assert not memory.project.has_store


def test_a_file_with_no_usable_row_is_an_error(memory, save):
    with pytest.raises(BadInput, match="line 1: it is not valid JSON"):
        sources.import_path(memory.ws, save("rows.jsonl", "text,kind\nA,note\n"))
    with pytest.raises(BadInput, match="it is empty"):
        sources.import_path(memory.ws, save("failed-export.jsonl", ""))


def versions_of(count):
    """Each value is retired by a row at the other end of the file."""
    old = [{"text": f"old {n}", "ref": f"o{n}"} for n in range(count)]
    return old + [{"text": f"new {n}", "supersedes": [f"o{n}"]} for n in range(count)]


@pytest.mark.parametrize("exported", [False, True])
def test_other_writers_get_turns_during_a_large_import_and_meet_no_retired_value(
    memory, project, open_memory, save, tmp_path, monkeypatch, exported
):
    path = save("rows.jsonl", versions_of(6))
    if exported:
        first = open_memory(make_repository(tmp_path / "first"))
        sources.import_path(first.ws, path)
        path = save("export.jsonl", "\n".join(archive.lines(first.ws)))
    monkeypatch.setattr(storing, "_BATCH", 4)
    met = []

    def meanwhile(done, _total):
        hook = open_memory(project, deadline=time.monotonic())  # it waits for no lock
        hook.write(Draft(f"written after {done}"))
        met.append([text[:3] for text in current(hook) if "written" not in text])

    sources.import_path(memory.ws, path, progress=meanwhile)
    assert met == [["new"] * 2, ["new"] * 4, ["new"] * 6]


def test_an_import_that_fails_midway_says_so_and_is_finished_by_the_next(memory, load, monkeypatch):
    def fill_disk(ws, *given):
        if current(memory):
            raise StoreError("The disk is full. Nothing was written.")
        return commit(ws, *given)

    monkeypatch.setattr(storing, "_BATCH", 4)
    with monkeypatch.context() as failing:
        failing.setattr(importing, "commit", fill_disk)
        with pytest.raises(StoreError, match=r"full\. 4 of 12 records were stored"):
            load(*versions_of(6))
    assert counts(load(*versions_of(6))) == (8, 0, 4, 0)
    assert current(memory) == [f"new {n}" for n in range(6)]
    assert len(memory.entries(include_all=True)) == 12


def test_a_spreadsheet_is_refused_with_the_way_in(memory, save):
    with pytest.raises(BadInput, match=r"notes\.csv is not JSON, Markdown.*JSON Lines"):
        sources.import_path(memory.ws, save("notes.csv", "text,kind\nUse uv,decision\n"))


def test_shared_files_are_not_imported_as_plain_markdown(memory, project):
    for text in ("Use Redis", "Use SQS"):
        memory.write(Draft(text, key="queue", share=True))
    with pytest.raises(BadInput, match="needs no import"):
        sources.import_path(memory.ws, project / ".backstory")
    assert current(memory) == ["Use SQS"]


def test_a_dry_run_counts_and_makes_no_store(memory, load, home):
    assert counts(load({"text": "A"}, {"text": "A"}, dry_run=True)) == (1, 0, 0, 1)
    assert not home.exists()


def test_secrets_reach_neither_the_store_nor_the_report(memory, load):
    token = "ghp_" + "a1B2c3D4e5" * 4
    rows = [{"text": f"use {token}", "tags": [token], "ref": token}, {"text": "x", "kind": token}]
    report = load(*rows)
    assert "Redacted" in report.warnings[-1]
    assert token not in json.dumps(report.as_json())
    assert counts(load(*rows)) == (0, 0, 1, 1)
    memory.close()
    assert not any(token.encode() in p.read_bytes() for p in Path(memory.project.folder).iterdir())


def test_a_secret_that_only_its_key_gives_away_is_redacted(memory, load):
    load({"key": "db_password", "text": "Tr0ub4dor-x9"})
    assert "Tr0ub4dor" not in current(memory)[0]


def test_with_review_required_an_unattended_import_only_proposes(project, save, load, open_memory):
    save(project / ".backstory/config.toml", 'review = "required"\n')
    agent = open_memory(project, Actor(unattended=True))
    load({"text": "A"}, into=agent)
    load({"text": "A"}, into=agent)
    assert statuses(agent) == {"A": "proposed"}


@pytest.mark.parametrize(
    "spell",
    [
        lambda rows: json.dumps(rows, indent=2).encode(),
        lambda rows: json.dumps(rows).encode(),
        lambda rows: f"```json\n// rows\n{json.dumps(rows, indent=2)}\n```".encode(),
        lambda rows: "\n".join(json.dumps(row, indent=1) for row in rows).encode(),
        lambda rows: "\r\n".join(map(json.dumps, rows)).encode("utf-16"),
        lambda rows: ",\n\n".join(json.dumps(r, ensure_ascii=False) for r in rows).encode(
            "utf-8-sig"
        ),
    ],
)
def test_other_ways_of_saving_the_rows_read_the_same(memory, load, tmp_path, spell):
    rows = [{"text": "café\u2028two", "ref": "a"}, {"text": "B", "tags": ["x"]}]
    load(*rows)
    (tmp_path / "rows.jsonl").write_bytes(spell(rows))
    assert counts(sources.import_path(memory.ws, tmp_path / "rows.jsonl")) == (0, 0, 2, 0)


def test_the_projects_own_store_is_not_a_source(memory):
    memory.ws.create_store()
    with pytest.raises(BadInput, match="own store"):
        sources.import_path(memory.ws, memory.project.database)


@st.composite
def files(draw):
    """Rows with the same refs and links every time, and texts that may change."""
    shape = [{"ref": 0}, {"ref": 1, "supersedes": [3, 0]}, {"ref": 2, "key": "k"}, {"ref": 3}]
    shape += [{"ref": 4, "key": "k"}, {"ref": 5, "supersedes": [0]}, {"key": "j"}, {"key": "j"}]
    return [row | {"text": f"{n}{draw(st.sampled_from('ab'))}"} for n, row in enumerate(shape)]


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(history=st.lists(files(), min_size=2, max_size=4))
def test_whatever_came_before_the_last_import_decides_what_is_current(
    load, open_memory, tmp_path, history
):
    (folder := tmp_path / ids.new_id()).mkdir()
    with open_memory(folder) as memory:
        for rows in history:
            load(*rows, into=memory)
        assert current(memory) == [history[-1][n]["text"] for n in (1, 4, 5, 7)]
        assert disputed(memory) == []
        assert counts(load(*history[-1], into=memory)) == (0, 0, 8, 0)
