import subprocess
import sys
import time
from pathlib import Path

from core.health.review import pending
from core.learn.capture import Capture
from core.model import times
from core.model.records import Actor, Kind, Origin, Status
from core.notes import duplicates
from core.store import contexts, failures
from core.upkeep import backups, chores, schedule
from tests.core.upkeep.steps import arrive, note, status, texts, work
from tests.scratch import FROM_SOURCE


def run(memory):
    while schedule.run_slice(memory.ws):
        pass


def test_upkeep_evicts_flags_lapses_trims_and_backs_up(memory, open_memory, project, clock):
    old = note(memory, "an old note")
    hook = open_memory(project, Actor(Origin.HOOK, "claude", "s1"), clock=clock)
    Capture(hook.ws).command("python build.py", False, "zsh: command not found: python")
    Capture(hook.ws).command("python3 build.py", True)
    with memory.ws.write() as db:
        contexts.record(db, "s1", clock(), None, [], {old.id: "prompt"})
    assert len(pending(memory.ws).proposals) == 1
    work(memory, clock, 90)
    arrive(memory, "timeout is 5s", "timeout is 30s")
    run(memory)
    assert status(memory, old.id) is Status.EVICTED
    assert (pending(memory.ws).proposals, len(duplicates.open_pairs(memory.ws))) == ((), 1)
    assert (contexts.given(db, "s1"), contexts.is_live(db, "s1")) == (set(), False)
    assert len(backups.existing(memory.project.folder)) == 1


def test_backups_are_daily_and_rotate_without_touching_a_manual_one(memory, clock):
    note(memory, "kept")
    manual = backups.back_up(memory.ws)
    for _ in range(6):
        clock.advance(1)
        run(memory)
        run(memory)
    *automatic, oldest = backups.existing(memory.project.folder)
    assert (oldest, len(automatic)) == (manual, backups.KEPT)
    assert automatic[0].at - automatic[1].at > times.DAILY


def test_slices_are_bounded_and_carry_on_where_they_stopped(memory, clock, monkeypatch):
    monkeypatch.setattr(schedule, "_SLICE_SECONDS", 0)
    arrive(memory, *(f"note{n}" for n in range(450)))
    work(memory, clock, 90)
    assert (schedule.run_slice(memory.ws), len(texts(memory))) == (True, 250)
    run(memory)
    assert texts(memory) == []


def test_upkeep_turned_off_still_backs_up_and_evicts_nothing(memory, clock, monkeypatch):
    monkeypatch.setenv("BACKSTORY_UPKEEP", "false")
    note(memory, "stays")
    work(memory, clock, 200)
    run(memory)
    assert (texts(memory), len(backups.existing(memory.project.folder))) == (["stays"], 1)


def test_worker_leaves_a_big_backup_to_the_server(memory, open_memory, project, clock, monkeypatch):
    monkeypatch.setattr(chores, "_BYTES_A_SECOND", 0)
    note(memory, "kept")
    schedule.run_briefly(open_memory(project, clock=clock, deadline=time.monotonic() + 60).ws)
    assert backups.existing(memory.project.folder) == []
    run(memory)
    assert len(backups.existing(memory.project.folder)) == 1


def test_clock_that_once_ran_ahead_does_not_stop_upkeep(memory, clock):
    note(memory, "kept", kind=Kind.DECISION)
    clock.advance(3000)
    run(memory)
    clock.advance(-2999)
    old = note(memory, "goes")
    work(memory, clock, 90)
    run(memory)
    assert status(memory, old.id) is Status.EVICTED


def test_project_without_a_store_gets_none(memory, home):
    assert (schedule.run_slice(memory.ws), home.exists()) == (False, False)


def test_worker_with_nothing_due_opens_no_database_and_loads_little(memory, project):
    note(memory, "kept")
    script = (
        "import sys, time; from core.api import Memory\n"
        "from core.upkeep import schedule\n"
        "memory = Memory(deadline=time.monotonic() + 60); schedule.run_briefly(memory.ws)\n"
        "print('core.upkeep.chores' in sys.modules, memory.ws._db is not None)"
    )
    runs = [
        subprocess.check_output(
            [sys.executable, "-I", "-c", FROM_SOURCE + script], cwd=project, text=True
        )
        for _ in range(2)
    ]
    assert runs == ["True True\n", "False False\n"]


def test_commands_alone_back_up_evict_and_flag(memory, clock):
    old = note(memory, "an old note")
    work(memory, clock, 90)
    arrive(memory, "timeout is 5s", "timeout is 30s")
    for _ in range(3):  # a loaded machine may need more than one slice
        schedule.run_briefly(memory.ws)
    assert status(memory, old.id) is Status.EVICTED
    assert (
        len(backups.existing(memory.project.folder)),
        len(duplicates.open_pairs(memory.ws)),
    ) == (1, 1)


def test_worker_makes_no_second_backup_on_a_day_that_has_one(memory, open_memory, project, clock):
    note(memory, "kept")
    run(memory)
    worker = open_memory(project, clock=clock, deadline=time.monotonic() + 600)
    made = []
    for _ in range(3):
        schedule.run_briefly(worker.ws)
        made.append(len(backups.existing(memory.project.folder)))
        clock.advance(1)
    assert made == [1, 2, 3]


def test_store_too_large_for_hooks_is_reported_until_it_is_backed_up(
    memory, open_memory, project, clock, monkeypatch
):
    monkeypatch.setattr(chores, "_BYTES_A_SECOND", 0)
    note(memory, "kept")
    hook = open_memory(project, clock=clock, deadline=time.monotonic() + 600)
    schedule.run_briefly(hook.ws)
    clock.advance(2)
    assert 'Run "backstory backup"' in failures.notice(memory.project)
    backups.back_up(memory.ws)
    schedule.run_briefly(hook.ws)
    assert len(failures.recent(memory.project)) == 1


def test_chore_that_fails_is_reported_once_and_holds_up_no_other(memory):
    arrive(memory, "timeout is 5s", "timeout is 30s")
    Path(memory.project.folder, "backups").write_bytes(b"not a folder")
    run(memory)
    run(memory)
    assert [failure.event for failure in failures.recent(memory.project)] == ["upkeep: backup"]
    assert len(duplicates.open_pairs(memory.ws)) == 1


def test_a_command_that_saves_leaves_a_backup_and_one_that_reads_does_not(backstory, memory):
    note(memory, "kept")
    backstory("list")
    assert backups.existing(memory.project.folder) == []
    backstory("note", "another")
    assert len(backups.existing(memory.project.folder)) == 1


def test_stop_hook_backs_up_for_a_host_that_reports_no_end(backstory, open_memory, project):
    earlier = open_memory(project, clock=lambda: times.now() - 3 * times.DAY)
    note(earlier, "kept")
    assert backups.existing(earlier.project.folder) == []
    backstory.hook("stop", last_assistant_message="The tests pass now.")
    assert len(backups.existing(earlier.project.folder)) == 1


def test_upkeep_finishes_the_keyword_index_of_an_upgraded_store(memory):
    note(memory, "paste the token")
    with memory.ws.write() as db:
        db.run("INSERT INTO search_terms VALUES ('#former', 1)")
    run(memory)
    assert db.rows("SELECT * FROM search_terms WHERE term = '#former'") == []
