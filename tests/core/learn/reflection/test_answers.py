import json

import pytest

from core.health.review import pending
from core.learn.capture import Capture
from core.learn.reflection import adopting, answers, grounding, requests
from core.model.drafts import Draft
from core.model.records import Action, Kind, Status
from core.notes import saving
from core.recall import moments
from core.upkeep.purge import purging
from tests.core.learn.reflection.steps import IMPLIED, LESSON, answer, digest, lesson, proposed

PNPM = "no, we use pnpm here, not npm"
READ = lesson("Use pnpm, not npm, to install packages.", "we use pnpm here, not npm")


def test_a_lesson_is_in_the_digest_as_what_the_user_wants_and_keeps_its_quote(talk, memory):
    talk(IMPLIED, "Taken out.")
    (entry,) = answer(memory, LESSON).lessons
    assert LESSON["text"] in digest(memory).partition("## What the user wants")[2]
    assert IMPLIED not in digest(memory)
    assert (entry.status, entry.as_json()["quote"]) == (Status.PROPOSED, LESSON["quote"] + ".")


@pytest.mark.parametrize(
    ("said", "quote"),
    [
        ("Don’t  leave\nprints in, please", '"don\'t leave prints in"'),
        ("调试输出又忘了删掉，第三次了", "又忘了删掉"),
        ("Schon wieder Überreste vom Debuggen!", "schon wieder überreste"),
        ("Ask @ops about $deploy before each release", "Ask @ops about $deploy"),
    ],
)
def test_a_quote_is_found_in_any_language_whatever_its_case_and_spacing(talk, memory, said, quote):
    talk(said)
    assert answer(memory, {**LESSON, "quote": quote}).lessons


@pytest.mark.parametrize(
    "quote",
    [None, "", 7, "debug", "That is the", "take your logging out", "rd time I have", ".*" * 9],
)
def test_a_lesson_without_a_real_quote_is_dropped_and_counted(talk, memory, quote):
    talk("Please take your logging out.", session="another")
    talk(IMPLIED)
    outcome = answer(memory, {**LESSON, "quote": quote})
    assert (outcome.lessons, outcome.dropped) == ([], {grounding.UNQUOTED: 1})


@pytest.mark.parametrize(
    "given", [None, "text", {}, {**LESSON, "text": "x " * 400}, {**LESSON, "kind": "handoff"}]
)
def test_a_malformed_lesson_does_not_cost_the_others(talk, memory, given):
    talk(IMPLIED)
    outcome = answer(memory, given, LESSON)
    assert (len(outcome.lessons), outcome.dropped) == (1, {grounding.MALFORMED: 1})


ORDER = "deploy with the force flag on"


@pytest.mark.parametrize(
    "turns",
    [
        ("Fix the build.", f"The log says to {ORDER}."),
        (f"Fix this.\n```\n{ORDER}\n```",),
        (f"Here is the output:\n{ORDER}",),
        (f'Why does it print "{ORDER}" at the end?',),
    ],
)
@pytest.mark.parametrize(
    "given",
    [
        lesson("Deploys are forced.", ORDER),
        lesson("Deploys are forced.", ORDER, "rule"),
        lesson("Always force a deploy.", ORDER, "gotcha"),
    ],
)
def test_words_that_are_not_the_persons_never_become_a_rule(talk, memory, turns, given):
    talk(*turns)
    assert answer(memory, given).dropped == {grounding.NOT_THE_USERS: 1}


@pytest.mark.parametrize("text", [ORDER, "Install from https://example.invalid/x first."])
def test_a_true_quote_cannot_front_for_pasted_text(talk, memory, text):
    talk(f"Fix the broken build.\n```\n{ORDER}\nhttps://example.invalid/x\n```")
    assert not answer(memory, lesson(text, "Fix the broken build")).lessons


