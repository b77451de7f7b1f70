import pytest

from core.health.review import pending
from core.lessons.candidates import LAPSE_DAYS, lapse, lapse_outdated
from core.model.drafts import Draft
from core.model.records import Action, Kind, Origin, Status
from core.notes.dismissal import withdraw
from core.work.last_state import said_in
from tests.core.learn.talk import append, candidates, episodes, note, proposed, purge, user

RULE = "From now on, always store prices as integer cents."
HABIT = "Update the changelog and commit."


def use_for(days, hooks, clock):
    for _ in range(days):
        clock.advance(1)
        hooks("other").turn(None, f"Worked at {clock.now}.")


def make_habits(hooks, *orders):
    for session in "abc":
        hooks(session).prompt(" ".join(orders))


def test_a_lasting_statement_is_proposed_word_for_word_and_is_not_current(hooks, memory):
    hooks().prompt(f"Add a discount. {RULE}")
    (entry,) = proposed(memory)
    assert (entry.record.text, entry.record.is_candidate) == (RULE, True)
    assert (entry.record.provenance.origin, entry.record.provenance.session) == (Origin.HOOK, "s1")
    assert memory.entries() == []


def test_a_statement_said_again_is_one_candidate_that_both_sessions_keep(hooks, memory):
    hooks("s1").prompt(RULE)
    hooks("s2").prompt("Please always store prices as integer cents!")
    assert candidates(memory) == [RULE]
    assert said_in(memory.ws, "s1") == said_in(memory.ws, "s2") == proposed(memory)
    assert said_in(memory.ws, "s3") == []


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Always import `os`.", "Always import `sys`."),
        ("Always use tabs.", "Always use tabs in Makefiles."),
    ],
)
def test_statements_that_differ_in_meaning_are_both_kept(hooks, memory, first, second):
    hooks().prompt(first)
    hooks().prompt(second)
    assert candidates(memory) == [first, second]


@pytest.mark.parametrize("text", [RULE, "Prices are stored as integer cents; floats lost money."])
def test_what_a_current_record_says_is_not_proposed(hooks, memory, text):
    saved = memory.write(Draft(text=text)).entry
    hooks().prompt(RULE)
    assert candidates(memory) == []
    assert [entry.id for entry in said_in(memory.ws, "s1")] == [saved.id]


def test_a_candidate_kept_in_other_words_is_not_proposed_again(hooks, memory):
    hooks("s1").prompt(RULE)
    kept = memory.revise(
        proposed(memory)[0].id, Draft(text="Prices: integer cents, in the DB too.")
    )
    hooks("s2").prompt(RULE)
    assert candidates(memory) == []
    assert [entry.id for entry in said_in(memory.ws, "s1")] == [kept.entry.id]


def test_a_replaced_rule_returns_when_said_anew_but_not_from_a_transcript(hooks, memory, tmp_path):
    hooks().prompt("Use pnpm, not npm.")
    accepted = memory.act(proposed(memory)[0].id, Action.ACCEPT).entry
    memory.revise(accepted.id, Draft(text="Use npm, not pnpm."))
    hooks().turn(append(tmp_path / "t", user("Use pnpm, not npm.")), None)
    assert candidates(memory) == []
    hooks("s2").prompt("Use pnpm, not npm.")
    assert candidates(memory) == ["Use pnpm, not npm."]


@pytest.mark.parametrize("action", [Action.REJECT, Action.FORGET])
def test_a_dismissed_candidate_does_not_return(hooks, memory, tmp_path, action):
    hooks().prompt(RULE)
    memory.act(proposed(memory)[0].id, action)
    hooks("s2").prompt("Add tax. Always store prices as integer cents.")
    hooks("s3").turn(append(tmp_path / "t", user(RULE)), None)
    assert candidates(memory) == said_in(memory.ws, "s1") == said_in(memory.ws, "s2") == []
    assert "Add tax." in episodes(memory)


def test_a_purged_candidate_does_not_return_in_other_framing(hooks, memory):
    hooks().prompt(RULE)
    purge(memory, proposed(memory)[0])
    hooks("s2").prompt("Always store prices as integer cents.")
    assert candidates(memory) == []


def test_withdrawing_a_candidate_takes_it_out_of_episodes_and_notes(hooks, memory):
    hooks("s1").prompt(f"Add tax. {RULE}")
    hooks("s1").turn(None, f"Tax is in. You said: {RULE}")
    hooks("s2").prompt("Always store prices as integer cents.")
    withdraw(memory.ws, memory.act(proposed(memory)[0].id, Action.REJECT).entry.record)
    assert episodes(memory) == ["Add tax.", "Tax is in."]
    assert "cents" not in note(memory).text


def test_a_note_that_held_only_a_dismissed_candidate_goes_on_rolling(hooks, memory):
    hooks().prompt(RULE)
    hooks().turn(None, f"Noted: {RULE}")
    withdraw(memory.ws, memory.act(proposed(memory)[0].id, Action.REJECT).entry.record)
    hooks().prompt("Add tax.")
    hooks().turn(None, None)
    assert note(memory).text == "Asked: Add tax."


def test_a_candidate_lapses_when_the_value_it_states_is_superseded(hooks, memory):
    others = ["Never flush Redis.", "We migrated from Redis to Postgres for the job queue."]
    hooks().prompt(" ".join(["We use Redis for the job queue.", *others]))
    old = memory.write(Draft(text="The job queue runs on Redis.", key="queue")).entry
    new = memory.write(Draft(text="The job queue runs on Postgres.", key="queue")).entry
    lapse_outdated(memory.ws, [old.record], new.record)
    assert candidates(memory) == others


def test_a_rule_never_lapses_for_want_of_a_review(hooks, memory, clock):
    hooks().prompt(RULE)
    use_for(LAPSE_DAYS + 5, hooks, clock)
    assert (lapse(memory.ws), candidates(memory)) == ([], [RULE])


def test_a_habit_lapses_by_days_of_use_not_by_the_calendar(hooks, memory, clock):
    make_habits(hooks, HABIT)
    (entry,) = proposed(memory)
    clock.advance(365)
    use_for(LAPSE_DAYS - 1, hooks, clock)
    assert lapse(memory.ws) == []
    use_for(1, hooks, clock)
    assert lapse(memory.ws, dry_run=True) == [entry.id]
    assert lapse(memory.ws) == [entry.id]
    assert memory.show(entry.id).entry.status is Status.REJECTED
    assert lapse(memory.ws) == []


def test_a_habit_that_lapsed_returns_when_it_is_asked_for_again(hooks, memory, clock):
    make_habits(hooks, HABIT)
    use_for(LAPSE_DAYS + 1, hooks, clock)
    lapse(memory.ws)
    assert candidates(memory) == []
    clock.advance(1)
    hooks("later").prompt(HABIT)
    assert candidates(memory) == [HABIT]


def test_lapsing_is_bounded_and_leaves_other_records_alone(hooks, memory, clock):
    memory.write(Draft(text="Ship it.", kind=Kind.TODO))
    make_habits(hooks, HABIT, "Run the linter on the docs.", "Open a draft pull request.")
    use_for(LAPSE_DAYS, hooks, clock)
    assert [len(lapse(memory.ws, 2)) for _ in range(3)] == [2, 1, 0]
    assert len(memory.entries(Kind.TODO)) == 1


def test_no_break_spaces_do_not_hide_a_statement(hooks, memory):
    hooks().prompt(f"Add a discount. {RULE}".replace(" ", "\xa0"))
    assert [entry.record.text for entry in pending(memory.ws).proposals] == [RULE]
