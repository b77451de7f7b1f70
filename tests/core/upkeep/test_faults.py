"""Killed writers, full disks, and repairs under a live server."""

import os
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters

from core.health import doctor, recovery, stats
from core.model.drafts import Draft
from core.model.errors import StoreError
from core.model.records import Status
from core.upkeep import backups
from core.upkeep.purge import purging
from tests.core.upkeep.steps import arrive, files_holding, note, texts
from tests.scratch import FROM_SOURCE, LAUNCH

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX limits and renames")

WRITER = """
import itertools, os, sys
from core.api import Memory
from core.model.drafts import Draft
from core.upkeep import backups
from core.upkeep.purge import purging
for n in itertools.count():
    with Memory() as memory:
        entry = memory.write(Draft(f"{sys.argv[1]}x{n} " + "word " * 200, key=f"k{n % 3}")).entry
        os.write(1, f"{entry.id}\\n".encode())
        if n % 4 == 1:
            backups.back_up(memory.ws)
        if n % 4 == 3:
            purging.purge(memory.ws, memory.write(Draft(f"doomed{sys.argv[1]}x{n}")).entry.id)
"""


def problems(memory, **options):
    return [check for check in doctor.examine(memory.ws, **options) if check.level == "problem"]


def test_writers_killed_at_random_points_lose_no_acknowledged_write(open_memory, project):
    chance, acknowledged = random.Random(1), []
    for turn in range(int(os.environ.get("BACKSTORY_TEST_KILLS", "6"))):
        command = [sys.executable, "-I", "-c", FROM_SOURCE + WRITER]
        writers = [
            subprocess.Popen([*command, f"{name}{turn}"], cwd=project, stdout=subprocess.PIPE)
            for name in "ab"
        ]
        for writer in writers:
            acknowledged += [writer.stdout.readline() for _ in range(chance.randint(1, 4))]
            time.sleep(chance.random() * 0.05)
            writer.kill()
            acknowledged += writer.communicate()[0].split()
    memory = open_memory(project)
    entries = [memory.show(id.decode().strip()).entry for id in acknowledged]
    assert {entry.status for entry in entries} == {Status.CURRENT, Status.SUPERSEDED}
    assert problems(memory) == []
    backups.back_up(memory.ws)
    kept = os.listdir(os.path.join(memory.project.folder, "backups"))
    assert all(name.endswith(".db") for name in kept)


def test_full_database_refuses_a_write_whole_and_takes_it_once_there_is_room(memory):
    note(memory, "before")
    db = memory.ws.db
    db.rows(f"PRAGMA max_page_count = {db.value('PRAGMA page_count')}")
    long_text = " ".join(f"word{n}" for n in range(9000))
    with pytest.raises(StoreError, match=r"is full\. Nothing was written"):
        memory.write(Draft(long_text))
    memory.close()
    assert (texts(memory), problems(memory)) == (["before"], [])
    assert note(memory, long_text).is_current


@pytest.fixture
def cramped(project):
    """The command, unable to write past a size in any file, as on a disk that has filled up."""
    import resource

    def run(size, *arguments, stdin=""):
        return subprocess.run(
            # Python would leave bytecode cut short at the limit, and break every later import.
            [LAUNCH[0], "-B", *LAUNCH[1:], *arguments],
            cwd=project,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        )

    return run


@posix_only
def test_full_disk_fails_each_command_in_one_line_and_loses_nothing(memory, cramped, home):
    arrive(memory, *(f"kept{n}" for n in range(20)))
    doomed = note(memory, "the phrase is zq7quokka9x")
    backup = backups.back_up(memory.ws)
    memory.close()
    for size, *arguments in (
        (40_000, "note", " ".join(f"word{n}" for n in range(9000))),
        (40_000, "backup"),
        (200_000, "forget", "--purge", "--yes", doomed.id),
    ):
        done = cramped(size, *arguments)
        assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (1, "", 1)
    assert os.listdir(os.path.dirname(backup.path)) == [os.path.basename(backup.path)]
    assert (len(texts(memory)), problems(memory, fix=True)) == (20, [])
    memory.close()
    assert files_holding(home, "quokka") == []


@posix_only
def test_repair_on_a_full_disk_fails_and_leaves_the_file_as_it_was(memory, cramped):
    note(memory, "kept")
    memory.close()
    store = Path(memory.project.database)
    store.write_bytes(damaged := b"\xa5" * 100 + store.read_bytes()[100:])
    done = cramped(40_000, "doctor", "--fix")
    assert (done.returncode, "fixed" in done.stdout, store.read_bytes()) == (1, False, damaged)
    assert (problems(memory, fix=True), texts(memory)) == ([], ["kept"])


def break_a_table(memory):
    """From another process, since opening the file here would drop this one's locks."""
    script = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).execute('DROP INDEX states_due')"
    subprocess.run([sys.executable, "-c", script, memory.project.database], check=True)


def listed(backstory):
    return {row["text"] for row in backstory.json("list", "--limit", 0)["results"]}


@posix_only
def test_connection_that_outlives_a_repair_writes_to_the_new_file(
    memory, open_memory, project, backstory
):
    note(memory, "before")
    idle = open_memory(project)
    assert texts(idle) == ["before"]
    break_a_table(memory)
    assert "fixed" in backstory("doctor", "--fix")
    note(memory, "queue is FIFO")
    idle.close()  # it must not take the new file's WAL with it
    assert listed(backstory) == {"before", "queue is FIFO"}


@posix_only
def test_every_save_that_a_live_server_acknowledges_during_a_repair_is_kept(
    memory, project, backstory
):
    acknowledged = set()
    memory.ws.create_store()
    memory.close()

    async def save(client, text):
        if not (await client.call_tool("memory_note", {"content": text})).is_error:
            acknowledged.add(text)

    async def scenario():
        server = StdioServerParameters(
            command=LAUNCH[0], args=[*LAUNCH[1:], "serve"], cwd=project, env=dict(os.environ)
        )
        async with Client(server) as client:
            await save(client, "before")
            break_a_table(memory)
            fix = [*LAUNCH, "doctor", "--fix"]
            with subprocess.Popen(fix, cwd=project, stdout=subprocess.PIPE, text=True) as repair:
                while repair.poll() is None:
                    await save(client, f"during{len(acknowledged)}")
                    await anyio.sleep(0.03)
                report = repair.stdout.read()
                assert "fixed" in report, report
            await save(client, "queue is FIFO")

    anyio.run(scenario)
    assert listed(backstory) == acknowledged > {"before", "queue is FIFO"}


@posix_only
def test_no_upkeep_command_drops_the_locks_of_a_live_connection(memory, backstory):
    doomed = note(memory, "the phrase is zq7quokka9x")
    stats.gather(memory.ws)
    backups.back_up(memory.ws)
    doctor.examine(memory.ws)
    purging.purge(memory.ws, doomed.id)
    backstory("list")  # would delete the WAL on closing, if it found no other holder
    note(memory, "still seen")
    assert listed(backstory) == {"still seen"}


@posix_only
def test_a_connection_that_closes_while_a_repair_copies_the_store_loses_nothing(
    memory, open_memory, project, monkeypatch
):
    note(memory, "only in the WAL")
    copy = shutil.copy

    def copy_and_close(*places):
        copied = copy(*places)
        memory.close()  # the last to close moves the WAL into the file, and removes it
        return copied

    monkeypatch.setattr(shutil, "copy", copy_and_close)
    recovery.recover(open_memory(project).ws, wait=5)
    assert texts(open_memory(project)) == ["only in the WAL"]
