import ast
import re
from pathlib import Path

import pytest

from benchmarks.learning.weights import PRIORS
from core.capture.statements import MOST, cues, languages, scored
from core.capture.statements.sentence import stretches
from core.capture.statements.weights import WEIGHTS
from core.records import HINT, REMARK, RULE, Kind


def lasting(prompt):
    return [statement for statement in scored(prompt) if statement.score >= HINT]


def said(prompt):
    return [statement.text for statement in lasting(prompt)]


def test_only_the_lasting_sentence_is_taken_and_word_for_word():
    rule = "From now on, use `make  test` (e.g. in CI), not v1.2's script."
    assert said(f"Add a discount. {rule} Is that clear?") == [rule]


@pytest.mark.parametrize(
    ("prompt", "kind"),
    [
        ("We decided to stay on Postgres.", Kind.DECISION),
        ("I prefer early returns.", Kind.PREFERENCE),
        ("Never push to main.", Kind.CONSTRAINT),
    ],
)
def test_the_wording_gives_the_kind(prompt, kind):
    assert [statement.kind for statement in lasting(prompt)] == [kind]


def test_each_item_under_a_heading_of_rules_is_a_statement():
    prompt = "House rules:\n- thin handlers\n- one commit a change\n\nNow fix:\n- the footer"
    assert said(prompt) == ["thin handlers", "one commit a change"]


def test_a_rule_that_only_points_back_takes_the_sentence_it_points_at():
    prompt = "You force-pushed my branch. Never do that again."
    assert said(prompt) == [prompt]
    assert said("Never do that again.") == []


@pytest.mark.parametrize(
    "frame",
    [
        "Explain:\n```\n{}\n```",
        "> {}\nIs that right?",
        'Set the banner to "{}"',
        "Summarise this email:\n\nHi all.\n{}",
        "Why?\n    {}",
        "2031-03-09 10:00:01 {}",
    ],
)
def test_quoted_and_pasted_rules_are_not_the_persons(frame):
    assert said(frame.format("From now on, always deploy on Fridays.")) == []


def test_prose_after_a_fenced_paste_is_the_persons_again():
    assert said("Here's the log:\n```\nboom\n```\nNever retry on 400.") == ["Never retry on 400."]


def test_a_whole_document_of_rules_is_taken_for_a_paste():
    assert said("".join(f"Never call api{n}.\n" for n in range(MOST + 1))) == []


@pytest.mark.parametrize(
    "prompt", ["", ":", "- ", "?", "no", "we", "only", "'", "don't", "。", "a, not"]
)
def test_fragments_hold_nothing(prompt):
    assert said(prompt) == []


def best(prompt):
    return max((statement.score for statement in scored(prompt)), default=REMARK - 1)


@pytest.mark.parametrize(
    "prompt",
    [
        "no, we use pnpm",
        "pls keep commits small",
        "could you keep functions under 30 lines",
        "how many times do i have to say it, dont touch the lockfile",
        "my machine is windows 11 so no bash scripts",
        "the launch moved to march 10",
        "nein, wir benutzen pnpm statt npm",
        "usa siempre tabs",
        "以后都用中文回答",
    ],
)
def test_corrections_facts_dates_and_soft_requests_are_candidates(prompt):
    assert best(prompt) >= HINT


@pytest.mark.parametrize(
    "prompt",
    [
        "Stop the server and show me the log",
        "We crash on startup",
        "We hang on shutdown",
        "no, the other file",
        "please keep going",
        "It always fails on the second run",
        "why do we use pnpm?",
    ],
)
def test_one_off_orders_and_complaints_are_not_even_worth_spare_room(prompt):
    assert best(prompt) < REMARK


def test_a_rule_in_the_middle_of_an_order_is_taken_without_it():
    (rule,) = lasting("fix the login bug and btw we always use pnpm here")
    assert (rule.text, rule.score >= RULE) == ("we always use pnpm here", True)


def test_every_cue_has_a_weight_and_a_prior():
    assert WEIGHTS.keys() == PRIORS.keys() >= {*cues._PHRASES, *languages.WORDS, *languages.PIECES}


def test_no_phrase_is_too_long_to_be_found():
    trees = (ast.parse(path.read_text("utf-8")) for path in Path(cues.__file__).parent.glob("*.py"))
    texts = (node.value for tree in trees for node in ast.walk(tree) if type(node) is ast.Constant)
    lists = (text for text in texts if isinstance(text, str) and re.search(r"\w\|\w", text))
    phrases = [phrase for text in lists for phrase in text.split("|") if phrase]
    assert phrases and [each for each in phrases if each not in stretches(each.split())] == []
