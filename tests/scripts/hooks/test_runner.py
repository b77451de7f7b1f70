"""Hooks fail open, and do not fail silently."""

import json
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from core.hosts.events import EVENTS
from core.model.drafts import Draft
from core.store import failures
from tests.scratch import LAUNCH

WORK = {"last_assistant_message": "Added the cart.", "prompt": "Never use floats for money here."}


@pytest.fixture
def store(memory):
    memory.write(Draft("Use tabs"))
    memory.close()
    return Path(memory.project.database)


def quietly(backstory, *arguments, stdin):
    done = backstory.run("hook", *arguments, stdin=stdin)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


@pytest.mark.parametrize("stdin", ["", "not json", "[1]", '{"cwd": 7, "prompt": {}}'])
def test_unusable_payload_exits_zero_and_says_nothing(backstory, stdin):
    quietly(backstory, "prompt", stdin=stdin)


@pytest.mark.parametrize(
    "arguments", [(), ("nonsense",), ("prompt", "--unknown"), ("stop", "--host")]
)
def test_bad_arguments_exit_zero_and_say_nothing(backstory, arguments):
    quietly(backstory, *arguments, stdin="{}")


def test_stop_on_a_damaged_store_never_blocks_and_session_start_says_so(backstory, store):
    store.write_bytes(b"x" * 100 + store.read_bytes()[100:])
    for _ in range(20):
        quietly(backstory, "stop", stdin=json.dumps({"session_id": "s1", **WORK}))
    notice = backstory.hook("session-start", source="startup")
    assert "21 hook runs have failed" in notice and "damaged" in notice
    assert len(notice.splitlines()) == 1


def test_failures_are_told_once_at_the_next_session_start(backstory, store, memory):
    sound = store.read_bytes()
    store.write_bytes(b"x" * 100 + sound[100:])
    for session in ("s1", "s2", "s3"):
        backstory.hook("stop", session, **WORK)
    store.write_bytes(sound)
    given = backstory.hook("session-start", "s4", source="startup")
    assert "Use tabs" in given and "3 hook runs have failed" in given
    assert "failed" not in backstory.hook("session-start", "s5", source="startup")
    assert [failure.event for failure in failures.recent(memory.project)] == ["stop"] * 3


@pytest.mark.parametrize("trigger", ["manual", "auto"])
def test_locked_store_does_not_block_a_compaction(backstory, store, tmp_path, trigger):
    transcript = tmp_path / "session.jsonl"
    line = {"type": "user", "uuid": "u1", "message": {"role": "user", "content": "Add a cart."}}
    transcript.write_text(json.dumps(line) + "\n", encoding="utf-8")
    payload = {"session_id": "s1", "trigger": trigger, "transcript_path": str(transcript)}
    with closing(sqlite3.connect(store, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        quietly(backstory, "pre-compact", stdin=json.dumps(payload))
        assert "Use tabs" in backstory.hook("session-start", source="compact")


@pytest.mark.stays_cold
def test_hook_that_is_never_given_its_payload_stops_itself(backstory, store, memory):
    command = [*LAUNCH, "hook", "session-end"]
    with subprocess.Popen(command, cwd=backstory.folder, stdin=subprocess.PIPE) as hook:
        assert hook.wait(timeout=EVENTS["session-end"].deadline + 60) == 0
    assert "deadline" in failures.recent(memory.project)[-1].error


def test_failure_log_holds_no_secret(memory, store):
    token = "ghp_" + "a1B2" * 9
    project = memory.project
    failures.log(project.home, project.folder, "stop", ValueError(f"bad line: {token}"))
    (failure,) = failures.recent(project)
    assert "bad line" in failure.error and token not in failure.error
