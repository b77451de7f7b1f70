"""A purge reaches the folders and projects that a memory has been in."""

import shutil
from pathlib import Path

import pytest

from core.model.errors import BadInput
from core.model.records import Action, Scope
from core.notes import moving
from core.recall.search import semantics
from core.share.scopes import linking
from core.upkeep import backups
from core.upkeep.purge import purging

SECRET = "My safe opens to emu lime pie."


def purge(place, id):
    return "\n".join(place.do(lambda memory: purging.purge(memory.ws, id)).lines())


def sync(place):
    place.do(lambda memory: semantics.sync_others(memory.ws))


@pytest.fixture
def disk(shop, tmp_path):
    """It has the personal folder, with a secret and another memory."""
    shop.configure("personal_folder", str(tmp_path / "disk" / "memory"))
    shop.note("Sign commits.", key="sign", personal=True)
    shop.note(SECRET, key="safe", personal=True)
    return tmp_path / "disk"


@pytest.mark.parametrize("moves_on", [False, True])
def test_a_folder_that_is_away_is_named_and_cleared_when_it_is_back(
    shop, disk, tmp_path, holding, moves_on
):
    if moves_on:
        shop.configure("personal_folder", str(tmp_path / "new"))
    away = shutil.move(disk, tmp_path / "away")
    assert str(disk / "memory") in purge(shop, "safe")
    assert (shop.texts(), disk.exists()) == (["Sign commits."], False)
    shutil.move(away, disk)
    sync(shop)
    assert (holding(tmp_path, "emu lime"), shop.texts()) == ([], ["Sign commits."])
    current = tmp_path / "new" if moves_on else disk
    assert len(list(current.rglob("purge-*.md"))) == len(holding(disk, "Sign commits.")) == 1


def test_no_other_change_makes_a_missing_folder_anew(shop, disk, tmp_path):
    shutil.move(disk, tmp_path / "away")
    with pytest.raises(BadInput, match="is gone"):
        shop.do(lambda memory: memory.act("safe", Action.FORGET))
    shop.note("Sign tags too.", key="sign", personal=True)
    assert (sorted(shop.texts()), disk.exists()) == ([SECRET, "Sign tags too."], False)


def test_an_earlier_folder_loses_a_hand_written_file_and_the_events_on_it(shop, disk, holding):
    (disk / "memory" / "pin.md").write_text("The pin is under the teapot.", encoding="utf-8")
    (id,) = (hit.entry.id for hit in shop.search("teapot").hits)
    shop.do(lambda memory: memory.act(id, Action.PIN, "the teapot matters"))
    shop.configure("personal_folder", None)
    purge(shop, id)
    assert holding(disk.parent, "teapot") == [] and holding(disk, SECRET)


def test_what_was_proposed_to_a_link_is_named_even_once_it_is_unlinked(shop, handbook, holding):
    shop.link(handbook)
    id = shop.note(SECRET)
    there = shop.do(lambda memory: moving.propose(memory.ws, id)).id
    shop.do(lambda memory: linking.unlink(memory.ws, "handbook"))
    assert there[:8] in purge(shop, id)
    purge(handbook, there)
    assert there[:8] not in purge(shop, id) and holding(shop.folder.parent, "emu lime") == []


def test_a_project_that_cannot_be_cleared_is_named_and_keeps_its_backups(shop, blog):
    blog.note("Posts are Markdown.")
    backup = blog.do(lambda memory: backups.back_up(memory.ws))
    Path(blog.do(lambda memory: memory.project.database)).write_bytes(b"damaged" * 1000)
    said = purge(shop, shop.note(SECRET, personal=True))
    assert f"It may remain in the project at {blog.folder}" in said and Path(backup.path).exists()


def test_a_personal_purge_does_not_hide_the_same_words_that_a_project_saves(shop):
    purge(shop, shop.note(SECRET, personal=True))
    shop.note(SECRET, share=True)
    sync(shop)
    assert shop.texts(Scope.PROJECT) == [SECRET]


def test_another_projects_only_copy_of_a_lost_store_is_named_and_kept(shop, blog):
    blog.note(f"I heard: {SECRET}")
    blog.do(lambda memory: backups.back_up(memory.ws))
    Path(blog.do(lambda memory: memory.project.database)).unlink()
    blog.note("A fresh start.")
    (lost,) = Path(blog.do(lambda memory: memory.project.folder)).glob("backups/*-lost.db")
    assert str(lost) in purge(shop, shop.note(SECRET, personal=True)) and lost.exists()