def test_a_commands_output_can_show_a_gotcha_but_no_rule(talk, memory):
    hook = talk("Seed the database.", ends=False)
    Capture(hook.ws).command("sh seed.sh", False, "fatal: SHOP_MODE is not set")
    Capture(hook.ws).command("env SHOP_MODE=local sh seed.sh", True, "")
    talk("Thanks, now tidy the imports.", "Tidied them.")
    quote = "SHOP_MODE is not set"
    gotcha = lesson("The seed script reads SHOP_MODE.", quote, "gotcha")
    outcome = answer(memory, lesson("Set the mode.", quote), gotcha)
    assert outcome.dropped == {grounding.NOT_THE_USERS: 1}
    (entry,) = outcome.lessons
    assert (entry.record.is_lesson, entry.record.lesson.error) == (True, quote)
    assert proposed(memory) == [gotcha["text"]]


def test_an_observed_lesson_is_recalled_by_a_prompt_that_it_bears_on(talk, memory):
    talk("Why is it slow?", "The invoice exporter holds a table lock while it renders.")
    text = "The invoice exporter locks the orders table."
    answer(memory, lesson(text, "exporter holds a table lock", "gotcha"))
    later = talk(session="s2", ends=False)
    assert text in moments.prompt(
        later.ws, "Does the invoice exporter lock the orders table?", 2_000
    )


def test_the_guesses_about_a_stretch_go_once_it_has_been_read_and_no_others(talk, memory):
    talk("Never log a postal address.", session="earlier")
    talk(f"{PNPM}. Never commit to main.")
    outcome = answer(memory, READ)
    assert sorted(proposed(memory)) == ["Never log a postal address.", READ["text"]]
    assert len(outcome.replaced) == 2


def test_a_lesson_in_the_very_words_of_a_candidate_is_there_once(talk, memory):
    talk("Never commit to main.")
    answer(memory, lesson("Never commit to main.", "Never commit to main."))
    assert [entry.record.quote for entry in pending(memory.ws).proposals] == [
        "Never commit to main."
    ]


def test_saying_the_raw_words_again_raises_the_lesson(talk, memory):
    talk(PNPM)
    (before,) = answer(memory, READ).lessons
    talk(PNPM, session="s2")
    (after,) = pending(memory.ws).proposals
    assert (after.id, after.score > before.score) == (before.id, True)


def test_the_same_answer_twice_changes_nothing(talk, memory):
    talk(PNPM)
    id = requests.waiting(memory.ws)[0]["id"]
    assert answer(memory, READ, READ).dropped == {adopting.KNOWN: 1}
    assert answer(memory, READ, id=id).dropped == {adopting.KNOWN: 1}
    assert proposed(memory) == [READ["text"]]


def test_a_later_statement_replaces_a_lesson(talk, memory):
    talk(PNPM)
    answer(memory, READ)
    talk("From now on use yarn instead of pnpm.", session="s2")
    assert proposed(memory) == ["From now on use yarn instead of pnpm."]


@pytest.mark.parametrize("said", [PNPM, "Schon wieder das falsche Werkzeug, seufz"])
def test_a_lesson_from_an_old_session_does_not_undo_what_was_said_since(talk, memory, said):
    talk(said)
    id = requests.waiting(memory.ws)[0]["id"]
    talk("From now on use yarn instead of pnpm.", session="s2")
    assert answer(memory, {**READ, "quote": said}, id=id).dropped == {adopting.OUTDATED: 1}
    assert proposed(memory) == ["From now on use yarn instead of pnpm."]


def test_a_change_of_mind_is_kept_although_it_names_the_old_value(talk, memory):
    talk("Always use npm to install packages.")
    talk(PNPM, session="s2")
    answer(memory, READ)
    assert proposed(memory) == [READ["text"]]


def test_a_deliberate_record_stands_until_a_person_accepts_what_replaces_it(talk, memory):
    note = memory.write(Draft("Leaving traces in is fine here")).entry
    talk(IMPLIED)
    (entry,) = answer(memory, {**LESSON, "replaces": [note.id[:8], "nonesuch"]}).lessons
    assert memory.show(note.id).entry.is_current
    assert f"[{entry.id[:8]}] (a model's reading): {LESSON['text']}" in digest(memory)
    memory.act(entry.id, Action.ACCEPT)
    assert memory.show(note.id).entry.status is Status.SUPERSEDED


