"""What the person says is ranked, and given when it is clear, bears on the work, or has room."""

from core.drafts import Draft
from core.records import RULE, Kind

WEAK = "tests need docker running"


def live(agent):
    with agent.memory() as memory:
        return {entry.record.text: entry.score for entry in memory.review().proposals}


def fill(agent):
    """With so many memories that a digest has no spare room."""
    with agent.memory() as memory:
        rows = "".join(f'{{"text": "Service {n} has gateway {n * 37}."}}\n' for n in range(300))
        memory.transfer.import_path("rows.jsonl", data=rows.encode())


def test_every_clear_rule_is_given_at_each_start_with_its_date(agent):
    things = ["cards", "emails", "phones", "tokens", "names", "streets", "salaries", "birthdays"]
    fill(agent)
    for thing in things:
        agent.prompt(f"Never log {thing}.")
    for _ in range(2):
        digest = agent.restart()
        assert all(f" (unconfirmed): Never log {thing}." in digest for thing in things)
        assert "Service 299" in digest


def test_a_weak_sentence_is_quoted_only_when_there_is_room(agent):
    agent.prompt(WEAK)
    agent.restart()
    agent.prompt("Add tax to the cart.")
    agent.reply("Added.")
    assert (WEAK in agent.restart(), live(agent)) == (True, {})
    fill(agent)
    assert WEAK not in agent.restart()


def test_the_agents_agreement_makes_a_weak_sentence_a_candidate(agent):
    agent.prompt(WEAK)
    agent.reply("You're right, I'll start it first.")
    assert list(live(agent)) == [WEAK]


def test_so_does_interrupting_the_agent_to_say_it(agent):
    agent.prompt("Run the whole suite.")
    agent.prompt(WEAK)
    assert list(live(agent)) == [WEAK]


def test_so_does_saying_it_again_in_a_later_session(agent):
    for order in ("Add tax to the cart.", "Rename the mailer."):
        agent.prompt(f"{order} {WEAK}")
        agent.reply("Finished.")
        agent.restart()
    assert list(live(agent)) == [WEAK]


def test_a_repeat_raises_a_hint_once_for_each_session(agent):
    hint = "the staging db is on port 5433"
    scores = []
    for restart in (False, False, True):
        if restart:
            agent.restart()
        agent.prompt(hint)
        agent.reply("I see.")
        scores.append(live(agent)[hint])
    assert scores[0] == scores[1] < RULE <= scores[2]


def test_a_hint_with_no_room_comes_with_the_prompt_file_or_command_that_it_bears_on(agent):
    hints = [
        "the staging db is on port 5433",
        "tax.py only runs on 3.9",
        "terraform only runs on linux",
    ]
    for hint in hints:
        agent.prompt(hint)
        agent.reply("I see.")
    fill(agent)
    agent.prompt("Tidy the mailer.")
    agent.reply("Tidied.")
    agent.restart()
    agent.prompt("Tidy the cart.")
    agent.reply("Tidied again.")
    assert not any(hint in agent.restart() for hint in hints)
    assert agent.prompt("What is the capital of Peru?") == ""
    assert hints[0] in agent.prompt("which port is the staging db on?")
    assert (agent.edit("src/syntax.py"), agent.command("make docs", "", failed=False)) == ("", "")
    assert hints[1] in agent.edit("src/tax.py")
    assert hints[2] in agent.command("terraform plan", "No changes.", failed=False)


def test_a_correction_invites_the_agent_to_save_it_once_in_a_session(agent, monkeypatch):
    assert agent.prompt("From now on, use tabs.") == ""
    assert "memory_note and a key" in agent.prompt("no, we use pnpm")
    assert agent.reply("Right.") == agent.prompt("no, we use ruff") == ""
    agent.restart()
    monkeypatch.setenv("BACKSTORY_ASK_TO_SAVE", "false")
    assert agent.prompt("no, we use vitest") == ""


def test_review_gives_each_score_and_list_leaves_session_notes_out(agent):
    agent.prompt("Never log cards.")
    agent.reply("Added tax.")
    with agent.memory() as memory:
        memory.write(Draft("Ship on Tuesday."))
        assert 0.5 < memory.review().as_json()["results"][0]["score"] <= 1
        assert [entry.record.kind for entry in memory.entries()] == [Kind.NOTE]
