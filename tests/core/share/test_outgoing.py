"""A file and its row stay together, whatever happens to the writer."""

import subprocess
import sys

import pytest

from core.model.records import Status
from tests.scratch import FROM_SOURCE

WRITE = """
import sys
from core.api import Memory
from core.model.drafts import Draft
for number in range(1, 21):
    with Memory() as memory:
        memory.write(Draft(f"{sys.argv[1]}{number}", share=True))
"""
#: Dies at the given rename, or just after it, with the transaction still open.
DIE = """
import os, sys
from core.api import Memory
from core.model.drafts import Draft
from core.notes import saving
when, renames, rename = sys.argv[1], [], os.replace
def die(source, target):
    renames.append(target)
    if f"before {len(renames)}" == when:
        os._exit(9)
    rename(source, target)
    if f"after {len(renames)}" == when:
        os._exit(9)
with Memory() as memory:
    memory.entries()
    os.replace = die
    if sys.argv[2:]:
        saving.share(memory.ws, sys.argv[2])
    else:
        memory.write(Draft("Use Postgres", key="queue", share=True))
"""


def start(dev, script, *arguments):
    return subprocess.Popen(
        [sys.executable, "-I", "-c", FROM_SOURCE + script, *arguments], cwd=dev.root
    )


def test_two_writers_at_once_lose_no_row_and_no_file(dev):
    writers = [start(dev, WRITE, name) for name in "ab"]
    assert [writer.wait(120) for writer in writers] == [0, 0]
    assert dev.truth() == sorted(f"{name}{n}" for name in "ab" for n in range(1, 21))
    assert len(dev.files()) == 40


@pytest.mark.parametrize(
    ("when", "truth"), [("before 1", "Use Redis"), ("after 1", "Use Postgres")]
)
def test_a_killed_write_happens_wholly_or_not_at_all(dev, when, truth):
    dev.decide("Use Redis")
    assert start(dev, DIE, when).wait(60) == 9
    assert dev.truth() == [truth]
    assert len(dev.entries(include_all=True)) == len(dev.files())
    assert dev.warnings() == []
    dev.decide("Use SQS")
    assert list(dev.root.rglob("*.tmp")) == []


@pytest.mark.parametrize("when", ["before 1", "after 1", "after 2"])
def test_a_killed_share_loses_nothing_and_can_be_run_again(dev, when):
    dev.git("switch", "-qc", "feature")
    id = dev.decide("Use Postgres", share=False, pin=True)
    assert start(dev, DIE, when, id).wait(60) == 9
    assert dev.truth() == ["Use Postgres pinned"]
    dev.share(id)
    dev.commit()
    assert dev.clone("dev-b").truth() == ["Use Postgres pinned"]
    dev.git("switch", "-q", "main")
    assert dev.entry(id).status is Status.ELSEWHERE
