"""What is current follows the checkout, with no command and no git hook."""

import os
import shutil
import subprocess
import sys
import time

import pytest

from core.model.records import Action, Status
from core.share import folder, intake, parsing, watching
from core.store import shared, states
from core.store.database import write_lock
from tests.core.share.checkouts import HOOKS_WORKSPACE
from tests.scratch import FROM_SOURCE


@pytest.fixture
def settled(monkeypatch):
    """No file counts as just written, as though time had passed."""
    monkeypatch.setattr(folder.Listing, "just_written", lambda _listing: set())


@pytest.fixture
def opened(monkeypatch):
    """The paths of the shared files that were read."""
    paths, read = [], parsing.text_of
    monkeypatch.setattr(parsing, "text_of", lambda root, p: paths.append(p) or read(root, p))
    return paths


def test_a_project_with_no_shared_file_gets_no_store(dev):
    dev.put("config.toml", "share = true\n")
    dev.put("README.md", "About this folder.\n")
    assert dev.truth() == []
    with dev.open() as memory:
        assert watching.read_afresh(memory.ws).files == 0
    assert not dev.home.exists()


def test_checkout_merge_and_revert_each_take_effect_at_once(dev):
    dev.decide("Use Redis")
    dev.commit()
    dev.git("switch", "-qc", "feature")
    newer = dev.decide("Use Postgres")
    change = dev.commit()
    dev.git("switch", "-q", "main")
    assert dev.truth() == ["Use Redis"]
    assert dev.entry(newer).status is Status.ELSEWHERE
    dev.git("merge", "-q", "feature")
    assert dev.truth() == ["Use Postgres"]
    dev.git("revert", "--no-edit", change)
    assert dev.truth() == ["Use Redis"]


def test_stash_takes_records_and_events_away_and_brings_them_back(dev):
    id = dev.decide("Use Redis")
    dev.commit()
    dev.act(id, Action.FORGET)
    dev.decide("Deploy on Tuesdays", key="deploys")
    dev.git("stash", "-u")
    assert dev.truth() == ["Use Redis"]
    dev.git("stash", "pop")
    assert dev.truth() == ["Deploy on Tuesdays"]


def test_absence_from_a_checkout_never_touches_a_private_note(dev):
    dev.decide("Use Redis")
    dev.write("use the blue runner")
    shutil.rmtree(dev.root / ".backstory")
    assert dev.truth() == ["use the blue runner"]


def test_two_worktrees_see_their_own_truths_at_the_same_time(dev):
    dev.decide("Use Redis")
    dev.commit()
    other = dev.worktree("feature")
    other.decide("Use Postgres")
    dev.write("use the blue runner")
    with dev.open() as here, other.open() as there:
        assert here.project.folder == there.project.folder
        assert {e.record.text for e in here.entries()} == {"Use Redis", "use the blue runner"}
        assert {e.record.text for e in there.entries()} == {"Use Postgres", "use the blue runner"}
        assert states.disagreements(here.ws.db, here.ws.now()) == 0


def test_the_view_of_a_checkout_that_is_gone_is_dropped(dev):
    dev.decide("Use Redis")
    dev.commit()
    other = dev.worktree("feature")
    assert other.truth() == ["Use Redis"]
    dev.git("worktree", "remove", other.root)
    dev.root = dev.root.rename(dev.root.with_name("moved"))
    assert dev.truth() == ["Use Redis"]
    with dev.open() as memory:
        assert list(shared.roots(memory.ws.db).values()) == [str(dev.root)]
        assert states.disagreements(memory.ws.db, memory.ws.now()) == 0


def test_an_edit_takes_effect_in_that_checkout_alone(dev):
    id = dev.decide("Use Redis")
    dev.commit()
    other = dev.worktree("feature")
    dev.edit(id, "Use Redis", "Use Kafka")
    assert (dev.truth(), other.truth()) == (["Use Kafka"], ["Use Redis"])
    dev.git("checkout", ".")
    assert [entry.record.text for entry in dev.entries(include_all=True)] == ["Use Redis"]


def test_an_edit_that_keeps_the_size_and_the_mtime_is_seen(dev):
    id = dev.decide("Use Redis")
    before = dev.file_of(id).stat()
    time.sleep(0.05)
    assert dev.truth() == ["Use Redis"]
    path = dev.edit(id, "Use Redis", "Use Kafka")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert dev.truth() == ["Use Kafka"]


def test_a_second_write_in_the_same_tick_of_a_coarse_clock_is_seen(dev, monkeypatch):
    tick = time.time_ns() // 10**9 * 10**9
    monkeypatch.setattr(folder, "_status", lambda found: (found.st_mode, 1, 9, tick, tick))
    monkeypatch.setattr(folder.time, "time_ns", lambda: tick + 10**9)
    for text in ("Use Redis", "Use Kafka"):
        dev.put("queue.md", text)
        assert dev.truth() == [text]


def test_only_a_file_that_changed_is_opened(dev, settled, opened):
    for name in "abc":
        dev.put(f"{name}.md", f"Note {name}\n")
    dev.truth()
    opened.clear()
    dev.truth()
    assert opened == []
    dev.put("b.md", "Another note\n")
    assert dev.truth() == ["Another note", "Note a", "Note c"]
    assert opened == [".backstory/b.md"]
    with dev.open() as memory:
        assert watching.read_afresh(memory.ws).files == 3
    assert len(opened) == 4


def test_the_unchanged_check_loads_no_parser(dev):
    dev.decide("Use Redis")
    time.sleep(0.05)
    dev.truth()
    script = HOOKS_WORKSPACE + "ws.db; print(*sys.modules)"
    loaded = subprocess.check_output(
        [sys.executable, "-I", "-c", FROM_SOURCE + script], cwd=dev.root
    ).split()
    assert b"core.share.watching" in loaded
    assert not {b"yaml", b"hashlib", b"subprocess", b"core.share.intake"} & set(loaded)


def test_hooks_that_run_out_of_time_say_so_carry_on_and_show_no_retired_value(
    dev, settled, monkeypatch
):
    for version in range(3):
        for key in "abcd":
            newest = dev.decide(f"{key}{version}", key)
    dev.act(newest, Action.FORGET)
    dev.commit()
    other = dev.clone("dev-b")
    monkeypatch.setattr(intake, "_BATCH", 2)
    for runs in range(1, 20):  # noqa: B007
        with other.open(deadline=time.monotonic()) as memory:
            texts = {entry.record.text for entry in memory.entries()}
            assert texts <= {"a2", "b2", "c2"}
            if not memory.warnings:
                break
            assert "is behind" in memory.warnings[0]
    assert runs > 6
    assert texts == {"a2", "b2", "c2"}


def test_a_hook_that_cannot_get_the_lock_answers_and_says_it_is_behind(dev):
    dev.decide("Use Redis")
    dev.put("new.md", "Deploy on Tuesdays\n")
    with dev.open(deadline=time.monotonic() + 0.1) as memory:
        with write_lock(memory.project.database, 1):
            assert [entry.record.text for entry in memory.entries()] == ["Use Redis"]
        assert "is behind" in memory.warnings[0]


def test_a_store_that_cannot_be_written_answers_and_says_it_is_behind(dev):
    dev.decide("Use Redis")
    dev.put("new.md", "Deploy on Tuesdays\n")
    [lock] = dev.home.glob("proj_*/memory.db.lock")
    lock.unlink()
    lock.mkdir()
    assert dev.truth() == ["Use Redis"]
    assert "is behind" in dev.warnings()[0]
