"""A test that runs the real command does so twice: alone, and beside a server that takes hooks."""

import os

import pytest

from tests.scratch import Command
from tests.serving import listening, paths_taken


@pytest.fixture(params=["cold"] if os.name == "nt" else ["cold", "warm"])
def backstory(request, project, home):
    if request.param == "cold":
        yield Command(project)
        return
    home.mkdir(exist_ok=True)
    with listening(project):
        yield Command(project)
    taken = paths_taken(project)
    assert "warm" in taken or not taken or request.node.get_closest_marker("stays_cold")
