import time
from concurrent.futures import ThreadPoolExecutor

from core.hosts.host import Payload
from scripts.hooks.once import is_first

START = Payload("claude", session="s1", source="startup")


def fire(folder, via=None, payload=START, host="claude"):
    return is_first(str(folder), "session-start", payload, host, via)


def test_of_wirings_that_fire_together_exactly_one_acts(tmp_path):
    with ThreadPoolExecutor(4) as pool:
        for session in range(50):
            payload = START.replace(session=str(session))
            vias = [None, "project", "user", "plugin"]
            assert sum(pool.map(fire, [tmp_path] * 4, vias, [payload] * 4)) == 1


def test_copilots_own_hook_gives_way_to_claudes_that_it_ran_first(tmp_path):
    copilot = START.replace(host="copilot")
    assert fire(tmp_path, payload=copilot.replace(hook="SessionStart"))
    assert not fire(tmp_path, payload=copilot, host="copilot")


def test_a_wiring_that_repeats_itself_is_heard_each_time(tmp_path):
    assert [fire(tmp_path, via) for via in (None, "plugin") * 2] == [True, False, True, False]


def test_another_wiring_takes_over_once_the_first_has_gone(tmp_path, monkeypatch):
    for now, via, acts in [(100, "plugin", True), (109, None, False), (111, None, True)]:
        monkeypatch.setattr(time, "time", lambda now=now: now)
        assert fire(tmp_path, via) is acts


def test_a_project_without_a_store_gains_no_files(tmp_path):
    assert fire(tmp_path / "absent")
    assert not (tmp_path / "absent").exists()


def test_a_damaged_or_overgrown_journal_does_no_harm(tmp_path, monkeypatch):
    journal = tmp_path / "hook-runs"
    journal.write_bytes(b"\xff\0junk " * 20_000)
    later = time.time() + 60
    monkeypatch.setattr(time, "time", lambda: later)
    assert fire(tmp_path)
    assert journal.stat().st_size < 100
