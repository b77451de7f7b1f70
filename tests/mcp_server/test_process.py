"""The server as a process, spoken to over its real standard streams."""

import os
import re
import sys
import time
from contextlib import ExitStack

import pytest

from core.model.drafts import Draft
from core.upkeep import backups
from tests.scratch import FROM_SOURCE, LAUNCH
from tests.serving import started

NOISY = """
import os, sys, backstory
from core.api import Memory
write = Memory.write
def noisy(*arguments):
    print("a library printed this", end="")
    os.write(1, b"and wrote this\\n")
    return write(*arguments)
Memory.write = noisy
sys.argv[1:] = ["serve"]
backstory.main()
"""
PARENT = "import subprocess, sys, time; subprocess.Popen(sys.argv[1:]); time.sleep(600)"


def test_eight_servers_saving_fifty_notes_each_lose_none(project, open_memory):
    with ExitStack() as stack:
        wires = [stack.enter_context(started(project)) for _ in range(8)]
        for server, wire in enumerate(wires):
            wire.ready()
            for number in range(50):
                wire.call("memory_note", content=f"server{server}x{number}")
        assert all(text.startswith("created") for wire in wires for text in wire.texts(50))
    entries = open_memory(project).entries()
    assert len({entry.record.text for entry in entries}) == 400
    assert {entry.record.provenance.host for entry in entries} == {"claude"}


def test_a_server_whose_files_were_replaced_says_so_when_a_call_fails(project, tmp_path):
    (installed := tmp_path / "server.py").touch()
    moved = (
        f"{FROM_SOURCE}import backstory\n"
        f"from mcp_server import server; server.__file__ = {str(installed)!r}\n"
        "sys.argv[1:] = ['serve']; backstory.main()"
    )
    with started(project, [sys.executable, "-I", "-c", moved]) as wire:
        wire.ready().call("memory_get", id="nothing")
        assert "restart" not in str(wire.reply())
        installed.unlink()
        wire.call("memory_get", id="nothing")
        assert "restart the session" in str(wire.reply())


def test_saves_and_forgets_sent_without_waiting_all_hold(project, open_memory):
    with started(project) as wire:
        wire.ready()
        for name in ("apples", "pears"):
            wire.call("memory_note", content=name)
        doomed = [re.search(r"note (\w+)", text)[1] for text in wire.texts(2)]
        for number in range(10):
            wire.call("memory_note", content=f"kept{number}")
        for id in doomed:
            wire.call("memory_forget", id=id)
        wire.texts(12)
    assert {e.record.text for e in open_memory(project).entries()} == {
        f"kept{n}" for n in range(10)
    }


def test_noise_never_reaches_the_client_and_closing_input_ends_the_server(project):
    with started(project, [sys.executable, "-c", FROM_SOURCE + NOISY]) as wire:
        wire.ready().call("memory_note", content="x")
        assert wire.texts(1)[0].startswith("created")
        wire.process.stdin.close()
        assert (wire.process.stdout.read(), wire.process.wait(timeout=60)) == ("", 0)


@pytest.mark.skipif(os.name == "nt", reason="a Windows process keeps its dead parent's id")
def test_server_leaves_when_its_parent_is_killed_though_input_stays_open(project):
    import select

    with started(project, [sys.executable, "-c", PARENT, *LAUNCH, "serve"]) as wire:
        wire.ready().process.kill()
        assert select.select([wire.process.stdout], [], [], 60)[0]
        assert wire.process.stdout.read() == ""


def test_a_server_that_is_never_called_still_backs_up(project, open_memory):
    (memory := open_memory(project)).write(Draft("kept"))
    with started(project) as wire:
        wire.ready()
        give_up = time.monotonic() + 60
        while not backups.existing(memory.project.folder) and time.monotonic() < give_up:
            time.sleep(0.05)
    assert len(backups.existing(memory.project.folder)) == 1
