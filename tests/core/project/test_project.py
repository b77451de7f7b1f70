import os
import re
import shutil
import stat
import sys

import pytest

from core.api import Memory
from core.model.drafts import Draft
from core.model.errors import BadInput
from core.project.git import find_checkout
from tests.scratch import git, make_repository


def save(folder, text):
    with Memory(str(folder)) as memory:
        memory.write(Draft(text))
        return memory.project


def texts(folder):
    with Memory(str(folder)) as memory:
        return {entry.record.text for entry in memory.entries()}


def test_store_is_one_file_in_a_private_folder_named_for_the_project(project, home):
    folder = save(project, "x").folder
    assert re.fullmatch(r"proj_shop_[a-z2-7]+", os.path.basename(folder))
    assert len(list(home.rglob("*.db"))) == 1
    if sys.platform != "win32":
        assert stat.S_IMODE(home.stat().st_mode) == stat.S_IMODE(os.stat(folder).st_mode) == 0o700


def test_reading_a_project_without_a_store_creates_nothing(project, home):
    before = set(project.rglob("*"))
    assert texts(project) == set()
    assert not home.exists()
    assert set(project.rglob("*")) == before


def test_repositories_with_the_same_folder_name_are_apart(tmp_path):
    north, south = (make_repository(tmp_path / side / "api") for side in ("north", "south"))
    save(north, "listens on 7010")
    assert texts(south) == set()


def test_subdirectories_symlinks_and_worktrees_are_one_project(project, tmp_path):
    save(project, "kept")
    git(project, "worktree", "add", "-q", tmp_path / "linked")
    (tmp_path / "linked/pkg/util").mkdir(parents=True)
    (tmp_path / "alias").symlink_to(project, target_is_directory=True)
    assert texts(tmp_path / "linked/pkg/util") == texts(tmp_path / "alias") == {"kept"}


def test_memory_survives_a_move_and_the_old_path_starts_empty(project, tmp_path):
    save(project, "kept")
    project.rename(tmp_path / "renamed")
    assert texts(make_repository(project)) == set()
    assert texts(tmp_path / "renamed") == {"kept"}


def test_copy_of_a_repository_gets_its_own_store(project, tmp_path):
    save(project, "original")
    shutil.copytree(project, tmp_path / "copy")
    save(tmp_path / "copy", "copied")
    assert (texts(project), texts(tmp_path / "copy")) == ({"original"}, {"copied"})


def test_without_git_the_project_is_the_nearest_store_and_git_init_keeps_it(tmp_path):
    plain = tmp_path / "plain"
    (plain / "deep").mkdir(parents=True)
    save(plain, "before git")
    assert texts(plain / "deep") == {"before git"}
    make_repository(plain)
    assert texts(plain / "deep") == {"before git"}
    plain.rename(tmp_path / "moved")
    plain.mkdir()
    assert (texts(tmp_path / "moved"), texts(plain)) == ({"before git"}, set())


def test_one_repository_can_have_a_store_in_each_of_two_homes(project, tmp_path, monkeypatch):
    save(project, "first home")
    with monkeypatch.context() as patch:
        patch.setenv("BACKSTORY_HOME", str(tmp_path / "other"))
        save(project, "second home")
        assert texts(project) == {"second home"}
    assert texts(project) == {"first home"}


def test_an_id_file_cannot_lead_outside_the_home(project, home):
    (project / ".git/backstory-id").write_text("proj_a/../../elsewhere", encoding="utf-8")
    assert os.path.dirname(save(project, "x").folder) == str(home)


def test_missing_project_folder_is_named(tmp_path):
    with pytest.raises(BadInput, match="does not exist"):
        Memory(str(tmp_path / "absent"))


def test_branch_commit_and_author_are_read_without_running_git(project):
    git(project, "checkout", "-q", "-b", "feature/x")
    git(project, "pack-refs", "--all")
    checkout = find_checkout(str(project))
    assert (checkout.branch(), checkout.author()) == ("feature/x", "dev-a")
    assert checkout.commit() == git(project, "rev-parse", "HEAD")
    git(project, "checkout", "-q", "--detach")
    assert (checkout.branch(), checkout.commit()) == (None, git(project, "rev-parse", "HEAD"))


@pytest.mark.parametrize("seen_first", [True, False])
def test_a_copy_does_not_take_the_store_when_the_original_is_renamed(project, seen_first):
    save(project, "original")
    copy, renamed = project.with_name("copy"), project.with_name("renamed")
    shutil.copytree(project, copy)
    if seen_first:
        assert texts(copy) == set()
    project.rename(renamed)
    assert (texts(copy), texts(renamed)) == (set(), {"original"})


def test_memory_follows_a_repository_that_was_moved_by_copying_and_deleting(project):
    save(project, "kept")
    shutil.copytree(project, project.with_name("moved"))
    shutil.rmtree(project / ".git", ignore_errors=True)
    assert texts(project.with_name("moved")) == {"kept"}


@pytest.mark.parametrize("container", ["home", "home under git", "parent of a repository"])
def test_folders_in_a_mere_container_are_projects_of_their_own(tmp_path, container):
    top = tmp_path / ("user" if "home" in container else "work")
    for name in ("north", "south"):
        (top / name).mkdir(parents=True)
    if container != "home":
        make_repository(top if "home" in container else top / "library")
    save(top, "of the container")
    save(top / "north", "of north")
    found = [texts(folder) for folder in (top, top / "north", top / "south")]
    assert found == [{"of the container"}, {"of north"}, set()]


def test_a_copy_that_takes_the_place_of_a_renamed_original_starts_empty(project):
    save(project, "original")
    renamed = project.rename(project.with_name("renamed"))
    shutil.copytree(renamed, project)
    assert (texts(project), texts(renamed)) == (set(), {"original"})
