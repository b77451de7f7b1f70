"""The everyday commands, as subprocesses."""

import os
import subprocess

import pytest

from tests.scratch import LAUNCH

RECORD = {"id", "kind", "key", "ref", "text", "tags", "status", "flags"}
RECORD |= {"valid_from", "valid_to", "recorded_at"}


def texts(shown):
    return [record["text"] for record in shown["results"]]


def test_a_note_goes_through_its_whole_life(backstory):
    old = backstory.json("note", "Use npm", "--key", "pm", "--kind", "DECISION", "--tags", "a, b")
    new = backstory.json("note", "-", "--key", "pm", "--pin", stdin="\ufeffUse pnpm\r\n")
    assert (old["action"], new["action"], new["warnings"]) == ("created", "superseded", [])

    shown = backstory.json("show", new["id"][:6].upper())
    assert shown.keys() >= RECORD
    assert (shown["text"], shown["tags"], shown["flags"]) == ("Use pnpm", ["a", "b"], ["pinned"])
    history = backstory.json("history", old["id"])["results"]
    assert [record["status"] for record in history] == ["superseded", "current"]
    assert history[0]["valid_to"] == history[1]["valid_from"]

    assert backstory("forget", new["id"]) == f"Forgot decision {new['id'][:8]}.\n"
    assert texts(backstory.json("list")) == []
    assert texts(backstory.json("list", "--all", "--limit", 0)) == ["Use pnpm", "Use npm"]
    backstory("restore", new["id"])
    assert backstory("ask", "pnpm").startswith("HIT")
    assert backstory.json("context").keys() >= {"text", "tokens", "raw_tokens", "omitted", "cursor"}


def test_miss_is_a_success_and_creates_nothing(backstory, home):
    answer = backstory.json("search", "anything")
    assert (answer["verdict"], answer["mode"], answer["results"]) == ("MISS", "keyword", [])
    assert not home.exists()


def test_text_that_starts_with_a_dash_is_text(backstory):
    backstory("note", "--force is banned on main")
    assert texts(backstory.json("search", "--force", "-k3")) == ["--force is banned on main"]
    assert "--pinn" in backstory.error("note", "x", "--pinn")


def test_project_and_home_may_come_before_or_after_the_command(backstory, project, tmp_path, home):
    place = ["--project", project, "--home", tmp_path / "other"]
    backstory(*place, "note", "placed", cwd=tmp_path)
    assert texts(backstory.json("list", *place, cwd=tmp_path)) == ["placed"]
    assert not home.exists()


@pytest.mark.parametrize(
    ("zone", "first_day"),
    [("UTC", "2031-03-09"), ("Pacific/Auckland", "2031-03-10"), ("America/Denver", "2031-03-09")],
)
@pytest.mark.skipif(os.name == "nt", reason="TZ does not set the zone on Windows")
def test_bare_date_in_a_question_is_the_end_of_that_day_in_the_users_zone(
    backstory, zone, first_day
):
    backstory("fact", "api", "port", "7010", "--at", "2031-03-09T23:30Z")
    for day in ("2031-03-08", "2031-03-09", "2031-03-10"):
        found = backstory.json("search", "port", "--as-of", day, env={"TZ": zone})["results"]
        assert [record["valid_from"] for record in found] == ["2031-03-09T23:30:00Z"] * (
            day >= first_day
        )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["note", ""], "empty"),
        (["note", "x", "--kind", "idea"], 'no kind "idea"'),
        (["note", "x", "--importance", "high"], "--importance"),
        (["fact", "a", "b", "c", "--at", "03/04/2031"], "either way round"),
        (["show", "7f3"], 'No memory starts with "7f3"'),
        (["search", "x", "-k", "0"], "1"),
        (["list", "--limit", "-1"], "--limit"),
        (["frobnicate"], "No such command"),
    ],
)
def test_bad_input_gets_one_line(in_process, arguments, cause):
    assert cause in in_process.error(*arguments)


def test_endless_standard_input_is_refused_by_its_limit(backstory):
    assert "100 KB" in backstory.error("note", "-", stdin="x" * 5_000_000)


def test_stored_text_cannot_drive_the_terminal(backstory):
    id = backstory.json("note", "red \x1b[31m\x07 alert")["id"]
    assert not {"\x1b", "\x07"} & set(backstory("list") + backstory("show", id))


def test_pasted_colour_codes_leave_nothing_behind_in_what_is_shown(backstory):
    backstory("note", "The \x1b[1;31mlinker\x1b[0m needs more swap.")
    assert "The linker needs more swap." in backstory("context")


def test_without_a_terminal_a_write_is_a_proposal_when_review_is_required(backstory):
    required = {"BACKSTORY_REVIEW": "required"}
    id = backstory.json("note", "Ship on Tuesday", env=required)["id"]
    assert "Ship on Tuesday" in backstory("review")
    backstory("accept", id, "--reason", "agreed", env=required)
    assert backstory.json("show", id)["events"][0]["reason"] == "agreed"


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
def test_at_a_terminal_a_write_needs_no_review(backstory, project):
    ours, theirs = os.openpty()
    environment = {**os.environ, "BACKSTORY_REVIEW": "required"}
    subprocess.run(
        [*LAUNCH, "note", "typed"], cwd=project, stdin=theirs, env=environment, check=True
    )
    os.close(ours)
    os.close(theirs)
    assert texts(backstory.json("list")) == ["typed"]
