import json

import pytest

from core.learn.capture import Capture
from core.learn.reflection import answers, requests
from core.model.drafts import Draft
from core.model.records import Actor, Kind, Origin
from core.work.last_state import open_elsewhere, where_work_stopped
from tests.core.learn.talk import append, tool, user
from tests.scratch import git


@pytest.fixture
def turn(open_memory, project, clock, tmp_path):
    """One turn of a session, which really changes the files that it `edits`."""

    def take(session, prompt, reply, *, edits=(), runs=(), folder=project):
        clock.advance(0.001)
        memory = open_memory(folder, Actor(Origin.HOOK, "claude", session), clock=clock)
        lines = [user(prompt)]
        for name in edits:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(prompt, encoding="utf-8")
            lines += tool("Edit", file_path=str(folder / name))
        for command, ok in runs:
            lines += tool("Bash", failed=not ok, command=command)
        Capture(memory.ws).prompt(prompt)
        Capture(memory.ws).turn(append(tmp_path / session, *lines), reply)

    return take


@pytest.fixture
def told(open_memory, project, clock):
    def read(folder=project, *, elsewhere=False):
        ws = open_memory(folder, clock=clock).ws
        found = open_elsewhere(ws) if elsewhere else where_work_stopped(ws, session=None)
        return "\n".join(f"{e.record.text}\nNext: {e.record.next}" for e in found)

    return read


def commit(folder, *names):
    for name in names:
        (folder / name).write_text(name, encoding="utf-8")
    git(folder, "add", "-A")
    git(folder, "commit", "-qm", "Work")


def test_the_task_is_named_and_not_the_goodbye(turn, told):
    turn("s1", "Add a coupon field to the cart.", "It is in.", edits=["cart.py"])
    turn("s1", "lovely stuff, heading home, catch you monday", "Have a good weekend.")
    assert told() == (
        "Edited for: Add a coupon field to the cart.\n"
        "Files changed, not committed: cart.py\nNext: None"
    )


@pytest.mark.parametrize(
    "how", [("commit", "-qm", "Coupons"), ("stash", "-q"), ("reset", "--hard")]
)
def test_nothing_is_said_of_changes_that_were_committed_or_put_away(turn, told, project, how):
    turn("s1", "Add a coupon field to the cart.", "It is in.", edits=["cart.py"])
    git(project, "add", "-A")
    assert "cart.py" in told()
    git(project, *how)
    assert told() == ""


def test_a_step_survives_committing_its_own_work_but_not_other_commits(turn, told, project):
    turn("s1", "Add a coupon field.", "It is in. Next step: validate it.", edits=["cart.py"])
    commit(project)
    assert told() == "Asked: Add a coupon field.\nNext: validate it."
    commit(project, "validation.py")
    assert told() == ""


@pytest.mark.parametrize("session", ["s1", "s2"])
def test_a_step_is_left_behind_by_other_work(turn, told, session):
    turn("s1", "Add a coupon field.", "It is in. Next step: validate it.", edits=["cart.py"])
    turn(session, "Rewrite the mail templates.", "They are rewritten.", edits=["mail.py"])
    assert "validate" not in told() and "mail.py" in told()


def test_a_step_is_in_doubt_once_a_later_session_is_set_to_work(turn, told):
    turn("s1", "Add a coupon field.", "It is in. Next step: task five.")
    turn("s2", "where is the coupon field defined", "In cart.py.")
    assert "task five" in told()
    turn("s3", "Please commence the fifth task.", "A subagent has it in hand.")
    assert told() == ""


def test_a_step_is_left_behind_after_a_month(turn, told, clock):
    turn("s1", "Add a coupon field.", "It is in. Next step: validate it.")
    clock.advance(31)
    assert told() == ""


