"""Guards, through the real hook process."""

import json
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from core.guards import refusals
from core.model.drafts import Draft
from core.model.guards import Guard
from core.store import failures, journal
from tests.scratch import LAUNCH

RULE = "We use pnpm, since the workspace needs it."
DENIALS = {
    "claude": lambda a: (
        (a := a["hookSpecificOutput"])["permissionDecision"] + a["permissionDecisionReason"]
    ),
    "copilot": lambda a: a["permissionDecision"] + a["permissionDecisionReason"],
    "cursor": lambda a: a["permission"] + a["agent_message"],
    "gemini": lambda a: a["decision"] + a["reason"],
}
DENIALS |= dict.fromkeys(("codex", "opencode"), DENIALS["claude"])


def guarded(memory, *, enforced=False):
    return memory.write(Draft(RULE, guards=(Guard("npm install*", enforced),))).entry.id


def payload(backstory, command, **fields):
    call = {"tool_name": "Bash", "tool_input": {"command": command}}
    return json.dumps({"session_id": "s1", "cwd": str(backstory.folder), **call, **fields})


def before(backstory, command="npm install", host="claude", via="local", **fields):
    stdin = payload(backstory, command, **fields)
    return backstory("hook", "before-command", "--host", host, "--via", via, stdin=stdin)


@pytest.mark.parametrize("host", DENIALS)
def test_each_host_is_told_to_refuse_once_and_is_never_told_to_allow(backstory, memory, host):
    guarded(memory)
    denial = DENIALS[host](json.loads(before(backstory, host=host)))
    assert denial.startswith("deny") and RULE in denial
    assert before(backstory, host=host) == ""


def test_a_guard_set_in_mid_session_works_at_once_and_ends_with_its_record(backstory):
    id = backstory.json("note", RULE)["id"]
    assert before(backstory) == ""
    assert "It stops `npm install*` (enforced)" in backstory(
        "guard", id, "npm install*", "--enforce"
    )
    assert all(RULE in before(backstory) for _ in range(2))
    id = backstory.json("edit", id, "--title", "Packages")["id"]
    assert "stopped 2 commands" in backstory("guard")
    backstory("forget", id)
    assert before(backstory) == ""


@pytest.mark.parametrize("ids", [(None, None), ("t1", "t2")])
def test_several_wirings_all_refuse_and_all_let_the_repeat_through(backstory, memory, ids):
    id = guarded(memory)
    assert all(before(backstory, via=via, tool_use_id=ids[0]) for via in ("plugin", "project"))
    assert not any(before(backstory, via=via, tool_use_id=ids[1]) for via in ("project", "plugin"))
    (refusal,) = refusals.times_refused(memory.ws)
    assert (refusal.id, refusal.session, refusal.host, refusal.repeated) == (
        id,
        "s1",
        "claude",
        True,
    )


def test_a_wiring_that_the_host_skipped_after_a_refusal_lets_the_repeat_through(backstory, memory):
    guarded(memory)
    assert before(backstory, via="plugin")
    assert not any(before(backstory, via=via) for via in ("plugin", "project"))


@pytest.mark.stays_cold
@pytest.mark.parametrize("enforced", [False, True])
def test_a_locked_store_changes_nothing_for_a_guard(backstory, memory, enforced):
    guarded(memory, enforced=enforced)
    with closing(sqlite3.connect(memory.project.database, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert before(backstory)
        assert bool(before(backstory)) == enforced
    assert not failures.recent(memory.project)


@pytest.mark.stays_cold
@pytest.mark.parametrize("enforced", [False, True])
def test_where_no_refusal_can_be_noted_only_an_enforced_guard_refuses(backstory, memory, enforced):
    guarded(memory, enforced=enforced)
    Path(memory.project.folder, journal.FOLDER).write_bytes(b"")
    assert bool(before(backstory)) == enforced


def test_another_tools_command_field_is_not_a_shell_command(backstory, memory):
    guarded(memory)
    assert before(backstory, tool_name="apply_patch") == ""


@pytest.mark.parametrize("host", ["claude", "cursor"])
@pytest.mark.parametrize("guards", [(), (Guard("yarn *"),)])
def test_with_no_guard_that_matches_no_store_is_opened(backstory, memory, guards, host):
    memory.write(Draft(RULE, guards=guards))
    memory.close()
    with open(memory.project.database, "r+b") as store:
        store.write(b"x" * 100)  # so that whoever opened it would log a failure
    timed = [LAUNCH[0], "-X", "importtime", *LAUNCH[1:], "hook", "before-command", "--host", host]
    stdin = payload(backstory, "npm install")
    done = subprocess.run(
        timed, input=stdin, cwd=backstory.folder, capture_output=True, encoding="utf-8"
    )
    assert done.stdout == "" and "sqlite3" not in done.stderr
    assert ("command_patterns" in done.stderr) <= bool(guards)
    assert failures.recent(memory.project) == []
