"""A session's start that the worker prepared, through the real command."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest

from core.project.files import locked
from core.store import logs
from core.upkeep.purge import places
from tests.core.learn import talk
from tests.core.upkeep.steps import files_holding
from tests.core.worker.steps import (
    RULE,
    failed,
    folder_of,
    hook,
    long_way,
    prepared_start,
    start,
    waiting,
    write,
)
from tests.scratch import LAUNCH, commit, git, settle
from tests.soak.processes import working_in

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has only the long way")


def add_file(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")


def test_a_prepared_answer_is_the_long_ways_whatever_has_changed(
    shop, backstory, tmp_path, monkeypatch
):
    lines = talk.user("Add refunds to the cart."), *talk.tool("Edit", file_path=f"{shop}/cart.py")
    transcript = talk.append(tmp_path / "t", *lines)
    hook(shop, "stop", transcript_path=transcript, last_assistant_message="Next I will test it.")
    changes = {
        "a note": lambda: write(shop, "Never deploy on Fridays."),
        "a personal note": lambda: write(shop, "Sign every commit.", personal=True),
        "a prompt in the journal": lambda: hook(shop, "stop", "s2", last_assistant_message="Hm."),
        "a rule": lambda: hook(shop, "prompt", "s2", prompt=RULE),
        "a commit": lambda: commit(shop, "Add refunds", {"cart.py": "TOTAL = 0\n"}),
        "an anchored file": (shop / "cart.py").unlink,
        "a branch": lambda: git(shop, "switch", "-q", "-c", "side"),
        "a shared file": lambda: add_file(shop / ".backstory/gotchas/a.md", "DNS lasts a day.\n"),
        "its edit": lambda: add_file(shop / ".backstory/gotchas/a.md", "DNS lasts a week\n"),
        "instructions": lambda: add_file(shop / "CLAUDE.md", "- Never deploy on Fridays.\n"),
        "a setting": lambda: backstory("config", "set", "budget", "100"),
        "a variable": lambda: monkeypatch.setenv("BACKSTORY_BUDGET", "2000"),
    }
    for name, change in changes.items():
        assert prepared_start(backstory) == long_way(shop), f"before {name}"
        prepared_start(backstory)
        change()
        assert not start(backstory)[1], name
    assert failed(shop) == []


def test_a_prepared_start_writes_only_to_the_journal_and_counts_once(shop, backstory):
    def starts_logged():
        write(shop)
        return sum(x.get("prepared", 0) for x in logs.read(str(folder_of(shop)), logs.ACTIVITY))

    prepared_start(backstory)
    before = (folder_of(shop) / "memory.db").read_bytes()
    noted = len(waiting(shop))
    assert start(backstory)[1] and len(waiting(shop)) == noted + 1
    assert (folder_of(shop) / "memory.db").read_bytes() == before
    assert starts_logged() == noted + 1


def test_a_purge_reaches_the_prepared_answer_and_the_starts_that_it_served(shop, backstory, home):
    text = "The launch is called zanzibar for now"
    id = backstory.json("note", text, "--pin")["id"]
    assert text in prepared_start(backstory)
    unknown = [p.name for top in (home, folder_of(shop)) for p in top.iterdir()]
    assert [name for name in unknown if not places.of_file(name)] == []
    backstory("forget", "--purge", "--yes", id)
    assert files_holding(home, "zanzibar") == []
    assert "zanzibar" not in start(backstory)[0]


def test_words_that_come_with_a_start_are_saved_nowhere(shop, backstory, home):
    start(backstory, initial_prompt="Log in with <private>quillon77</private>.")
    assert files_holding(home, "quillon77") == []


@pytest.mark.skipif(sys.platform != "linux", reason="it reads processes from /proc")
def test_no_worker_outlives_its_work_or_holds_the_hosts_pipes(shop):
    payload = {"session_id": "s1", "cwd": str(shop), "last_assistant_message": "Done."}
    with locked(str(folder_of(shop) / "backlog.lock"), 0):  # the worker waits for this
        for _ in range(4):
            subprocess.run(
                [*LAUNCH, "hook", "stop"],
                input=json.dumps(payload).encode(),
                capture_output=True,
                cwd=shop,
                preexec_fn=lambda: signal.signal(signal.SIGALRM, signal.SIG_IGN),
            )
        worker, _next = working_in(shop)
        # An alarm ends a worker that hangs, whatever its host does with that signal.
        with open(f"/proc/{worker}/status", encoding="ascii") as status:
            ignored = next(int(x.split()[1], 16) for x in status if x.startswith("SigIgn"))
        assert not ignored & 1 << signal.SIGALRM - 1
    settle()
    while working_in(shop):  # it lets go of its lock as it ends
        time.sleep(0.01)
    assert (waiting(shop), failed(shop)) == ([], [])
