"""Hooks only note and read, and what they note is safe to keep."""

import json
import sqlite3
from contextlib import closing, contextmanager

import pytest

from core.api import Memory
from core.model.drafts import Draft
from core.project.files import locked
from core.share import enabling
from core.store import journal
from core.upkeep.purge import purging
from tests.core.learn import talk
from tests.core.upkeep.steps import files_holding
from tests.core.worker.steps import (
    REPLY,
    RULE,
    SESSION,
    episodes,
    failed,
    folder_of,
    held,
    hook,
    waiting,
)

READS = (
    ("session-start", {"source": "startup"}),
    ("prompt", {"prompt": "How are invoices rounded?"}),
    ("file-touch", {"tool_name": "Read", "tool_input": {"file_path": "cart.py"}}),
    ("before-command", {"tool_name": "Bash", "tool_input": {"command": "npm install"}}),
    ("subagent-start", {"agent_id": "a1"}),
)


@contextmanager
def writing(project):
    """As a long import holds the store."""
    path = folder_of(project) / "memory.db"
    with locked(f"{path}.lock", 0), closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.execute("BEGIN IMMEDIATE")
        yield


def with_work_to_catch_up_on(project, user):
    (project / ".backstory/gotchas").mkdir(parents=True, exist_ok=True)
    (project / ".backstory/gotchas/dns.md").write_text("The DNS cache lasts a day.\n", "utf-8")
    slug = "".join(char if char.isalnum() else "-" for char in str(project))
    (notes := user / ".claude/projects" / slug / "memory").mkdir(parents=True)
    (notes / "MEMORY.md").write_text("- Refunds go back to the same card.\n", "utf-8")


@pytest.mark.parametrize("busy", [writing, held])
@pytest.mark.parametrize("is_behind", [False, True])
def test_no_hook_gives_up_on_a_busy_store(shop, tmp_path, busy, is_behind):
    if is_behind:
        with Memory(str(shop)) as memory:
            enabling.enable(memory.project)
        with_work_to_catch_up_on(shop, tmp_path / "user")
    with busy(shop):
        answers = [hook(shop, e, f"r{n}", seconds=0.5, **f) for n, (e, f) in enumerate(READS)]
        for event, fields in SESSION:
            hook(shop, event, seconds=0.1, **fields)
    assert ["rounded half up" in answers[n] for n in (0, 2, 4)] == [True] * 3
    assert '"deny"' in answers[3]
    assert [episodes(shop).count(text) for text in (RULE, REPLY)] == [1, 1]
    assert (waiting(shop), failed(shop)) == ([], [])


@pytest.mark.parametrize(("event", "fields"), READS, ids=[event for event, _ in READS])
def test_a_hook_that_reads_leaves_the_stores_bytes_alone(shop, event, fields):
    def stored():
        return [path.read_bytes() for path in sorted(folder_of(shop).glob("memory.db*"))]

    # The first look at a newly anchored file has the worker's check of it done.
    hook(shop, "file-touch", "earlier", tool_input={"file_path": "cart.py"})
    episodes(shop)
    before = stored()
    assert hook(shop, event, **fields)
    assert stored() == before


def say_everywhere(project, text, session="s1"):
    command = {"tool_input": {"command": f"python cart.py --note '{text}'"}}
    for event, fields in (
        ("prompt", {"prompt": f"Please look at this: {text}"}),
        ("after-command", {**command, "error": f"Exit code 1\nValueError: {text}"}),
        ("file-touch", {"tool_name": "Edit", "tool_input": {"file_path": f"{text} x.py"}}),
        ("before-command", {"tool_name": "Bash", "tool_input": {"command": f"npm install {text}"}}),
        ("stop", {"last_assistant_message": f"I have looked at {text}"}),
        ("post-compact", {"compact_summary": f"We looked at {text}"}),
    ):
        hook(project, event, session, seconds=0.1, **fields)
    assert len(waiting(project)) >= 5


def test_no_secret_reaches_the_journal(shop, home):
    secret = "ghp_" + "a1B2c3D4e5F6" * 3
    with held(shop):
        say_everywhere(shop, secret)
    assert files_holding(home, secret) == []


