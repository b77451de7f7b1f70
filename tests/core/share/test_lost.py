import re
import shlex

import pytest

from core.health.doctor import examine
from core.model.records import Action
from core.share import uncommitted, watching


def told(person):
    with person.open() as memory:
        found = re.search(r".* went from .*", uncommitted.reminder(memory.ws) or "")
    return found and found[0]


def doctor(person):
    with person.open() as memory:
        return [check.message for check in examine(memory.ws) if "went from" in check.message]


def test_git_clean_is_told_once_with_the_commands_that_undo_it(dev, backstory):
    old = dev.decide("Deploy with the old script")
    dev.commit()
    mine = dev.decide("Prices are integer cents", key="prices", share=False)
    dev.act(mine, Action.PIN)
    dev.act(old, Action.FORGET)
    dev.share(mine)
    dev.git("clean", "-fdq")
    notice = told(dev)
    assert "3 shared memory files" in notice
    assert (told(dev), len(doctor(dev))) == (None, 1)
    for command in re.findall(r'"backstory (.*?)"', notice):
        backstory(*shlex.split(command))
    assert [(e.id, e.state.pinned) for e in dev.entries()] == [(mine, True)]
    assert doctor(dev) == []


def test_a_hand_written_file_is_missed_even_if_a_sync_comes_first(dev):
    dev.put("gotchas/dns.md", "The resolver caches for an hour.")
    [entry] = dev.entries()
    dev.git("clean", "-fdq")
    with dev.open() as memory:
        watching.read_afresh(memory.ws)
    assert f"share {entry.short_id}" in told(dev)


def test_a_purge_that_git_undid_is_told(dev):
    id = dev.decide("Use Redis")
    dev.commit()
    dev.purge(id)
    assert told(dev) is None
    dev.git("add", "-A")
    dev.git("reset", "-q", "--hard")
    assert told(dev).endswith(f'run "backstory forget --purge {id[:8]}".')


@pytest.mark.parametrize("how", ["switch", "deleted branch", "stash", "git rm", "rename"])
def test_a_file_that_git_has_or_that_only_moved_is_not_lost(dev, how):
    dev.git("switch", "-qc", "feature")
    dev.act(id := dev.decide("Use Redis"), Action.PIN)
    dev.put("gotchas/größe 1.md", "Sizes are in bytes.")
    assert len(dev.truth()) == 2
    if how == "stash":
        dev.git("stash", "-qu")
    elif how == "rename":
        dev.file_of(id).rename(dev.root / ".backstory/queue.md")
    else:
        dev.commit()
        dev.commit()
        dev.git(*(("rm", "-rq", ".backstory") if how == "git rm" else ("switch", "-q", "main")))
    if how == "deleted branch":
        dev.git("branch", "-qD", "feature")
    assert (told(dev), doctor(dev)) == (None, [])


def test_doctor_lets_a_lost_file_go_after_two_weeks(dev):
    dev.file_of(dev.decide("Use Redis")).unlink()
    assert doctor(dev)
    dev.clock.advance(15)
    assert doctor(dev) == []
