import time

from core.health import doctor
from core.share import uncommitted


def changes(dev):
    with dev.open() as memory:
        return {c.path.rpartition("/")[2]: c.state for c in uncommitted.changes(memory.project)}


def reminder(dev):
    with dev.open() as memory:
        return uncommitted.reminder(memory.ws)


def test_each_file_that_git_lacks_is_listed_with_its_state(dev):
    for name in ("kept.md", "edited.md", "gone.md"):
        dev.put(name, f"About {name}\n")
    dev.commit()
    assert changes(dev) == {}
    dev.put("edited.md", "Edited\n")
    dev.put("notes/né w.md", "New\n")
    dev.put("hidden/secret.md", "Ignored\n")
    dev.put(".gitignore", "hidden/\n")
    (dev.root / ".backstory" / "gone.md").unlink()
    assert changes(dev) == {
        "edited.md": "changed",
        "né w.md": "new",
        "secret.md": "ignored",
        "gone.md": "deleted",
    }


def test_the_agent_is_reminded_once_of_each_uncommitted_file(dev):
    assert reminder(dev) is None
    dev.decide("Use Postgres")
    assert "1 shared memory file uncommitted" in reminder(dev)
    assert reminder(dev) is None
    dev.decide("Deploy on Tuesdays", key="deploys")
    assert "2 shared memory files uncommitted" in reminder(dev)
    dev.decide("Use SQS")
    dev.commit()
    assert reminder(dev) is None


def test_git_is_not_asked_again_until_the_folder_changes(dev, monkeypatch):
    dev.decide("Use Postgres")
    time.sleep(0.05)
    reminder(dev)
    asked = []
    monkeypatch.setattr(uncommitted, "changes", lambda *arguments: asked.append(arguments))
    assert (reminder(dev), asked) == (None, [])


def test_a_folder_that_git_ignores_is_pointed_out(dev):
    (dev.root / ".gitignore").write_text(".backstory/\n", encoding="utf-8")
    dev.decide("Use Postgres")
    assert "git ignores 1 shared memory file" in reminder(dev)


def test_without_the_git_program_there_is_nothing_to_report(dev, monkeypatch):
    dev.decide("Use Postgres")
    monkeypatch.setenv("PATH", "")
    assert (changes(dev), reminder(dev)) == ({}, None)


def test_a_repository_that_git_refuses_does_not_pass_for_committed(dev, monkeypatch):
    dev.decide("Use Redis")
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    with dev.open() as memory:
        assert "safe.directory" in uncommitted.reminder(memory.ws)
        assert uncommitted.reminder(memory.ws) is None
        assert any("safe.directory" in (check.remedy or "") for check in doctor.examine(memory.ws))
