import pytest

from core.model.records import Action
from core.share import checking, reuse

NAME = "gotchas/db.md"
OLD = "The db login is zebra quartz lantern."
NEW = "The db login is in the team vault."
EDITED = "The database login is zebra quartz lantern."


def written(dev, text):
    dev.put(NAME, text + "\n")
    [entry] = dev.entries()
    return entry.id


def test_a_new_file_under_a_purged_name_is_one_memory_in_every_clone(dev):
    seen = set()
    for text in (OLD, "Restores take about forty minutes."):
        seen.add(id := written(dev, text))
        dev.purge(id)
        assert not dev.files("gotchas")
    id = written(dev, NEW)
    assert id not in seen
    dev.commit()
    for person in (dev, dev.clone("fresh")):
        assert ([e.id for e in person.entries()], person.warnings()) == ([id], [])
        with person.open() as memory:
            assert checking.check(memory.project).ok


@pytest.mark.parametrize("text", [NEW, EDITED, f"{OLD} And a day of new work."])
def test_no_later_purge_deletes_a_file_that_says_something_else(dev, text):
    dev.purge(first := written(dev, OLD))
    path = dev.put(NAME, text)
    dev.purge(dev.decide("Something else entirely"))
    dev.purge(first)
    assert path.read_text(encoding="utf-8") == text


def test_a_hand_written_file_that_git_put_back_goes_with_its_own_purge_only(dev):
    dev.purge(id := written(dev, OLD))
    path = dev.put(NAME, OLD)
    dev.purge(dev.decide("Something else entirely"))
    assert path.exists()
    dev.purge(id)
    assert not path.exists()


@pytest.mark.parametrize("text", [OLD, EDITED, f"Ask ops first. {OLD}"])
def test_a_light_edit_of_purged_text_stays_out_of_every_clone(dev, text):
    dev.purge(written(dev, OLD))
    dev.put(NAME, text)
    dev.commit()
    for person in (dev, dev.clone("fresh")):
        assert person.truth() == []
        assert "has been purged" in person.warnings()[0]


@pytest.mark.parametrize("folder, action", [("gotchas", Action.FORGET), ("todos", Action.DONE)])
def test_a_withdrawal_holds_through_a_light_edit_and_not_for_a_new_file(dev, folder, action):
    dev.put(name := f"{folder}/db.md", OLD)
    dev.act(dev.entries()[0].id, action)
    dev.put(name, EDITED)
    assert dev.truth() == []
    dev.put(name, NEW)
    dev.commit()
    assert dev.truth() == dev.clone("fresh").truth() == [NEW]
    dev.act(dev.entries()[0].id, action)
    assert dev.truth() == []


def test_a_forget_with_no_marks_goes_by_the_name_of_its_file(dev):
    id = written(dev, OLD)
    event = f"---\nformat: 1\nevent: forget\ntarget: {id}\n---\n"
    dev.put("events/forget-the-db-login-is-zebra-quartz-lantern-jlibgm3j.md", event)
    dev.put(NAME, EDITED)
    assert dev.truth() == []
    dev.put(NAME, "Ask ops for access.")
    assert dev.truth() == ["Ask ops for access."]


@pytest.mark.parametrize(
    "old, new, is_alike",
    [
        (OLD, "zebra quartz lantern is the login", True),
        (OLD, "The database password is zebra quartz lantern", True),
        (OLD, "The db login is zebra quartz lantren", True),
        (OLD, "The db login is now zebra quartz lantern (ask ops)", True),
        (OLD, "Ask ops for access; it is kept in the team vault.", False),
        ("The db password is swordfish", "The SQL password is swordfish", True),
        ("The db password is swordfish", "The db password is in the vault", False),
        ("The staging database password is hunter2", "Staging password: hunter2", True),
        ("The staging database password is hunter2", "The staging database password moved", False),
        ("数据库的口令是斑马石英灯笼", "数据库口令是斑马石英灯笼", True),
        ("数据库的口令是斑马石英灯笼", "请向运维申请访问权限", False),
        ("Use Redis", "use redis!", True),
        ("Use Redis", "Use Postgres", False),
    ],
)
def test_marks_tell_a_light_edit_from_another_text(old, new, is_alike):
    assert bool(reuse.likeness(new, reuse.marks_of(old))) is is_alike