@pytest.mark.parametrize("repeated_in", ["s1", "s2"])
def test_private_words_stay_out_while_the_note_of_them_waits(shop, home, repeated_in):
    with held(shop):
        hook(shop, "prompt", seconds=0.1, prompt="Log in. <private>quillon77</private>")
        say_everywhere(shop, "quillon77", repeated_in)
    assert files_holding(home, "quillon77") == []


def test_two_sessions_first_private_words_both_hold_when_they_met_a_busy_store(shop, home):
    with held(shop):
        for session, word in ("s1", "quillon77"), ("s2", "marzipan88"):
            hook(shop, "prompt", session, seconds=0.1, prompt=f"Log in. <private>{word}</private>")
    episodes(shop)
    hook(shop, "stop", "s2", last_assistant_message="I logged in with marzipan88 and quillon77.")
    episodes(shop)
    assert files_holding(home, "marzipan88") + files_holding(home, "quillon77") == []


def test_a_purge_reaches_the_journal_and_its_events_are_still_applied(shop, home):
    text = "The launch is called zanzibar for now"
    with Memory(str(shop)) as memory:
        id = memory.write(Draft(text)).entry.id
        with held(shop):
            say_everywhere(shop, text)
        assert files_holding(folder_of(shop) / journal.FOLDER, "zanzibar")
        purging.purge(memory.ws, id)
    assert files_holding(home, "zanzibar") == []
    with held(shop):
        say_everywhere(shop, text, "s2")
    assert files_holding(home, "zanzibar") == []
    assert any(each.startswith("I have looked at") for each in episodes(shop))
    assert failed(shop) == []


def test_an_event_is_kept_by_a_worker_whose_own_session_keeps_nothing(shop, monkeypatch):
    hook(shop, "prompt", prompt="Please fix the cart.")
    hook(shop, "stop", last_assistant_message=REPLY)
    monkeypatch.setenv("BACKSTORY_CAPTURE", "false")
    assert episodes(shop) == ["Please fix the cart.", REPLY]


def test_jobs_of_the_second_release_are_all_done_though_their_short_names_agree(shop):
    (backlog := folder_of(shop) / journal.FOLDER).mkdir(exist_ok=True)
    job = {"transcript": None, "root": str(shop), "host": "claude", "session": "s1", "branch": None}
    for at, (event, text) in enumerate((("prompt", RULE), ("stop", REPLY))):
        fields = {**job, "event": event, "text": text, "at": 1_700_000_000_000_000 + at}
        (backlog / f"{at:020}-0a1b.7c3f19d2").write_text(json.dumps(fields), "utf-8")
    assert episodes(shop) == [RULE, REPLY]


def test_a_turn_is_read_only_as_far_as_it_had_got_when_it_ended(project, tmp_path):
    with Memory(project) as memory:
        memory.ws.create_store()
    first = "Rework the invoices, which should be quicker to print."
    path = talk.append(tmp_path / "talk.jsonl", talk.user(first), talk.agent(REPLY))
    with held(project):
        hook(project, "stop", transcript_path=path, last_assistant_message=REPLY)
        talk.append(tmp_path / "talk.jsonl", talk.user(RULE))
    said = json.loads(hook(project, "prompt", prompt=RULE))
    assert "Backstory noted" in said["systemMessage"]
    assert episodes(project) == sorted([first, REPLY, RULE])


@pytest.mark.parametrize(
    ("error", "then", "is_invited"),
    [
        ("ModuleNotFoundError: No module named 'yaml'", "pytest -q", True),
        ("ModuleNotFoundError: No module named 'yaml'", "make docs", False),
        ("AssertionError: assert 3 == 4", "pytest -q", False),
    ],
)
def test_a_success_waits_for_the_worker_only_if_it_may_end_a_trap(shop, error, then, is_invited):
    hook(shop, "after-command", tool_input={"command": "pytest -q"}, error=f"Exit code 1\n{error}")
    hook(shop, "file-touch", tool_name="Edit", tool_input={"file_path": "cart.py"})
    said = hook(shop, "after-command", tool_input={"command": then}, tool_response={})
    assert ("save the error and its cure" in said) == is_invited
    assert any(entry.sort == journal.FAILED for entry in waiting(shop)) != is_invited
