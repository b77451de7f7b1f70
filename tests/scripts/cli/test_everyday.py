"""The commands of daily use: status, edit, several ids, explanations, help and completion."""

import json
import os
import shlex
import shutil
import subprocess
import sys

import pytest

from core.model.drafts import Draft
from core.model.records import Action, Kind
from tests.scratch import LAUNCH

RULE = "From now on, always store prices as integer cents."


@pytest.fixture
def memory(open_memory, project):
    opened = open_memory(project)
    opened.write(Draft("Invoices round half to even", Kind.DECISION, "rounding"))
    opened.write(Draft("Deploy on Tuesdays", key="day"))
    return opened


def test_status_follows_a_project_from_unwired_to_working_to_failing(backstory, home):
    assert "not wired" in backstory("status") and not home.exists()
    backstory("init")
    assert backstory.json("status")["verdict"] == "waiting"
    backstory("note", "Deploy on Tuesdays")
    backstory.hook("session-start", source="startup")
    backstory.hook("prompt", prompt=RULE)
    screen = backstory("status")
    for part in (
        "working",
        "Claude Code (local)",
        "1 memory",
        RULE[:30],
        "1 proposed",
        "1 session",
    ):
        assert part in screen
    assert len(screen.splitlines()) <= 24
    backstory("hook", "prompt", stdin="{broken")
    assert backstory.json("status")["verdict"] == "failing"


def test_status_line_counts_for_the_session_and_project_that_the_host_names(
    memory, backstory, home
):
    backstory.hook("session-start", source="startup")
    backstory.hook("prompt", prompt=RULE)
    sent = {"session_id": "s1", "workspace": {"current_dir": str(backstory.folder)}}
    line = backstory("status", "--line", stdin=json.dumps(sent), cwd=home)
    assert line == "Backstory: 2 memories, 2 given, 1 noted, 1 to review\n"
    for odd in ("", "[]", "{", '{"session_id": 3, "workspace": 4}'):
        assert backstory("status", "--line", stdin=odd) == "Backstory: 2 memories, 1 to review\n"


def test_status_line_waits_for_neither_input_nor_a_writer_and_tells_of_damage(memory, backstory):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "cwd": backstory.folder}
    with memory.ws.write(), subprocess.Popen([*LAUNCH, "status", "--line"], **pipes) as child:
        assert child.wait(30) == 0 and b"2 memories" in child.stdout.read()
    memory.close()
    with open(memory.project.database, "wb") as file:
        file.write(b"not a database" * 100)
    assert "doctor" in backstory("status", "--line")


def editor(tmp_path, code):
    script = tmp_path / "editor.py"
    script.write_text(f"import sys, pathlib\nfile = pathlib.Path(sys.argv[1])\n{code}", "utf-8")
    return {"VISUAL": "", "EDITOR": f'"{sys.executable}" "{script}"'}


def test_edit_takes_text_or_what_the_editor_saved(memory, backstory, tmp_path):
    assert backstory.json("edit", "day", "--text", "Deploy on Mondays")["action"] == "superseded"
    assert backstory.json("edit", "day", env=editor(tmp_path, ""))["action"] == "unchanged"
    notepad = "file.write_text(file.read_text() + 'Früh.\\n', 'utf-16', newline='\\r\\n')"
    backstory("edit", "day", env=editor(tmp_path, notepad))
    assert "empty" in backstory.error("edit", "day", env=editor(tmp_path, "file.write_text('')"))
    assert "failed" in backstory.error("edit", "day", env=editor(tmp_path, "sys.exit(1)"))
    assert "--text" in backstory.error("edit", "day", env={"VISUAL": "", "EDITOR": ""})
    assert backstory.json("show", "day")["text"] == "Deploy on Mondays\nFrüh."


