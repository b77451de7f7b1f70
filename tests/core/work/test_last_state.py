import pytest

from core.model.drafts import Draft
from core.model.records import Action, Actor, Kind, Origin, Triple
from core.recall import openings
from core.store.commit import commit, new_event
from core.work.last_state import where_work_stopped
from tests.core.learn.talk import agent, append, proposed, tool, user
from tests.scratch import git


@pytest.fixture
def opening(open_memory, project, clock):
    """The text and next steps of each entry that a digest would open with."""

    def read(session=None):
        found = where_work_stopped(open_memory(project, clock=clock).ws, session=session)
        return [(entry.record.text, entry.record.next) for entry in found]

    return read


def hand_off(memory, text, steps=None):
    return memory.write(Draft(text=text, kind=Kind.HANDOFF, next=steps)).entry


def test_a_project_with_no_sessions_has_nothing_to_say(opening):
    assert opening() == opening("s1") == []


def test_a_next_step_outlives_a_goodbye_and_a_passing_question(hooks, opening):
    hooks("s1").turn(None, "Added tax. Next step: shipping.")
    hooks("s1").prompt("right, off to catch my train")
    hooks("s1").turn(None, "See you.")
    hooks("s2").prompt("Where is the tax rate set?")
    hooks("s2").turn(None, "It is in cart.py.")
    assert [steps for _, steps in opening()] == ["shipping."]


def test_a_later_reply_replaces_or_ends_the_next_step(hooks, opening):
    hooks("s1").turn(None, "Added tax. Next step: shipping.")
    hooks("s2").turn(None, "It ships. Next step: refunds.")
    assert opening() == [("Last reply: It ships.", "refunds.")]
    hooks("s3").turn(None, "Refunds work. Nothing left to do.")
    assert opening() == []


def test_a_passing_question_is_not_set_beside_a_handoff(hooks, memory, opening):
    hand_off(memory, "Tax is half done.", "finish rounding")
    hooks("s2").turn(None, "It is in cart.py.")
    assert opening() == [("Tax is half done.", "finish rounding")]


def test_later_work_leads_and_clears_a_handoffs_outdated_step(hooks, memory, opening):
    hand_off(memory, "Tax is half done.", "finish rounding")
    hooks("s2").turn(None, "It rounds. Next step: ship.")
    assert opening() == [
        ("Last reply: It rounds.", "ship."),
        ("Tax is half done.", None),
    ]


def test_a_reply_that_the_transcript_shows_late_does_not_outdate_a_handoff(
    hooks, memory, opening, tmp_path
):
    hooks().turn(None, "Added tax. Next step: shipping.")
    hand_off(memory, "Paused.", "refunds")
    hooks().turn(append(tmp_path / "t", agent("Added tax. Next step: shipping.")), None)
    assert opening() == [("Paused.", "refunds")]


def test_a_finished_handoff_does_not_revive_an_earlier_step(hooks, memory, opening):
    hooks().turn(None, "Added tax. Next step: shipping.")
    memory.act(hand_off(memory, "Paused.", "refunds").id, Action.DONE)
    assert opening() == []


def test_after_a_compaction_a_session_gets_its_own_note_and_steps(hooks, opening):
    hooks("s1").turn(None, "Added tax. Next step: shipping.")
    hooks("s2").turn(None, "Wrote docs. Next step: publish.")
    assert opening("s1") == [("Last reply: Added tax.", "shipping.")]


def test_a_summary_gives_next_steps_only_where_no_reply_has(hooks, opening):
    hooks().summary("<summary>Tax is in.\nPending: shipping</summary>")
    assert opening()[0][1] == "shipping"
    hooks().turn(None, "Next, add refunds.")
    hooks().summary("<summary>Tax is in, still.\nPending: shipping</summary>")
    assert opening("s1") == [("Summary at compaction: Tax is in, still.", "add refunds.")]


def test_each_branch_has_its_own_place(hooks, memory, opening, project):
    hand_off(memory, "On main.")
    hooks("s1").turn(None, "Next step: shipping.")
    git(project, "switch", "-qc", "docs")
    assert opening() == []
    hooks("s2").turn(None, "Wrote docs. Next step: publish.")
    assert opening() == [("Last reply: Wrote docs.", "publish.")]


def test_an_evicted_note_returns_when_its_session_resumes(hooks, memory, opening):
    hooks().turn(None, "Added tax.")
    (entry,) = memory.entries(Kind.SESSION)
    commit(memory.ws, events=[new_event(memory.ws, Action.EVICT, entry.id)])
    hooks().turn(None, "Added shipping.")
    assert opening("s1") == [("Last reply: Added shipping.", None)]


@pytest.mark.parametrize(
    ("old", "new", "said", "shown"),
    [
        ("The API port is 7010.", "The API port is 7020.", "Set it to 7010.", "[since changed]."),
        ("The queue is Redis.", "The queue is Postgres.", "Put the queue on Redis.", "on [since"),
        (
            "We cache sessions in Redis because it is fast and simple.",
            "Sessions live in Postgres.",
            "Put sessions in Redis. Add a test.",
            "Asked: Add a test.",
        ),
        (
            "Retry a declined payment twice.",
            "Retry a declined payment once.",
            "Could repeated payment webhooks charge the difference twice?",
            "difference twice?",
        ),
        ("The queue is Redis.", "The queue is Postgres.", "Upgrade Redis.", "Upgrade Redis."),
    ],
)
def test_a_note_does_not_repeat_a_superseded_value(hooks, memory, opening, old, new, said, shown):
    memory.write(Draft(text=old, key="choice"))
    hooks().prompt(said)
    hooks().turn(None, None)
    memory.write(Draft(text=new, key="choice"))
    assert shown in opening("s1")[0][0]
    memory.write(Draft(text=old, key="choice"))
    assert said.split(". ")[-1] in opening("s1")[0][0]


