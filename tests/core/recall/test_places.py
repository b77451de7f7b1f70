"""A memory names its branch, package or repository wherever it may not hold."""

import pytest

from core.learn.capture import Capture
from core.model.drafts import Draft
from core.model.records import Actor, Kind, Origin
from core.project.sessions import project_of
from core.recall.digest import build
from core.recall.page import Request
from core.store import turns
from tests.core.learn.talk import append, tool, user
from tests.scratch import git, make_repository

HOOK = Actor(Origin.HOOK, "claude", "s1")
LINES = [f"line {number}\n" for number in range(20)]


@pytest.fixture
def digest(open_memory, project):
    return lambda folder=project, **asked: build(open_memory(folder).ws, Request(**asked)).text


def commit(folder, name, lines, subject="wip"):
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text("".join(lines), encoding="utf-8")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", subject)


@pytest.fixture
def side(open_memory, project, tmp_path):
    """A worktree in which a note was saved before anything was committed."""
    commit(project, "Makefile", LINES)
    git(project, "worktree", "add", "-q", "-b", "spike", folder := tmp_path / "side")
    open_memory(folder).write(Draft(text="Start it with make traced."))
    return folder


@pytest.mark.parametrize("how", ["merge", "squash", "squash beside another change"])
def test_a_memory_names_its_branch_elsewhere_until_the_merge(digest, project, side, how):
    assert "from the unmerged branch spike" in digest()
    commit(side, "Makefile", [*LINES, "traced:\n"])
    if "another" in how:
        commit(project, "Makefile", ["first\n", *LINES])
    assert "from the unmerged branch spike" in digest() and "spike" not in digest(side)
    git(project, "merge", "-q", "--no-commit", "--no-ff" if how == "merge" else "--squash", "spike")
    git(project, "commit", "-qm", "Trace")
    assert "make traced" in digest() and "spike" not in digest()
    git(project, "worktree", "remove", side)
    git(project, "branch", "-D", "spike")
    assert "spike" not in digest()


def test_a_memory_from_a_branch_that_was_thrown_away_still_names_it(digest, project, side):
    commit(side, "Makefile", ["traced:\n"])
    digest()
    git(project, "worktree", "remove", side)
    git(project, "branch", "-D", "spike")
    assert "from the branch spike" in digest()


def test_git_is_not_asked_again_while_neither_branch_moves(digest, side, monkeypatch):
    commit(side, "Makefile", ["traced:\n"])
    first = digest()
    monkeypatch.setattr("core.project.since.is_merged", lambda *_: pytest.fail("Git was asked."))
    assert digest() == first


@pytest.fixture
def packages(project):
    for name in ("ledger", "web"):
        commit(project, f"{name}/package.json", ["{}"])
    return project / "ledger", project / "web"


def test_only_a_rule_about_this_package_names_it_and_only_elsewhere(open_memory, digest, packages):
    ledger, web = packages
    Capture(open_memory(ledger, HOOK).ws).prompt("Always indent with four spaces in this package.")
    Capture(open_memory(ledger, HOOK).ws).prompt("Never commit generated files.")
    assert "(in ledger/): Always indent" in digest(web) and digest(web).count("ledger") == 1
    assert "four spaces" in digest(ledger) and "ledger" not in digest(ledger)


def test_one_packages_rule_does_not_end_anothers(open_memory, digest, packages):
    ledger, web = packages
    Capture(open_memory(ledger, HOOK).ws).prompt("Always indent with spaces in this package.")
    other = Actor(Origin.HOOK, "claude", "s2")
    Capture(open_memory(web, other).ws).prompt("Always indent with tabs in this package.")
    assert "(in ledger/): Always indent with spaces" in digest()
    assert "(in web/): Always indent with tabs" in digest()


def test_each_package_keeps_its_own_handoff_and_notes(open_memory, digest, packages):
    for folder in packages:
        open_memory(folder).write(
            Draft(text="Paused.", kind=Kind.HANDOFF, next=f"ship {folder.name}")
        )
    assert "ship ledger" in digest(packages[0]) and "ship web" not in digest(packages[0])
    open_memory(packages[0]).write(Draft(text="This package is built with tsup."))
    assert "(in ledger/): This package" in digest(packages[1])


@pytest.mark.parametrize("changes_folder", [True, False])
def test_what_is_learned_in_another_repository_is_not_this_ones(
    memory, open_memory, digest, project, tmp_path, changes_folder
):
    memory.ws.create_store()
    mailer, log = make_repository(tmp_path / "mailer"), tmp_path / "log"

    def capture(folder):
        opened = open_memory(project, HOOK)
        cwd = str(folder if changes_folder else project)
        opened.ws.project = project_of(memory.project.home, None, cwd, str(project))
        return Capture(opened.ws)

    edit = tool("Edit", file_path=str(mailer / "bounce.py"))
    capture(mailer).turn(append(log, user("Fix the bounces of the mailer."), *edit), "Fixed.")
    capture(mailer).prompt(rule := "Always indent with tabs.")
    capture(mailer).command(f"cd {mailer} && make", False, "make: cc: command not found")
    capture(mailer).turn(append(log, user(rule)), "Reformatted. Next step: retry soft bounces.")
    assert "tabs" in digest(session="s1") and "another repository, mailer" in digest(session="s1")
    assert "tabs" not in digest() and "bounce" not in digest()
    read = " ".join(turn.text for turn in turns.of_session(memory.ws.db, memory.ws.view, "s1"))
    assert "tabs" not in read and "make" not in read

    edit = tool("Edit", file_path=str(project / "cart.py"))
    capture(project).turn(append(log, user("Round the total."), *edit), "Rounded.")
    capture(project).prompt("Never commit generated files.")
    assert "generated files" in digest()
