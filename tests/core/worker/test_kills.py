"""A process is killed after each thing that it makes lasting, one point at a time."""

import itertools
import os
import shutil
import traceback
from functools import partial

import pytest

from core.api import Memory
from core.project.location import locate
from core.store.database import Database
from core.worker.applying import work_off
from tests.core.learn import talk
from tests.core.worker.steps import REPLY, RULE, SESSION, failed, held, hook, waiting

pytestmark = [
    pytest.mark.skipif(os.name == "nt", reason="it forks"),
    pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning"),
]

KILLED = 9
COUNTED = "events turns calls edits failed_commands sightings sayings private_words refusals"


def is_killed(point, action):
    """Runs `action` in a child, which ends at that point with nothing unwound."""
    if child := os.fork():
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status in (0, KILLED)
        return status == KILLED
    points = itertools.count()

    def deadly(step, is_lasting=lambda *_: True):
        def run(*arguments):
            result = step(*arguments)
            if is_lasting(*arguments) and next(points) == point:
                os._exit(KILLED)
            return result

        return run

    try:
        os.replace = deadly(os.replace)
        Database.run = deadly(Database.run, lambda _db, sql, *_: sql == "COMMIT")
        action()
        os._exit(0)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def learned(project):
    with Memory(str(project)) as memory:
        entries = memory.entries(include_all=True, limit=None)
        counts = {n: memory.ws.db.value(f"SELECT count(*) FROM {n}") for n in COUNTED.split()}
        records = sorted((each.record.kind, each.status, each.record.text) for each in entries)
    assert (waiting(project), failed(project)) == ([], [])
    return records, counts


def holds_at_every_point(project, home, action, afterwards=lambda: None):
    def restore():
        shutil.rmtree(home)
        shutil.copytree(before, home)

    shutil.copytree(home, before := home.with_name("before"))
    action()
    unharmed = learned(project)
    for point in itertools.count():
        restore()
        if not is_killed(point, action):
            break
        afterwards()
        assert learned(project) == unharmed, f"It was killed at point {point}."
    assert point
    return unharmed


@pytest.mark.parametrize("has_transcript", [False, True])
def test_a_killed_worker_loses_nothing_and_applies_nothing_twice(
    shop, home, tmp_path, has_transcript
):
    lines = talk.user(RULE), *talk.tool("Edit", file_path=str(shop / "cart.py")), talk.agent(REPLY)
    known = {"transcript_path": talk.append(tmp_path / "t", *lines)} if has_transcript else {}
    with held(shop):
        for event, fields in SESSION[5:7] if has_transcript else SESSION:
            hook(shop, event, seconds=0.1, **fields, **known)
    records, _ = holds_at_every_point(shop, home, partial(work_off, locate(str(shop)), 600))
    assert [text for kind, _, text in records if kind == "episode"].count(REPLY) == 1


@pytest.mark.parametrize("step", [1, 2, 4, 5, 6, 8], ids=lambda step: f"{step} {SESSION[step][0]}")
def test_an_event_counts_once_when_its_server_is_killed_and_its_hook_runs_it_again(
    shop, home, step
):
    for event, fields in SESSION[:step]:
        hook(shop, event, **fields)
    learned(shop)
    event, fields = SESSION[step]
    run = partial(hook, shop, event, ticket="one", **fields)

    def in_server():
        run()
        work_off(locate(str(shop)), 600)

    holds_at_every_point(shop, home, in_server, run)


def test_a_refusal_stands_when_its_server_is_killed_and_its_hook_runs_it_again(shop):
    """The same call, made again by the agent, would be let through."""
    call = {"tool_name": "Bash", "tool_input": {"command": "npm install"}, "tool_use_id": "t1"}
    run = partial(hook, shop, "before-command", ticket="one", **call)
    assert '"deny"' in run()
    assert '"deny"' in run()
    work_off(locate(str(shop)), 600)
    assert '"deny"' in run()
