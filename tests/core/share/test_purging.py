import sqlite3
from contextlib import closing

import pytest

from core.model.records import Action, Status
from core.store import states

WORD = "zanzibar"


def holds_word(person):
    """Whether any file, file name or table still has it."""
    with person.open() as memory:
        memory.entries()
        database = memory.project.database
    with closing(sqlite3.connect(database)) as db:
        tables = ("records", "events", "shared_files", "shared_folders")
        stored = repr([db.execute(f"SELECT * FROM {table}").fetchall() for table in tables])
    files = "".join(path.name + path.read_text(encoding="utf-8") for path in person.files())
    return WORD in (stored + files).lower()


def test_purging_removes_the_files_and_the_tombstone_erases_a_teammates_copy(dev):
    id = dev.decide(f"The customer is {WORD}")
    dev.act(id, Action.FORGET, f"{WORD} is confidential")
    dev.commit()
    other = dev.clone("dev-b")
    assert holds_word(other)
    assert "Git history keeps" in dev.purge(id)[0]
    [tombstone] = dev.files()
    assert tombstone.name.startswith(f"purge-{id[:8]}-")
    dev.commit()
    other.pull(dev)
    for person in (dev, other):
        assert not holds_word(person)
        assert person.entry(id).purged
        assert person.warnings() == []


def test_a_purge_revives_the_version_before_it_in_no_clone(dev):
    dev.decide("Use Redis")
    id = dev.decide(f"Use {WORD}")
    dev.commit()
    other = dev.clone("dev-b")
    assert other.truth() == [f"Use {WORD}"]
    dev.purge(id)
    dev.commit()
    other.pull(dev)
    assert dev.truth() == other.truth() == dev.clone("fresh").truth() == []


def test_the_versions_around_a_purged_one_stay_in_order(dev):
    ids = [dev.decide(text) for text in ("Use Redis", f"Use {WORD}", "Use Postgres")]
    dev.purge(ids[1])
    dev.commit()
    assert dev.truth() == dev.clone("fresh").truth() == ["Use Postgres"]


def test_a_branch_that_still_has_the_file_cannot_bring_the_text_back(dev):
    id = dev.decide(f"Use {WORD}")
    dev.commit()
    other = dev.worktree("old")
    assert other.truth() == [f"Use {WORD}"]
    assert "Other branches and worktrees" in dev.purge(id)[1]
    assert other.truth() == []
    assert "has been purged" in other.warnings()[0]
    other.file_of(id).unlink()
    assert not holds_word(other)


def test_a_copy_of_purged_text_is_kept_out_whichever_arrived_first(dev):
    id = dev.decide(f"Use {WORD}")
    dev.put("copy.md", f"use  {WORD}\n")
    assert len(dev.truth()) == 2
    dev.purge(id)
    dev.commit()
    for person in (dev, dev.clone("fresh")):
        assert person.truth() == []
        assert "copy.md: its text has been purged" in person.warnings()[0]


def test_saving_purged_text_on_purpose_brings_it_back_for_the_team(dev):
    dev.purge(dev.decide(f"Use {WORD}"))
    dev.decide(f"Use {WORD}")
    dev.commit()
    assert dev.truth() == dev.clone("fresh").truth() == [f"Use {WORD}"]


def test_two_people_who_purge_one_record_merge_cleanly(dev):
    id = dev.decide(f"Use {WORD}")
    dev.act(id, Action.PIN)
    dev.commit()
    other = dev.clone("dev-b")
    for person in (dev, other):
        person.purge(id)
        person.commit()
    dev.pull(other)
    assert (dev.entry(id).status, dev.warnings()) == (Status.FORGOTTEN, [])


def test_a_file_left_with_conflict_markers_goes_too(dev):
    id = dev.decide(f"Use {WORD}")
    dev.edit(id, "\nUse", "\n<<<<<<< HEAD\nUse")
    dev.purge(id)
    assert not holds_word(dev)


def test_purging_a_private_record_writes_no_file(dev):
    id = dev.decide(f"Use {WORD}", share=False)
    assert not dev.purge(id)
    assert not dev.files()
    assert dev.entry(id).purged


def test_a_record_purged_from_another_branch_goes_on_ending_the_one_before(dev):
    dev.decide("Use Redis")
    dev.commit()
    dev.git("switch", "-qc", "feature")
    id = dev.decide(f"Use {WORD}")
    dev.commit()
    dev.git("switch", "-q", "main")
    assert "Other branches" in dev.purge(id)[1]
    dev.commit()
    dev.git("merge", "-q", "--no-edit", "feature")
    assert dev.truth() == dev.clone("fresh").truth() == []


def test_purging_again_removes_a_file_that_was_left_behind(dev):
    id = dev.decide(f"Use {WORD}")
    before = (path := dev.file_of(id)).read_bytes()
    dev.purge(id)
    path.write_bytes(before)
    assert "has been purged" in dev.warnings()[0]
    dev.purge(id)
    assert (holds_word(dev), dev.warnings()) == (False, [])


def test_a_file_that_quotes_purged_text_is_named(dev):
    dev.put("quote.md", f"Someone wrote that the customer is {WORD}, which was wrong\n")
    dev.purge(dev.decide(f"The customer is {WORD}"))
    assert "quote.md: it quotes text that has been purged" in dev.warnings()[0]


@pytest.mark.parametrize("committed", [True, False])
def test_purging_again_after_git_undid_it_writes_the_tombstones_again(dev, committed):
    ids = [dev.decide(f"Use {WORD} {number}") for number in range(3)]
    start = dev.commit()
    other = dev.clone("dev-b")
    assert holds_word(other)
    dev.purge(ids[-1])
    first = dev.commit() if committed else start
    dev.git("reset", "-q", "--hard", start)
    dev.git("clean", "-fdq")
    assert "Commit the changes" in dev.purge(ids[-1])[0]
    assert [path.name[:6] for path in dev.files()] == ["purge-"] * 3
    assert not dev.purge(ids[-1])
    dev.commit()
    dev.git("merge", "-q", "--no-edit", first)
    other.pull(dev)
    for person in (dev, other, dev.clone("fresh")):
        assert (holds_word(person), person.truth(), person.warnings()) == (False, [], [])


def test_purging_again_spares_the_text_as_it_was_saved_on_purpose_since(dev):
    dev.purge(id := dev.decide(f"Use {WORD}"))
    dev.files("events")[0].unlink()
    dev.decide(f"Use {WORD}")
    dev.purge(id)
    dev.commit()
    assert dev.truth() == dev.clone("fresh").truth() == [f"Use {WORD}"]


@pytest.mark.parametrize("share", [True, False])
def test_a_long_history_is_resolved_no_more_often_than_a_short_one(dev, monkeypatch, share):
    loads, load = [], states.load
    monkeypatch.setattr(states, "load", lambda db, ids: loads.append(1) or load(db, ids))
    counts = []
    for versions in (3, 12):
        ids = [dev.decide(f"Build {versions} {n}", f"k{versions}", share) for n in range(versions)]
        dev.truth()
        loads.clear()
        dev.purge(ids[-1])
        counts.append(len(loads))
    assert counts[1] <= counts[0] + 2
