"""A test that runs the real command does so twice: alone, and beside a server that takes hooks."""

import os
import time
from pathlib import Path

import pytest

from tests.scratch import Command, settle
from tests.serving import listening, paths_taken


class Settling(Command):
    """It waits for what the server does after its reply."""

    def run(self, *arguments, **options):
        done = super().run(*arguments, **options)
        home, give_up = Path(os.environ["BACKSTORY_HOME"]), time.monotonic() + 5
        while any(home.glob("*/backlog/*.urgent")) and time.monotonic() < give_up:
            if any(home.glob("*/failures.log")):  # then a job stays
                break
            time.sleep(0.005)
        settle()
        give_up = time.monotonic() + 0.5  # the test itself may be holding the store
        while any(home.glob("*/memory.db-shm")) and time.monotonic() < give_up:
            time.sleep(0.005)
        return done


@pytest.fixture(params=["cold"] if os.name == "nt" else ["cold", "warm"])
def backstory(request, project, home):
    if request.param == "cold":
        yield Command(project)
        return
    home.mkdir(exist_ok=True)
    with listening(project):
        yield Settling(project)
    taken = paths_taken(project)
    assert "warm" in taken or not taken or request.node.get_closest_marker("stays_cold")