def test_a_step_may_name_the_old_value_in_order_to_remove_it(hooks, memory, opening):
    for value in ("Redis", "Postgres"):
        memory.write(Draft(triple=Triple("queue", "runs on", value)))
    hooks().turn(None, "It was Redis. Next step: remove the Redis client.")
    assert opening() == [("Last reply: It was [since changed].", "remove the Redis client.")]


def test_a_note_does_not_repeat_a_dismissed_or_forgotten_statement(
    hooks, memory, opening, tmp_path
):
    lines = user("Add tax. Always indent with tabs."), agent("I will indent with tabs. Tax is in.")
    hooks().turn(append(tmp_path / "t", *lines), None)
    memory.act(proposed(memory)[0].id, Action.REJECT)
    assert opening("s1") == [("Asked: Add tax.\nLast reply: Tax is in.", None)]
    memory.act(memory.write(Draft(text="Tax is in.")).entry.id, Action.FORGET)
    assert "Tax is in" not in str(opening("s1"))


def test_a_step_that_a_later_reply_reports_as_done_disappears(hooks, memory, opening):
    hooks("s1").turn(None, "Added tax.\nNext steps:\n- clamp the total at zero\n- document refunds")
    hooks("s2").turn(None, "I have not clamped the total at zero yet.")
    assert opening()[0][1] == "clamp the total at zero; document refunds"
    hooks("s3").turn(None, "Clamped the total at zero, and the tests pass.")
    assert opening()[0][1] == "document refunds"
    hooks("s4").prompt("Now document refunds in the guide.")
    hooks("s4").turn(None, "Done.")
    assert [steps for _, steps in opening() if steps] == []


def test_a_handoffs_step_disappears_once_it_is_done(hooks, memory, opening):
    hand_off(memory, "PDFs render.", "Embed the Noto font.")
    hooks("s2").turn(None, "I embedded the Noto font.")
    assert opening() == [("PDFs render.", None)]


def test_a_note_names_the_task_that_the_session_turned_to(hooks, opening):
    asked = ["hi, you there?", "Add a discount to the cart.", "the discount is still wrong"]
    for prompt in (*asked, "Migrate the mail templates to Jinja.", "commit it"):
        hooks().prompt(prompt)
    hooks().turn(None, None)
    assert opening("s1")[0][0].splitlines() == [
        "Asked earlier: Add a discount to the cart.",
        "Asked: Migrate the mail templates to Jinja.",
        "Last asked: commit it",
    ]


@pytest.mark.parametrize(
    ("passed", "still_fails"),
    [
        ("pytest", False),
        ("uv run pytest tests/test_cart.py -q", False),
        ("cd app && python -m pytest tests/", False),
        ("pytest tests/test_mail.py", True),
        ("pytest -k mail", True),
        ("ruff check", True),
    ],
)
def test_a_command_is_not_called_failing_once_it_has_passed(
    hooks, opening, tmp_path, passed, still_fails
):
    failed = tool("Bash", failed=True, command="pytest tests/test_cart.py")
    lines = [user("Add tax to the cart."), *failed, *tool("Bash", command=passed)]
    hooks().turn(append(tmp_path / "t", *lines), None)
    assert ("Failed when last run" in opening("s1")[0][0]) == still_fails


def test_a_renamed_branch_keeps_its_handoff_until_the_next_replaces_it(
    memory, open_memory, project, opening, clock
):
    hand_off(memory, "Half done.", "finish")
    git(project, "branch", "-m", "feature/tax")
    assert opening() == [("Half done.", "finish")]
    hand_off(open_memory(project, clock=clock), "All done.")
    assert opening() == [("All done.", None)]


def test_after_the_clock_is_set_back_the_latest_session_and_handoff_still_lead(
    hooks, memory, opening, clock
):
    hooks("s1").turn(None, "Refactored billing. Next step: drop the tables.")
    clock.advance(-1)
    hooks("s2").turn(None, "Wrote docs. Next step: style the search page.")
    assert opening() == [("Last reply: Wrote docs.", "style the search page.")]
    hand_off(memory, "Paused.", "refunds")
    assert opening() == [("Paused.", "refunds")]


def test_sessions_side_by_side_keep_their_own_handoffs(
    open_memory, project, clock, memory, opening
):
    def session(name):
        opened = open_memory(project, Actor(Origin.AGENT, "claude", name), clock=clock)
        openings.session_start(opened.ws, "startup", 9_000)
        return opened

    one, two = session("one"), session("two")
    hand_off(one, "Invoice PDFs render.", "Embed the font.")
    hand_off(two, "The login limiter is drafted.", "Move it to Redis.")
    hand_off(two, "The login limiter counts.", "Tune it.")
    assert [steps for _, steps in opening()] == ["Tune it.", "Embed the font."]
    hand_off(session("three"), "Invoice PDFs have their accents.", "Add a logo.")
    assert [steps for _, steps in opening()] == ["Add a logo.", "Tune it."]


def test_sessions_side_by_side_keep_their_own_steps(hooks, opening):
    hooks("s1").prompt("Render invoices as PDF files.")
    hooks("s2").prompt("Add a limiter to the login route.")
    hooks("s1").turn(None, "They render. Next step: embed the font.")
    hooks("s2").turn(None, "It is drafted. Next step: move it to Redis.")
    assert [steps for _, steps in opening()] == ["move it to Redis.", "embed the font."]
