import subprocess

import pytest

from core.model.drafts import Draft
from core.model.ids import derived_id
from core.project.git import find_checkout
from core.project.location import locate
from core.project.ownership import record
from tests.scratch import git


@pytest.fixture
def reftable(tmp_path):
    root = tmp_path / "reftable"
    made = subprocess.run(
        ["git", "init", "-q", "-b", "first", "--ref-format=reftable", root], capture_output=True
    )
    if made.returncode:
        pytest.skip("Reftables need git 2.45 or later.")
    return root


def test_a_reftable_repository_has_its_branches_commits_and_renames(reftable, tmp_path):
    checkout = find_checkout(str(reftable))
    assert (checkout.branch(), checkout.commit()) == ("first", None)
    git(reftable, "commit", "-q", "--allow-empty", "-m", "Begin")
    commit = git(reftable, "rev-parse", "HEAD")
    git(reftable, "branch", "-m", "second")
    git(reftable, "branch", "-m", "größe/third")
    git(reftable, "worktree", "add", "-q", tmp_path / "linked")
    git(reftable, "update-ref", "refs/remotes/origin/stable", commit)
    git(reftable, "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/stable")
    linked = find_checkout(str(tmp_path / "linked"))
    assert checkout.branch_names() == ["größe/third", "second", "first"]
    assert (checkout.commit(), linked.branch(), linked.commit()) == (commit, "linked", commit)
    assert not any(map(checkout.has_branch, ["first", "größe", "link"]))
    assert checkout.trunks()[0] == "stable"
    assert checkout.is_only_begun("linked") and not checkout.is_only_begun("größe/third")
    git(linked.root, "checkout", "-q", "--detach")
    assert (linked.branch(), linked.commit()) == (None, commit)


def test_refs_that_git_cannot_give_are_no_branch_and_lose_no_write(project, memory, monkeypatch):
    (project / ".git/reftable").mkdir()
    (project / ".git/HEAD").write_text("ref: refs/heads/.invalid\n", encoding="utf-8")
    monkeypatch.setenv("PATH", "")
    monkeypatch.setenv("USER", "login")
    who = memory.write(Draft("Totals round up")).entry.record.provenance
    assert (who.author, who.branch, who.commit) == ("login", None, None)


def test_finding_a_known_project_and_its_branch_runs_no_git(project, memory, monkeypatch):
    memory.write(Draft("Totals round up"))
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: pytest.fail("Git was run."))
    found = locate(project)
    assert found.has_store and found.checkout.commit()
    assert found.checkout.branch_names() == ["main"]


def test_remotes_that_git_could_not_list_are_learned_at_the_next_commit(
    project, memory, monkeypatch
):
    git(project, "remote", "add", "origin", "https://example.invalid/team/shop.git")
    with monkeypatch.context() as without_git:
        without_git.setenv("PATH", "")
        memory.write(Draft("Totals round up"))
    folder = memory.project.folder
    assert record(folder)["remotes"] == "unknown"
    git(project, "commit", "-q", "--allow-empty", "-m", "Go on")
    assert locate(project).folder == folder
    assert record(folder)["remotes"] == derived_id("example.invalid/team/shop")


def test_a_branch_is_found_far_into_packed_refs_and_a_rename_far_into_its_log(project):
    commit = git(project, "rev-parse", "HEAD")
    others = "".join(f"{commit} refs/heads/a/{number:06}\n" for number in range(30_000))
    (project / ".git/packed-refs").write_bytes(others.encode())
    log = project / ".git/logs/refs/heads/main"
    log.write_bytes(log.read_bytes() * 10_000)
    git(project, "branch", "-m", "trunk")
    git(project, "pack-refs", "--all")
    checkout = find_checkout(str(project))
    assert (checkout.commit(), checkout.branch_names()) == (commit, ["trunk", "main"])
    assert checkout.has_branch("a/029999") and not checkout.has_branch("a/030000")


def when(condition):
    return f'[includeIf "{condition}"]\n\tpath = work.inc\n'


@pytest.mark.parametrize(
    "config, name",
    [
        ("[include]\npath = ~/work.inc", "dev-b"),
        ("[include]\npath = work.inc\n[user]\nname = later", "later"),
        ("[include]\npath = absent.inc", "dev-a"),
        (when("gitdir:{top}/"), "dev-b"),
        (when("gitdir:{top}/shop"), "dev-a"),
        (when("gitdir:{top}/*/.git"), "dev-b"),
        (when("gitdir:{top}/*"), "dev-a"),
        (when("gitdir:shop/"), "dev-b"),
        (when("gitdir:hop/"), "dev-a"),
        (when("gitdir:[r-t]h?p/"), "dev-b"),
        (when("gitdir:[!s]hop/"), "dev-a"),
        (when("gitdir:SHOP/"), "dev-a"),
        (when("gitdir/i:SHOP/"), "dev-b"),
        (when("gitdir:~/"), "dev-a"),
        (when("gitdir:./"), "dev-a"),
        (when("onbranch:ma*"), "dev-b"),
        (when("onbranch:release/"), "dev-a"),
        (when("hasconfig:remote.*.url:https://example.invalid/**"), "dev-b"),
        (when("hasconfig:remote.*.url:https://example.invalid/*"), "dev-a"),
        (when("unknown:x"), "dev-a"),
        ('[User] Name = "dev; c" d # a comment', "dev; c d"),
        ('[user]\r\n\tname = dev\\\r\n-\\"c\\" ; a comment\r\n', 'dev-"c"'),
        ('[user "other"]\nname = dev-c\n[user]\n# name = dev-d', "dev-a"),
        ("[author]\nname = dev-c\n[user]\nname = dev-d", "dev-c"),
    ],
)
def test_the_author_is_the_one_that_git_gives(project, tmp_path, config, name):
    git(project, "remote", "add", "origin", "https://example.invalid/team/shop.git")
    (tmp_path / "user/work.inc").write_text("[user]\nname = dev-b\n", encoding="utf-8")
    with (tmp_path / "user/.gitconfig").open("ab") as file:
        file.write(config.format(top=tmp_path.as_posix()).encode() + b"\n")
    assert git(project, "var", "GIT_AUTHOR_IDENT").startswith(name.rstrip('"'))
    assert find_checkout(str(project)).author() == name


def test_a_worktree_can_have_an_author_of_its_own(project, tmp_path):
    git(project, "worktree", "add", "-q", linked := tmp_path / "linked")
    git(project, "config", "extensions.worktreeConfig", "true")
    git(linked, "config", "--worktree", "user.name", "dev-b")
    assert [find_checkout(str(root)).author() for root in (project, linked)] == ["dev-a", "dev-b"]


def test_a_git_that_refuses_the_folder_loses_no_write_and_no_remote(project, memory, monkeypatch):
    git(project, "remote", "add", "origin", "https://example.invalid/team/shop.git")
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")  # git's own switch for its tests
    who = memory.write(Draft("Totals round up")).entry.record.provenance
    assert (who.author, who.branch) == ("dev-a", "main")
    assert record(memory.project.folder)["remotes"] == derived_id("example.invalid/team/shop")
