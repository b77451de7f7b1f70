import shutil

import pytest

from core.health.review import pending
from core.model.drafts import Draft
from core.model.errors import BadInput
from core.model.records import Action, Kind, Scope
from core.upkeep.purge import purging
from tests.scratch import git


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "dotfiles" / "memory"


def test_git_carries_personal_memory_and_its_changes_between_machines(
    place, shop, tmp_path, holding
):
    dotfiles = place("dotfiles").folder
    shop.note("Sign every commit.", personal=True)
    shop.note("Prices are cents.", share=True)
    shop.configure("personal_folder", str(dotfiles / "memory"))
    assert len(holding(dotfiles, "Sign every commit.")) == 1
    shop.note("Use tabs.", key="indent", kind=Kind.PREFERENCE, personal=True)
    secret = shop.note("My desk is by the zeppelin hangar.", personal=True)
    assert len(list(dotfiles.glob("memory/preferences/*.md"))) == 1 and not holding(
        dotfiles, "cents"
    )
    git(dotfiles, "add", "-A"), git(dotfiles, "commit", "-qm", "Memory")
    git(tmp_path, "clone", "-q", dotfiles, clone := tmp_path / "laptop-dotfiles")

    laptop = place("laptop", home=tmp_path / "laptop-data")
    laptop.configure("personal_folder", str(clone / "memory"))
    assert laptop.digest().text.count("(personal)") == 3
    laptop.settle()
    receipt = shop.do(
        lambda memory: memory.write(Draft("Use spaces.", key="indent", personal=True))
    )
    assert "team" not in receipt.summary() and not receipt.warnings
    shop.do(lambda memory: purging.purge(memory.ws, secret))
    git(dotfiles, "add", "-A"), git(dotfiles, "commit", "-qm", "More"), git(clone, "pull", "-q")
    assert sorted(laptop.texts()) == ["Sign every commit.", "Use spaces."]
    assert "zeppelin" not in laptop.digest().text


def test_a_file_written_by_hand_is_read_and_the_rest_of_the_folder_is_not(shop, folder):
    (folder / "nvim").mkdir(parents=True)
    (folder / "nvim" / "plugin.md").write_text("Not a memory.", encoding="utf-8")
    (folder / "style.md").write_text("Use tabs.", encoding="utf-8")
    shop.configure("personal_folder", str(folder))
    shop.settle()
    (folder / "style.md").write_text("Use spaces.", encoding="utf-8")
    assert "Use spaces." in shop.digest().text and shop.texts() == ["Use spaces."]


def test_what_was_said_gets_its_file_once_it_is_accepted(shop, folder, holding):
    shop.configure("personal_folder", str(folder))
    shop.say("In all my repos, never use eval.")
    id = shop.do(lambda memory: pending(memory.ws)).proposals[0].id
    assert holding(folder, "eval") == []
    shop.do(lambda memory: memory.act(id, Action.ACCEPT))
    assert len(holding(folder, "never use eval")) == 1


def test_changing_or_unsetting_the_folder_loses_nothing(shop, folder, tmp_path, holding):
    shop.configure("personal_folder", str(folder))
    shop.note("Use tabs.", personal=True)
    for value in (str(tmp_path / "other"), None):
        shop.configure("personal_folder", value)
        assert shop.texts(Scope.PERSONAL) == ["Use tabs."]
    shop.note("Sign commits.", personal=True)
    assert holding(tmp_path / "other", "Use tabs.") and not holding(tmp_path / "other", "Sign")
    shop.configure("personal_folder", str(folder))
    assert len(list(folder.rglob("*.md"))) == len(shop.texts()) == 2


def test_a_folder_that_is_away_is_reported_and_catches_up(shop, folder, tmp_path, holding):
    shop.configure("personal_folder", str(folder))
    shop.note("Use tabs.", personal=True)
    shop.settle()
    shutil.move(folder, tmp_path / "away")
    assert "Use tabs." in shop.digest().text and "is gone" in shop.warnings[0]
    shop.note("Sign commits.", personal=True)
    shutil.move(tmp_path / "away", folder)
    assert len(shop.texts()) == 2 and holding(folder, "Sign commits.")


def test_only_the_person_names_the_folder(shop, folder, home):
    (shop.folder / ".backstory").mkdir()
    (shop.folder / ".backstory" / "config.toml").write_text(
        f"personal_folder = '{folder}'", "utf-8"
    )
    shop.note("Use tabs.", personal=True)
    assert not folder.exists() and "only the user layer" in shop.warnings[0]
    with pytest.raises(BadInput, match="only the user layer"):
        shop.configure("personal_folder", str(folder), "private")
    (home / "config.toml").write_text("personal_folder = 'memory'", "utf-8")
    assert shop.texts() and "whole path" in shop.warnings[0]


def test_a_faulty_file_is_named_where_it_is(shop, tmp_path):
    (folder := tmp_path / "mine").mkdir()
    shop.configure("personal_folder", str(folder))
    shop.note("Write short commit messages.", personal=True)
    (path,) = folder.glob("notes/*.md")
    path.write_bytes(b"")
    shop.digest()
    assert [f"{folder}/notes/{path.name}: skipped" in told for told in shop.warnings] == [True]


def test_a_warning_names_a_personal_file_or_folder_as_it_is(shop, tmp_path):
    folder = tmp_path / ".backstory" / "memory"
    shop.configure("personal_folder", str(folder))
    shop.note("Use tabs.", personal=True)
    (folder / "empty.md").write_text("", encoding="utf-8")
    shop.texts()
    assert "empty.md: skipped" in shop.warnings[0] and shop.warnings[0].count(".backstory") == 1
    shutil.rmtree(folder)
    shop.texts()
    assert f"personal_folder, {folder}, is gone" in shop.warnings[0]
