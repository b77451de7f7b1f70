import errno
import os
import shutil

import pytest

from core.api import Memory
from core.health import notices, stores
from core.project import ownership
from core.project.location import locate
from tests.core.project.test_project import save, texts
from tests.scratch import git, make_repository


@pytest.fixture(params=["one disk", "two disks"])
def disks(request, monkeypatch):
    """On two, the store cannot keep a hard link into the repository."""

    def refuse(*_):
        raise OSError(errno.EXDEV, "Invalid cross-device link")

    if request.param == "two disks":
        monkeypatch.setattr(os, "link", refuse)


@pytest.fixture
def plain(tmp_path):
    (folder := tmp_path / "plain").mkdir()
    if not ownership.birth(str(folder)):
        pytest.skip("This file system keeps no creation times.")
    return folder


def clone(source, root):
    git(root.parent, "clone", "-q", source, root)
    return root


def told(folder):
    return notices.notice(locate(folder)) or ""


@pytest.mark.parametrize("old_has_git", [True, False])
@pytest.mark.parametrize("new_has_git", [True, False])
def test_a_new_project_at_a_deleted_ones_path_starts_empty_and_can_link_its_store(
    plain, old_has_git, new_has_git
):
    name = os.path.basename(save(make_repository(plain) if old_has_git else plain, "old").folder)
    shutil.rmtree(plain)
    (plain / "src").mkdir(parents=True)
    if new_has_git:
        make_repository(plain)
    assert texts(plain / "src") == texts(plain) == set()
    save(plain, "new")
    if new_has_git or not old_has_git:
        assert f"projects link {name}" in told(plain)
    assert (told(plain), texts(plain)) == ("", {"new"})
    with Memory(str(plain)) as memory:
        stores.link(memory.ws, name, force=True)
    assert texts(plain) == {"old"}


def test_a_folder_keeps_its_memory_when_emptied_or_restored_with_the_store(plain, home):
    save(plain, "kept")
    (plain / "file").touch()
    assert texts(plain) == {"kept"}
    (plain / "file").unlink()
    assert texts(plain) == {"kept"}
    for folder in (plain, home):
        shutil.copytree(folder.rename(folder.with_suffix(".old")), folder)
    assert texts(plain) == {"kept"}


def test_a_fresh_clone_in_the_same_place_keeps_the_memory(project, tmp_path, disks):
    save(root := clone(project, tmp_path / "work"), "kept")
    shutil.rmtree(root)
    assert (texts(clone(project, root)), told(root)) == ({"kept"}, "")
    assert texts(root.rename(tmp_path / "moved")) == {"kept"}
    assert (texts(clone(project, root)), told(root)) == (set(), "")


def test_a_clone_of_another_repository_in_that_place_does_not(project, tmp_path):
    fork = clone(project, tmp_path / "fork")
    save(root := clone(project, tmp_path / "work"), "old")
    shutil.rmtree(root)
    assert texts(clone(fork, root)) == set()


@pytest.mark.parametrize("remote", [True, False])
def test_a_repository_begun_here_is_known_in_its_clone(tmp_path, remote):
    git(tmp_path, "init", "-q", root := tmp_path / "work")
    save(root, "kept")
    git(root, "commit", "-q", "--allow-empty", "-m", "Start")
    git(tmp_path, "clone", "-q", "--bare", root, server := tmp_path / "server.git")
    if remote:
        git(root, "remote", "add", "origin", server.as_uri())
    assert texts(root) == {"kept"}
    shutil.rmtree(root)
    assert texts(clone(server, root)) == {"kept"}


def test_a_clone_in_the_place_of_a_repository_that_has_moved_takes_nothing(project, tmp_path):
    save(root := clone(project, tmp_path / "work"), "kept")
    moved = root.rename(tmp_path / "user" / "work")
    assert (texts(clone(project, root)), texts(moved)) == (set(), {"kept"})


def test_an_unused_copy_takes_nothing_when_the_original_has_moved_far(project, tmp_path, disks):
    save(project, "original")
    shutil.copytree(project, copy := tmp_path / "copy")
    moved = project.rename(tmp_path / "user" / "archived")
    assert (texts(copy), texts(moved)) == (set(), {"original"})


def test_a_password_in_a_remote_is_not_kept(project):
    git(project, "remote", "add", "origin", "https://dev:zanzibar@example.invalid/shop.git")
    with open(os.path.join(save(project, "x").folder, "project.json"), encoding="utf-8") as file:
        assert "zanzibar" not in file.read()


def test_a_store_folder_that_is_gone_is_told_of(project):
    shutil.rmtree(save(project, "x").folder)
    assert "so it starts empty" in told(project)


@pytest.mark.parametrize("has_git", [True, False])
def test_finding_an_unchanged_project_writes_nothing(plain, monkeypatch, has_git):
    folder = save(make_repository(plain) if has_git else plain, "x").folder
    monkeypatch.setattr(os, "replace", lambda *_: pytest.fail("It wrote a file."))
    monkeypatch.setattr(ownership, "birth", lambda _: pytest.fail("It asked for a creation time."))
    assert locate(plain).folder == folder
