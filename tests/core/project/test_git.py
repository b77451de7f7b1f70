import shutil
from pathlib import Path

import pytest

from core.project.git import find_checkout
from tests.scratch import git

#: Written by git 2.56 with blocks of 256 bytes. It renamed "first" to "second" to "größe/third",
#: packed the refs, deleted "topic/20" and added a worktree. `branches.txt` is what it then listed.
REFTABLES = Path(__file__).with_name("reftables")


@pytest.fixture(params=["sha1", "sha256"])
def tips(request, project, tmp_path):
    """Turns the project and a worktree into reftable ones, and gives each branch's commit."""
    git(project, "worktree", "add", "-q", tmp_path / "linked")
    for name, git_dir in (("main", ".git"), ("linked", ".git/worktrees/linked")):
        shutil.copytree(REFTABLES / request.param / name, project / git_dir / "reftable")
        (project / git_dir / "HEAD").write_text("ref: refs/heads/.invalid\n", encoding="utf-8")
    shutil.rmtree(project / ".git/refs/heads")
    lines = (REFTABLES / request.param / "branches.txt").read_text(encoding="utf-8").splitlines()
    return {name: commit for commit, name in map(str.split, lines)}


def test_a_reftable_repository_has_its_branches_commits_and_renames(project, tmp_path, tips):
    for root, branch in ((project, "größe/third"), (tmp_path / "linked", "linked")):
        checkout = find_checkout(str(root))
        assert (checkout.branch(), checkout.commit()) == (branch, tips[branch])
    checkout = find_checkout(str(project))
    assert all(map(checkout.has_branch, tips))
    assert not any(map(checkout.has_branch, ["topic/20", "topic/2", "a", "zz", "first"]))
    assert checkout.branch_names() == ["größe/third", "second", "first"]


def test_a_reftable_that_is_cut_short_gives_no_wrong_branch_and_no_error(project, tips):
    checkout = find_checkout(str(project))
    for table in (project / ".git/reftable").glob("*.ref"):
        whole = table.read_bytes()
        for size in range(0, len(whole), 37):
            table.write_bytes(whole[:size])
            assert checkout.branch_names()[0] in ("größe/third", None)
        table.write_bytes(whole)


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


def test_a_configuration_that_includes_itself_is_read_once(project):
    with (project / ".git/config").open("a", encoding="utf-8") as file:
        file.write("[include]\n" + "path = config\n" * 20 + "[user]\nname = dev-b\n")
    assert find_checkout(str(project)).author() == "dev-b"
