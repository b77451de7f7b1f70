import os
import subprocess
import sys

import pytest

from core.model.drafts import Draft
from tests.scratch import LAUNCH


@pytest.fixture
def backstory(in_process):
    return in_process


def test_prune_says_what_it_would_do_and_then_does_it(backstory, memory):
    entry = memory.write(Draft("an old note", at=0)).entry
    assert f"Would evict 1 memory (1 note).\n  {entry.short_id}" in backstory("prune", "--dry-run")
    assert backstory.json("consolidate")["evicted"] == 0
    assert backstory.json("prune", "--days", 30, "--kind", "notes")["ids"] == [entry.id]


def test_dedupe_lists_a_pair_until_it_is_marked_distinct(backstory, memory):
    old, new = (memory.write(Draft(f"timeout is {n}s")).entry for n in (5, 30))
    assert f"contradicts {old.short_id}" in backstory("dedupe")
    backstory("distinct", new.short_id, old.short_id)
    assert backstory.json("dedupe")["pairs"] == []


def test_purge_without_a_terminal_needs_yes(backstory, memory):
    entry = memory.write(Draft("the phrase is zq7quokka9x")).entry
    assert "--yes" in backstory.error("forget", "--purge", entry.id, stdin="y\n")
    assert not memory.show(entry.id).entry.purged
    assert backstory.json("forget", "--purge", "--yes", entry.id)["erased"] == [entry.id]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("answer", "purged"), [(b"\n", False), (b"y\n", True)])
def test_purge_at_a_terminal_shows_each_version_and_asks(memory, project, answer, purged):
    old, new = (memory.write(Draft(text, key="k")).entry for text in ("first", "second"))
    keyboard, terminal = os.openpty()
    os.write(keyboard, answer)
    command = [*LAUNCH, "forget", "--purge", new.id]
    done = subprocess.run(command, cwd=project, stdin=terminal, capture_output=True, text=True)
    os.close(keyboard)
    os.close(terminal)
    assert old.short_id in done.stderr and "Erase 2 versions for good" in done.stderr
    assert (done.returncode == 0, memory.show(old.id).entry.purged) == (purged, purged)