@pytest.mark.parametrize(
    ("later", "named"),
    [
        ("the footer overlaps the basket icon", "the footer overlaps the basket icon"),
        ("Looks fine. Could you sort the basket by price?", "Could you sort the basket by price?"),
        ("yes please", "Add a coupon field."),
        ("no, it must be upper case", "Add a coupon field."),
        ("B - Fix every warning", "Add a coupon field."),
        ("TypeError: cart.total is undefined at sum (cart.js:12:7)", None),
        ("no, scrap that", None),
        ("why does the basket page load twice?", None),
    ],
)
def test_edits_are_put_down_to_the_latest_request_or_to_none(turn, told, later, named):
    turn("s1", "Add a coupon field.", "It is in.", edits=["cart.py"])
    turn("s1", later, "Changed as you say.", edits=["footer.css"])
    task = f"Edited for: {named}\n" if named else ""
    files = "cart.py, footer.css"
    if named not in (None, "Add a coupon field."):
        files = "footer.css\nAlso not committed, from other requests: cart.py"
    assert told() == f"{task}Files changed, not committed: {files}\nNext: None"


def test_with_no_request_to_name_the_agents_account_of_its_edits_is_given(turn, told):
    account = "The total is now worked out after the lines have loaded."
    turn("s1", "TypeError: cart.total is undefined (cart.js:12:7)", account, edits=["cart.js"])
    turn("s1", "why is tax added last?", "Because discounts must come off the price first.")
    assert told().startswith(f"The agent said after its last edit: {account}\n")
    turn("s1", "RangeError: tax.rate (tax.js:3:1)", None, edits=["tax.js"])
    turn("s1", "what time is it in Lisbon?", "It is a quarter past nine in the morning there.")
    assert told() == "Files changed, not committed: cart.js, tax.js\nNext: None"


def test_a_request_that_changed_nothing_is_not_given_the_edits_before_it(turn, told):
    turn("s1", "Add a coupon field.", "It is in.", edits=["cart.py"])
    turn("s1", "Please review the mail templates.", "They read well.")
    assert "coupon" in told() and "mail" not in told()


def test_a_request_that_was_committed_is_not_named_for_later_edits(turn, told):
    turn("s1", "Add a coupon field.", "Shall I tidy up?", runs=[("git commit -am Coupons", True)])
    turn("s1", "go ahead", "It is tidy.", edits=["mail.py"])
    assert told() == "Files changed, not committed: mail.py\nNext: None"


@pytest.mark.parametrize("reply", ["Done.", "The basket is sorted by price."])
def test_a_request_that_was_cut_off_is_open_until_it_has_a_reply(turn, told, reply):
    turn("s1", "Add a coupon field.", "It is in.")
    turn("s1", "Can you sort the basket by price?", None)
    assert told() == "Asked, with no reply yet: Can you sort the basket by price?\nNext: None"
    turn("s1", "carry on", reply)
    assert told() == ""


def test_a_goodbye_with_no_reply_or_a_cut_off_turn_that_committed_is_not_open(turn, told):
    turn("s1", "Add a coupon field.", None, edits=["cart.py"], runs=[("git commit -am C", True)])
    assert told() == ""
    turn("s2", "Add a discount field.", "It is in.")
    turn("s2", "thanks, bye", None)
    assert told() == ""


def test_a_step_is_in_doubt_once_a_later_session_has_run_something(turn, told):
    turn("s1", "Add a coupon field.", "It is in. Next step: migrate and seed the database.")
    turn("s2", "where were we?", "At the database.", runs=[("git status", True)])
    assert "seed" in told()
    turn("s3", "go on", "The tables are there.", runs=[("make migrate", True)])
    assert told() == ""


def test_files_that_git_would_not_commit_and_the_hosts_plans_are_not_listed(turn, told, project):
    (project / ".gitignore").write_text(".env\n", encoding="utf-8")
    commit(project)
    turn("s1", "Add a coupon field.", "It is in.", edits=["cart.py", ".env", ".cursor/plans/a.md"])
    assert "not committed: cart.py\n" in told()