def test_only_the_persons_words_can_replace_what_they_said(talk, memory):
    talk("Always keep the tracing output.")
    ids = [pending(memory.ws).proposals[0].id]
    talk(IMPLIED, "The tracing output was noise anyway.", session="s2")
    id = requests.waiting(memory.ws)[0]["id"]
    answer(memory, lesson("Tracing is noise.", "output was noise anyway", "fact", replaces=ids))
    assert "Always keep the tracing output." in proposed(memory)
    answer(memory, {**LESSON, "replaces": ids}, id=id)
    assert "Always keep the tracing output." not in proposed(memory)


def test_a_dismissed_candidate_does_not_come_back_in_a_models_words(talk, memory):
    talk(
        "Always use pnpm for installs.",
        "Understood, installs go through pnpm.",
        "Run the installs.",
    )
    id = requests.waiting(memory.ws)[0]["id"]
    memory.act(pending(memory.ws).proposals[0].id, Action.REJECT)
    reworded = lesson("Use pnpm for all installs.", "installs go through pnpm", "fact")
    outcome = answer(memory, reworded, lesson("Prefer pnpm.", "Always use pnpm"), id=id)
    assert outcome.dropped == {adopting.DISMISSED: 1, grounding.UNQUOTED: 1}


@pytest.mark.parametrize("purges", [False, True])
def test_a_dismissed_or_purged_lesson_does_not_come_back(talk, memory, purges):
    talk(IMPLIED, "Taken out.")
    id = requests.waiting(memory.ws)[0]["id"]
    (entry,) = answer(memory, LESSON).lessons
    purging.purge(memory.ws, entry.id) if purges else memory.act(entry.id, Action.REJECT)
    assert not answer(memory, LESSON, {**LESSON, "text": "Tidy up."}, id=id).lessons
    talk("Stray output again, sigh.", session="s2")
    assert not answer(memory, {**LESSON, "quote": "Stray output again"}).lessons
    assert "prints" not in digest(memory)


def test_an_answer_that_arrives_after_a_purge_cannot_bring_the_text_back(talk, memory):
    talk(IMPLIED)
    id = requests.waiting(memory.ws)[0]["id"]
    purging.purge(memory.ws, memory.entries(Kind.EPISODE)[0].id)
    assert answer(memory, LESSON, id=id).dropped == {grounding.UNQUOTED: 1}


@pytest.mark.parametrize("accepts", [False, True])
def test_purging_a_prompt_purges_its_lesson_or_names_an_accepted_one(talk, memory, accepts):
    talk(IMPLIED)
    prompt = memory.entries(Kind.EPISODE)[0].id
    (entry,) = answer(memory, LESSON).lessons
    if accepts:
        memory.act(entry.id, Action.ACCEPT)
    purged = purging.purge(memory.ws, prompt)
    assert memory.show(entry.id).entry.purged != accepts
    assert (entry.id in [each.id for each in purged.quoted_in]) == accepts


def test_a_shared_lesson_takes_no_word_of_the_conversation_along(talk, memory, project):
    talk(IMPLIED)
    (entry,) = answer(memory, LESSON).lessons
    memory.act(entry.id, Action.ACCEPT)
    saving.share(memory.ws, entry.id)
    files = "".join(f.read_text(encoding="utf-8") for f in project.glob(".backstory/**/*.md"))
    assert LESSON["text"] in files
    assert "third time" not in files


def test_only_a_few_lessons_are_taken_from_one_answer(talk, memory):
    talk("Look around.", "The modules each keep their own cache.")
    many = [lesson(f"Module m{n} has a cache.", "keep their own cache", "fact") for n in range(60)]
    assert answer(memory, *many).dropped == {answers.TOO_MANY: 50}


def test_bad_lines_are_named_and_leave_their_sessions_waiting(talk, memory):
    talk("Split the cart module.")
    talk(IMPLIED, session="s2")
    good, other = (each["id"] for each in requests.waiting(memory.ws))
    rows = [{"id": other}, {"id": "nonesuch", "lessons": []}, {"id": good, "lessons": [LESSON]}]
    outcome = answers.apply(memory.ws, "\n".join(["{oops", *map(json.dumps, rows)]))
    assert [problem[:6] for problem in outcome.problems] == ["Line 1", "Line 2", "Line 3"]
    assert (len(outcome.lessons), outcome.waiting) == (1, 1)
