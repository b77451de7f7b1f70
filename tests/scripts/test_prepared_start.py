"""A session's start that the worker has answered ahead is never behind."""

import json
import os
import subprocess
import sys
import time
import uuid
from datetime import UTC, datetime
from pathlib import Path

import pytest

from core.project.files import locked
from core.project.location import locate
from core.store import logs
from scripts.hooks import prepared
from tests.core.worker.steps import hook
from tests.scratch import LAUNCH, commit, git, settle

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has no worker of its own")

DECISION = "Invoices are rounded half up, per line."
CART = "def total(items):\n    return sum(items)\n"


def start(backstory, session=None, env=None, *arguments):
    """What the model is given, and whether that was prepared."""
    session = session or str(uuid.uuid4())
    payload = {"session_id": session, "transcript_path": f"/no/{session}.jsonl"}
    payload |= {"cwd": str(backstory.folder), "source": "startup"}
    env = {"CLAUDE_CODE_SESSION_ID": session, **(env or {})}
    said = backstory("hook", "session-start", *arguments, stdin=json.dumps(payload), env=env)
    waiting = Path(locate(backstory.folder).folder).glob("backlog/*.started")
    is_prepared = any(
        session in (text := entry.read_text("utf-8")) and '"ms"' in text for entry in waiting
    )
    return json.loads(said or "{}").get("hookSpecificOutput", {}).get(
        "additionalContext", ""
    ), is_prepared


@pytest.fixture
def ready(backstory, project):
    """A project with open work, an anchor and a shared file, whose next start is prepared."""
    commit(project, "Add the cart", {"cart.py": CART, "tax.py": "RATE = 20\n"})
    backstory("note", DECISION, "--kind", "decision", "--key", "rounding")
    backstory("note", "Totals are in cents.", "--anchor", "cart.py::total")
    backstory("note", "Refunds go through the outbox.", "--share")
    commit(project, "Share", {})
    (project / "tax.py").write_text("RATE = 21\n", "utf-8")
    edit = {"type": "tool_use", "id": "t", "name": "Edit", "input": {"file_path": "tax.py"}}
    lines = [
        {"type": "user", "message": {"role": "user", "content": "Raise the tax rate to 21."}},
        {"type": "assistant", "message": {"content": [edit]}},
        {"type": "user", "message": {"content": [{"type": "tool_result", "tool_use_id": "t"}]}},
    ]
    (transcript := project.parent / "earlier.jsonl").write_text(
        "".join(json.dumps(line) + "\n" for line in lines), "utf-8"
    )
    backstory.hook(
        "stop", "earlier", transcript_path=str(transcript), last_assistant_message="Set."
    )
    text, is_prepared = start(backstory)
    assert DECISION in text and "tax.py" in text and not is_prepared
    return text


def test_it_says_and_leaves_what_the_long_way_does(backstory, project, ready):
    assert start(backstory, "session-one") == start(backstory) == (ready, True)
    assert DECISION not in backstory.hook(
        "prompt", "session-one", prompt="How are invoices rounded?"
    )
    assert DECISION in backstory("log", "session-one")
    runs = logs.read(locate(project).folder, logs.ACTIVITY)
    assert [run["ok"] for run in runs if run.get("prepared")] == [True, True]