def test_a_check_left_failing_is_named_though_no_request_can_be(turn, told):
    turn("s1", "Fix the cart total.", "I need the log.")
    turn("s1", "AssertionError: expected total 12, got 10", "Hm.", runs=[("pytest -q", False)])
    assert told() == "Failed when last run: `pytest -q`\nNext: None"


def test_a_check_that_failed_while_a_question_was_answered_is_not_open(turn, told):
    turn("s1", "why is the total rounded?", "For tax.", runs=[("pytest --bad-flag", False)])
    assert told() == ""


@pytest.mark.parametrize(
    "reply", ["A subagent committed it.", "PR #7 is ready to merge.", "The branch has two commits."]
)
def test_work_that_was_sent_on_unseen_is_not_called_uncommitted(turn, told, reply):
    turn("s1", "Add a coupon field.", "It is in. Nothing is committed.", edits=["cart.py"])
    assert "cart.py" in told()
    turn("s1", "ship it", reply)
    assert told() == ""


def test_an_offer_is_no_next_step(turn, told):
    turn("s1", "Explain the cart.", "It sums lines. If you like, next I can draw it.")
    assert told() == ""


def test_a_summarys_steps_end_with_the_reply_that_follows(hooks, told):
    hooks().summary("Pending: shipping")
    hooks().turn(None, "All of it is in place.")
    assert "shipping" not in told()


def test_only_a_check_that_was_left_failing_is_named(turn, told):
    turn("s1", "Fix the cart total.", "It still fails.", runs=[("pytest -q", False)])
    assert "Failed when last run: `pytest -q`" in told()
    runs = [(".venv/bin/pytest -q", True), ("git checkout cart.py", False)]
    turn("s1", "use the virtualenv", "They pass.", runs=runs)
    assert told() == ""


def test_the_hosts_memory_files_are_not_the_projects_work(turn, told):
    notes = "../memory/MEMORY.md", "moved/MEMORY.md", "moved/rounding.md"
    turn("s1", "Round the cart total.", "Rounded.", edits=["cart.py", *notes])
    assert "cart.py" in told() and ".md" not in told()


@pytest.mark.parametrize("made", [("-b", "labels"), ("--detach",)])
def test_another_worktrees_changes_and_question_are_told(turn, told, project, tmp_path, made):
    git(project, "worktree", "add", "-q", *made, side := tmp_path / "side")
    reply = "Fixed. Ellipses are not handled. Do you want that too?"
    turn("s1", "Fix the cut labels.", reply, edits=["label.py"], folder=side)
    assert told() == ""
    assert "label.py" in told(elsewhere=True) and "Ellipses" in told(elsewhere=True)
    commit(side)
    assert told(elsewhere=True) == ""


def test_an_answer_to_the_agent_is_not_named_as_the_task(turn, told):
    turn("s1", "yes, the second option suits the shop better", "Done.", edits=["cart.py"])
    assert "cart.py" in told() and "second option" not in told()


def test_an_offer_of_more_work_is_no_open_question(turn, told):
    turn("s1", "Fix the cut labels.", "Fixed. Want me to open a pull request?", edits=["label.py"])
    assert "label.py" in told() and "pull request" not in told()


def test_a_branchs_step_ends_when_the_branch_is_merged(turn, told, project, tmp_path):
    git(project, "worktree", "add", "-q", "-b", "labels", side := tmp_path / "side")
    commit(side, "label.py")
    turn("s1", "Fix the cut labels.", "Fixed. Next step: review it.", folder=side)
    assert "review it" in told(elsewhere=True)
    git(project, "merge", "-q", "labels")
    assert told(elsewhere=True) == told(side) == ""


def test_each_package_keeps_its_own_open_work(turn, told, project):
    for name in ("ledger", "web"):
        (project / name).mkdir()
        commit(project, f"{name}/package.json")
    turn("s1", "Add invoices.", "Done. Next: add refunds.", edits=["ledger/a.js"])
    turn("s2", "Add a theme.", "Done. Next: style the footer.", folder=project / "web")
    commit(project, "web/theme.css")
    assert "refunds" in told(project / "ledger") and "refunds" not in told(project / "web")
    assert "Package: ledger/" in told()


