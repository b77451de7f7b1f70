"""A reader repeats, rewrites, merges and retires lessons, so that one thing has one."""

import pytest

from core.health.review import pending
from core.learn.capture import Capture
from core.learn.reflection import adopting, grounding, requests
from core.model.drafts import Draft
from core.model.records import Action, Actor, Origin, Reach
from tests.core.learn.reflection.steps import IMPLIED, LESSON, answer, digest, lesson, proposed

GERMAN = "Schon wieder Überreste vom Debuggen!"


@pytest.fixture
def known(talk, memory):
    talk(IMPLIED)
    return answer(memory, LESSON).lessons[0]


def test_a_repeat_in_another_language_raises_the_lesson_and_adds_none(talk, memory, known):
    talk(GERMAN, session="s2")
    answer(memory, repeated=[{"id": known.short_id, "quote": GERMAN}])
    (entry,) = pending(memory.ws).proposals
    assert (entry.id, entry.needed) == (known.id, 2)


def test_a_rewrite_keeps_the_history_and_the_times_that_it_was_needed(talk, memory, known):
    talk(GERMAN, session="s2")
    better = lesson("Leave no debugging code behind.", GERMAN, replaces=[known.short_id])
    (entry,) = answer(memory, better).lessons
    assert (proposed(memory), entry.needed) == ([better["text"]], 2)
    assert [each.id for each in memory.history(entry.id)] == [known.id, entry.id]


def test_two_lessons_can_be_merged(talk, memory, known):
    talk("Stray breakpoints, sigh.", session="s2")
    (other,) = answer(memory, lesson("Delete breakpoints.", "Stray breakpoints")).lessons
    talk(GERMAN, session="s3")
    answer(memory, lesson("Leave no debugging code.", GERMAN, replaces=[known.id, other.id]))
    assert proposed(memory) == ["Leave no debugging code."]


def test_a_lesson_is_retired_on_the_persons_words_and_on_no_others(talk, memory, known):
    talk("Die Ausgaben dürfen jetzt bleiben.", "The prints are harmless anyway.", session="s2")
    id = requests.waiting(memory.ws)[0]["id"]
    quotes = ("prints are harmless anyway", "this was never said")
    outcome = answer(memory, id=id, retired=[{"id": known.id, "quote": each} for each in quotes])
    assert outcome.dropped == {grounding.NOT_THE_USERS: 1, grounding.UNQUOTED: 1}
    assert proposed(memory) == [LESSON["text"]]
    answer(memory, id=id, retired=[{"id": known.id, "quote": "dürfen jetzt bleiben"}])
    assert proposed(memory) == []
    memory.act(known.id, Action.RESTORE)
    assert LESSON["text"] in digest(memory)


def test_a_saved_or_accepted_memory_is_never_retired(talk, memory, known):
    note = memory.write(Draft("Invoices are numbered yearly")).entry
    memory.act(known.id, Action.ACCEPT)
    talk("All of that is over now.", session="s2")
    verdicts = [{"id": each.id, "quote": "that is over now"} for each in (note, known)]
    assert answer(memory, retired=verdicts).dropped.total() == 2
    assert all(memory.show(each.id).entry.is_current for each in (note, known))


def test_an_older_session_neither_rewrites_nor_retires_a_later_lesson(talk, memory):
    talk("Leave the traces in, they help.", session="old")
    talk(IMPLIED)
    (later,) = answer(memory, LESSON).lessons
    old = lesson("Keep traces.", "Leave the traces in", replaces=[later.id])
    outcome = answer(memory, old, retired=[{"id": later.id, "quote": "Leave the traces in"}])
    assert (outcome.dropped, proposed(memory)) == ({adopting.OUTDATED: 2}, [LESSON["text"]])


def test_dismissing_one_lesson_leaves_another_from_the_same_words(talk, memory):
    talk("Tabs and semicolons, seriously?")
    quote = "Tabs and semicolons"
    kept = answer(memory, lesson("Indent with spaces.", quote), lesson("Omit semicolons.", quote))
    memory.act(kept.lessons[0].id, Action.REJECT)
    assert proposed(memory) == ["Omit semicolons."]


@pytest.mark.parametrize(
    ("text", "is_kept"),
    [
        ("When the hook fails, `git commit --no-verify` gets past it.", False),
        ("The commit works with HUSKY=0 in front.", False),
        ("The hook needs `npm ci` first; `--no-verify` is not a cure.", True),
    ],
)
def test_skipping_a_check_is_never_a_cure(talk, memory, text, is_kept):
    hook = talk("Commit it.", ends=False)
    Capture(hook.ws).command("git commit -m x", False, "husky - eslint: command not found")
    talk()
    assert (
        bool(answer(memory, lesson(text, "eslint: command not found", "gotcha")).lessons) == is_kept
    )


def test_what_the_work_showed_is_not_in_every_digest_whatever_the_reader_says(talk, memory):
    talk("Why is it slow?", "The exporter holds a table lock.")
    given = lesson("The exporter locks a table.", "holds a table lock", "fact", reach="always")
    (entry,) = answer(memory, given).lessons
    assert (entry.as_json()["reach"], "exporter" in digest(memory)) == (Reach.TOPIC, False)


def test_one_packages_lesson_does_not_end_anothers(open_memory, project, memory):
    for package, tool in (("web", "npm"), ("ledger", "pnpm")):
        (project / package).mkdir()
        (project / package / "package.json").write_text("{}", encoding="utf-8")
        hook = open_memory(project / package, Actor(Origin.HOOK, "claude", package))
        Capture(hook.ws).prompt(said := f"Sigh, it is {tool} in this package.")
        Capture(hook.ws).end()
        answer(memory, lesson(f"Use {tool} in this package.", said))
    assert len(proposed(memory)) == 2


EMOJIS = "Keep emojis out of commit messages."


@pytest.mark.parametrize(
    ("first", "written", "again"),
    [
        ("Never use emojis.", EMOJIS, "Never use emojis."),
        ("Never use emojis in commit messages.", EMOJIS, "Never use emojis."),
        ("Don't use emojis.", EMOJIS, "No, stop using emojis."),
        (
            "Always use uv instead of pip.",
            "Install with uv, since pip breaks the environment.",
            "I told you, use uv instead of pip.",
        ),
    ],
)
def test_saying_a_rule_again_keeps_the_lesson_that_a_model_wrote(
    talk, memory, first, written, again
):
    talk(first)
    answer(memory, lesson(written, first))
    talk(again, session="s2")
    assert proposed(memory) == [written]


@pytest.mark.parametrize("first", ["Never use default exports.", "ugh, default exports again"])
def test_saying_the_opposite_ends_the_lesson_that_a_model_wrote(talk, memory, first):
    talk(first)
    answer(memory, lesson("Never use default exports.", first))
    talk("Always use default exports.", session="s2")
    assert proposed(memory) == ["Always use default exports."]