def save(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def shared_file(project):
    return next(project.glob(".backstory/notes/*.md"))


CHANGES = {
    "a note": lambda run, _: run("note", "Invoices are rounded down.", "--key", "rounding"),
    "a personal note": lambda run, _: run("note", "Answer in English.", "--personal", "--pin"),
    "a waiting event": lambda run, _: run.hook("prompt", prompt="From now on, never use floats."),
    "a setting": lambda run, _: run("config", "set", "budget", "60"),
    "a committed setting": lambda _, at: save(at / ".backstory/config.toml", "budget = 60\n"),
    "a commit": lambda _, at: git(at, "commit", "-qam", "Raise the rate"),
    "an edit undone": lambda _, at: save(at / "tax.py", "RATE = 20\n"),
    "a branch": lambda _, at: git(at, "switch", "-qc", "refunds"),
    "anchored code": lambda _, at: save(at / "cart.py", CART.replace("sum", "max")),
    "a shared file edited": lambda _, at: save(
        shared_file(at), shared_file(at).read_text("utf-8").replace("outbox", "ledger")
    ),
    "a shared file removed": lambda _, at: shared_file(at).unlink(),
}


@pytest.mark.parametrize("change", CHANGES)
def test_it_is_not_used_once_anything_that_it_rests_on_has_changed(
    backstory, project, ready, change
):
    assert start(backstory) == (ready, True)
    CHANGES[change](backstory, project)
    text, is_prepared = start(backstory)
    assert text != ready and not is_prepared


def test_it_is_not_used_under_other_variables(backstory, ready):
    assert start(backstory, env={"UNRELATED": "1"}) == (ready, True)
    assert start(backstory, env={"BACKSTORY_OFF": "1"}) == ("", False)
    text, is_prepared = start(backstory, env={"BACKSTORY_BUDGET": "60"})
    assert len(text) < len(ready) and not is_prepared


@pytest.mark.parametrize("event", ["stop", "session-end"])
def test_the_end_of_a_turn_or_a_session_prepares_the_next_start(backstory, ready, event):
    backstory("note", "Credit notes have their own numbers.", "--kind", "decision")
    backstory.hook(event, id := "the-last-session", env={"CLAUDE_CODE_SESSION_ID": id})
    text, is_prepared = start(backstory)
    assert "Credit notes" in text and is_prepared


def test_a_commit_leaves_it_in_use_where_no_work_was_open(backstory, project):
    commit(project, "Add the cart", {"cart.py": CART})
    backstory("note", DECISION, "--kind", "decision")
    text, _ = start(backstory)
    commit(project, "Add the rate", {"tax.py": "RATE = 20\n"})
    assert start(backstory) == (text, True)


def test_a_branch_that_is_renamed_keeps_its_open_work(backstory, project, ready):
    git(project, "branch", "-m", "trunk")
    text, is_prepared = start(backstory)
    assert "tax.py" in text and not is_prepared


def test_claude_codes_state_spoils_none_and_lost_tools_are_still_told(backstory, project):
    backstory("init", "--agent", "claude")
    backstory("note", DECISION, "--kind", "decision")
    state = Path(os.environ["HOME"], ".claude.json")
    text, _ = start(backstory)
    wired = json.dumps(json.loads(state.read_text("utf-8")) | {"numStartups": 2})
    state.write_text(wired, "utf-8")
    assert start(backstory) == (text, True)
    state.write_text("{}", "utf-8")
    backstory("note", "Credit notes have their own numbers.")
    for _ in range(2):
        assert "tools are not set up" in start(backstory)[0]
    state.write_text(wired, "utf-8")
    assert "tools are not set up" not in start(backstory)[0]


def test_the_sessions_hooks_read_its_start_from_the_journal(backstory, project, ready):
    assert start(backstory, "session-one") == (ready, True)
    waiting = set(Path(locate(project).folder).glob("backlog/*.started"))
    asking = {"prompt": "How are invoices rounded?"}
    assert DECISION not in backstory.hook("prompt", "session-one", **asking)
    assert all(entry.exists() for entry in waiting)


def test_a_session_that_starts_again_under_its_id_holds_only_the_digest(backstory, project):
    for text in ("Totals are in cents.", "Vans leave at six.", "Refunds need a reason."):
        backstory("note", f"{text} Nobody is to change that without asking.", "--importance", "5")
    backstory("note", DECISION, "--importance", "1")
    backstory("config", "set", "budget", "60")
    asking = {"prompt": "How are invoices rounded, per line?"}
    for _ in range(2):
        assert DECISION not in start(backstory, "session-one")[0]
        assert DECISION in backstory.hook("prompt", "session-one", **asking)
        backstory.hook("stop", "session-one", env={"CLAUDE_CODE_SESSION_ID": "session-one"})
    assert start(backstory, "session-one")[1]
    backstory("list")  # which has that start applied
    assert DECISION in backstory.hook("prompt", "session-one", **asking)


def test_preparing_uses_up_nothing_that_is_told_only_once(backstory, project, ready):
    failure = {"at": 2**60, "event": "stop", "error": "The disk was full."}
    logs.append(locate(project).folder, logs.FAILURES, failure)
    backstory.hook("session-end", "the-last-session")
    assert "The disk was full." in start(backstory)[0]


def test_of_two_wirings_only_one_answers(backstory, ready):
    assert start(backstory, "session-one") == (ready, True)
    assert start(backstory, "session-one", None, "--via", "plugin")[0] == ""


def test_a_purge_reaches_it(backstory, home, ready):
    assert start(backstory) == (ready, True)
    backstory("forget", "rounding", "--purge", "--yes")
    assert not [x for x in home.rglob("*") if x.is_file() and b"half up" in x.read_bytes()]


def test_it_opens_no_store_and_loads_next_to_nothing(backstory, project, ready):
    session = str(uuid.uuid4())
    payload = {"session_id": session, "transcript_path": f"/no/{session}.jsonl"}
    done = subprocess.run(
        [sys.executable, "-X", "importtime", *LAUNCH[1:], "hook", "session-start"],
        input=json.dumps(payload | {"cwd": str(project), "source": "startup"}),
        env=os.environ | {"CLAUDE_CODE_SESSION_ID": session},
        cwd=project,
        capture_output=True,
        text=True,
    )
    settle()
    assert DECISION in done.stdout
    assert not {"core", "json", "_sqlite3"} & {x.split()[-1] for x in done.stderr.splitlines()}


@pytest.mark.parametrize("scope", [[], ["--personal"]])
def test_it_ends_when_a_memory_that_was_dated_ahead_begins(backstory, project, ready, scope):
    begins = int(time.time()) + 3_600
    at = datetime.fromtimestamp(begins, UTC).isoformat()
    backstory("note", "Prices include tax.", "--at", at, *scope)
    assert any(start(backstory)[1] for _ in range(4))
    (file,) = Path(locate(project).folder).glob("prepared-*")
    assert prepared.unpacked(file.read_bytes())["until"] == begins


def test_starts_that_come_while_it_is_being_prepared_do_not_spoil_it(backstory, project, ready):
    store = Path(locate(project).database)
    before = store.stat().st_mtime_ns
    for _ in range(2):
        assert DECISION in hook(project, "session-start", str(uuid.uuid4()), source="startup")
    assert store.stat().st_mtime_ns == before and start(backstory) == (ready, True)


def test_starts_in_quick_succession_leave_no_worker_waiting_to_spoil_it(backstory, project):
    backstory("note", DECISION)
    folder = locate(project).folder
    payload = json.dumps({"session_id": "session-one", "cwd": str(project), "source": "startup"})
    with locked(f"{folder}/worker.lock", 0):
        said = subprocess.check_output([*LAUNCH, "hook", "session-start"], input=payload, text=True)
        with locked(f"{folder}/next-worker.lock", 0):
            assert DECISION in said
