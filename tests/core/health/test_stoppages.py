from contextlib import contextmanager
from pathlib import Path

import pytest

from core.health import verdict
from core.health.stoppages import stoppages
from core.health.verdict import Condition
from core.model.drafts import Draft
from core.project import settings


@contextmanager
def no_room():
    """Writes fail as they do at a quota, while the disk still reports free space."""
    resource = pytest.importorskip("resource")
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_memory_is_not_called_working_while_nothing_can_be_written(memory, backstory):
    memory.write(Draft("We use pnpm."))
    memory.ws.log("hook", event="prompt", ok=True)
    assert verdict.health(memory.ws).condition is Condition.WORKING
    with no_room():
        health, line = verdict.health(memory.ws), backstory("status", "--line")
    assert health.condition is Condition.FAILING
    assert "Nothing can be saved" in health.warnings[0]
    assert "stopped" in line
    assert stoppages(memory.project) == []
    assert not list(Path(memory.project.folder).glob(".trial*"))


def test_the_status_line_says_that_a_broken_settings_file_has_stopped_capture(memory, backstory):
    memory.ws.create_store()
    Path(settings.layer_files(memory.project)["private"]).write_bytes(b"capture = fals")
    assert "stopped" in backstory("status", "--line")