def test_text_of_an_edit_that_lost_a_race_is_printed(memory, backstory, tmp_path):
    rival = [*LAUNCH, "note", "Deploy daily", "--key", "day"]
    code = f"import subprocess\nsubprocess.run({rival!r})\nfile.write_text('My long text')"
    done = backstory.run("edit", "day", env=editor(tmp_path, code))
    assert done.returncode == 1 and "replaced by" in done.stderr and "My long text" in done.stdout


def test_several_ids_are_all_found_before_any_is_changed(memory, in_process):
    assert "nosuch" in in_process.error("forget", "day", "nosuch")
    assert len(memory.entries()) == 2
    results = in_process.json("pin", "day", "rounding")["results"]
    assert [each["action"] for each in results] == ["pin", "pin"]
    assert in_process.json("unpin", "day").keys() == results[0].keys()
    in_process("forget", "day")
    partly = in_process.run("pin", "day", "rounding")
    assert partly.returncode == 1 and "forgotten" in partly.stderr and "Nothing to" in partly.stdout
    assert len(in_process.json("forget", "--purge", "--yes", "day", "rounding")["results"]) == 2
    assert all(entry.purged for entry in memory.entries(include_all=True))


def test_explain_says_why_each_item_is_in_and_why_one_is_out(memory, in_process):
    old = memory.show("day").entry
    new = memory.write(Draft("Deploy on Mondays", key="day", pin=True)).entry
    memory.write(Draft("Postage " * 300, key="long", importance=1))
    memory.act(memory.write(Draft("Fax the depot", key="fax")).entry.id, Action.FORGET)
    explained = in_process.json("context", "--explain")
    assert explained["text"] == in_process.json("context")["text"]
    whys = {item["id"]: item["why"] for item in explained["items"]}
    assert list(whys) == explained["ids"] and whys[new.id] == "pinned"
    assert f"superseded by {new.short_id}" in in_process("context", "--explain", old.short_id)
    assert "forgotten" in in_process.json("context", "--explain", "fax")["asked"]["why"]
    assert "no room" in in_process("context", "--budget", "60", "--explain", "long")
    assert "matches the query" in in_process("context", "--explain", "invoices")
    assert "No memory" in in_process.error("context", "--explain", "zzzzzzzz")


@pytest.mark.parametrize(
    ("typed", "meant"), [("serch", "search"), ("stauts", "status"), ("remember", "note")]
)
def test_mistyped_command_gets_a_suggestion(in_process, typed, meant):
    assert f'Did you mean "{meant}"?' in in_process.error(typed, "anything")


def test_help_opens_with_the_daily_commands_and_lists_each_once(in_process):
    daily, rest = in_process("--help").partition("Every day:\n")[2].split("\n\n", 1)
    names = [line.split()[0] for line in daily.splitlines()]
    assert {"note", "search", "status", "review"} <= set(names) and len(names) <= 8
    assert "Set up:" in rest and "\n  note " not in rest


@pytest.mark.skipif(os.name == "nt" or sys.platform == "darwin", reason="needs Bash 4.4")
def test_bash_completes_commands_options_kinds_and_plain_keys(memory, project, tmp_path):
    memory.write(Draft("Never offered", key="r$(reboot)"))
    program = tmp_path / "backstory"
    program.write_text(f'#!/bin/sh\nexec {shlex.join(LAUNCH)} "$@"\n', encoding="utf-8")
    program.chmod(0o755)
    script = """eval "$(_BACKSTORY_COMPLETE=bash_source backstory)"
    for line in sta "note --k" "note x --kind dec" "edit rou" "pin day r"; do
        COMP_WORDS=(backstory $line); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); COMPREPLY=()
        _backstory_completion backstory; echo "${COMPREPLY[*]}"
    done"""
    environ = {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}"}
    command = [shutil.which("bash"), "-c", script]
    *lines, ids = subprocess.check_output(command, cwd=project, env=environ, text=True).splitlines()
    assert lines == ["status stats", "--kind --key", "decision", "rounding"]
    assert "rounding" in ids.split() and "$" not in ids