@pytest.fixture
def reader(open_memory, project, clock):
    def opened():
        return open_memory(project, clock=clock).ws

    def answer(request, task="", steps="", closed=()):
        work = {"task": task, "next": steps, "closed": list(closed)}
        given = json.dumps({"id": request["id"], "lessons": [], "work": work})
        assert answers.apply(opened(), given).answered == 1

    def request(session):
        Capture(open_memory(project, Actor(Origin.HOOK, "claude", session), clock=clock).ws).end()
        return requests.waiting(opened())[0]

    return request, answer


def test_a_reader_says_what_is_open_or_that_nothing_is(turn, told, reader):
    request, answer = reader
    turn("s1", "so, about those coupons we discussed", "Half way.", edits=["cart.py"])
    answer(request("s1"), "Coupons in the cart", "Validate the code.")
    assert told().startswith("Task: Coupons in the cart") and "Validate the code." in told()
    turn("s1", "carry on with the rest of it", "That is all of it.", edits=["cart.py"])
    assert "Validate" not in told()
    answer(request("s1"))
    assert told() == ""


def test_an_answer_about_an_earlier_stretch_does_not_overwrite_later_work(turn, told, reader):
    request, answer = reader
    turn("s1", "Add a coupon field.", "Half way.", edits=["cart.py"])
    early = request("s1")
    turn("s1", "finish the coupon field", "It is in. Next step: translate it.")
    answer(early, "Coupons", "Finish the field.")
    assert told().endswith("Next: translate it.")


def test_a_later_sessions_reader_closes_earlier_open_work(turn, told, reader, memory):
    request, answer = reader
    memory.write(Draft(text="Paused.", kind=Kind.HANDOFF, next="Embed the font."))
    turn("s1", "Add a coupon field.", "Half way.", edits=["cart.py"])
    answer(request("s1"), "Coupons")
    turn("s2", "we gave up on coupons and on fonts, any thoughts?", "That seems wise.")
    asked = request("s2")
    rows = [json.loads(line) for line in asked["prompt"].split("\n") if line.startswith('{"open w')]
    assert len(rows) == 2 and "Coupons" in told()
    answer(asked, closed=[row["id"] for row in rows])
    assert told() == "Paused.\nNext: None"


def test_an_account_that_the_person_has_answered_is_not_given(turn, told):
    account = "The total is now worked out after the lines have loaded."
    turn("s1", "TypeError: cart.total is undefined (cart.js:12:7)", account, edits=["cart.js"])
    turn("s1", "no, worse", None)
    assert told() == "Files changed, not committed: cart.js\nNext: None"


def test_a_request_is_named_only_for_the_files_that_were_edited_for_it(turn, told, project):
    turn("s1", "Add a coupon field to the cart.", "It is in.", edits=["cart.py"])
    turn("s1", "Update the roadmap with the launch date.", "It is in.", edits=["roadmap.md"])
    assert told() == (
        "Edited for: Update the roadmap with the launch date.\n"
        "Files changed, not committed: roadmap.md\n"
        "Also not committed, from other requests: cart.py\nNext: None"
    )
    (project / "roadmap.md").unlink()
    assert told() == "Files changed, not committed: cart.py\nNext: None"


@pytest.mark.parametrize(
    ("reply", "is_listed"),
    [
        ("The field is in 4be81c2, on the coupons branch.", False),
        ("Two commits wait for review.", False),
        ("The working tree is clean.", False),
        ("Nothing is committed yet; the last two commits are yours.", True),
        ("The border is now #4be81c2f, and the limit 1500000.", True),
        ("Shall I have that pushed?", True),
    ],
)
def test_files_are_not_put_down_to_a_session_that_may_have_committed_them(
    turn, told, reply, is_listed
):
    turn("s1", "Add a coupon field to the cart.", reply, edits=["cart.py"])
    assert ("cart.py" in told()) == is_listed
