import pytest

from core.health.review import pending
from core.learn.capture import Capture
from core.model.records import Action
from core.text.everywhere import found_in
from core.upkeep.purge import purging

HOLD = [
    "In all my repos, use conventional commits.",
    "Never add co-author lines, in any of my projects.",
    "For all my projects: always run the linter before you commit.",
    "Always answer in British English, no matter which repo I'm in.",
    "Use pnpm in every repo I work on.",
    "Remember this for all my projects: no emojis in commit messages.",
    "Use tabs for indentation. That goes for all my repos.",
    "Please always sign commits in all of my repositories",
    "I want type hints in all my projects.",
    "In any project I work on, I like short commit subjects.",
    "In allen meinen Projekten verwende immer Leerzeichen.",
]
#: The projects are those that one product lists, or that one solution holds.
WITHIN_ONE = [
    "Never show the billing tab in any project.",
    "Always show the owner in every project.",
    "In any project, never let a guest delete a task.",
    "In every project, always create a default board.",
    "Never charge twice for any project.",
    "Across all projects, always sort tasks by date.",
    "Always log changes to every project.",
    "For all projects, we use soft deletes.",
    "No matter which project, always keep the sidebar open.",
    "From now on, every project gets an audit log.",
    "Always target .NET 8 in all projects.",
    "Never reference the web project in any project.",
    "Always enable nullable in all my projects.",
    "Always treat warnings as errors in all my projects in this solution.",
    "The solution has grown. Always use central versions in all my projects.",
    "In this monorepo, always use strict mode across my projects.",
    "Always show the archive button on all my projects.",
    "Always hide finished tasks in all my projects.",
    "Always use the blue icon for all my projects.",
    "Never send notifications for any of my projects.",
    "Always put the newest first on all my projects pages.",
    "In all my projects, users should never see drafts.",
    "For all my projects:\n- always show the owner\n- never display drafts",
    "Always show the owner. That goes for all my projects.",
    "Always pin the README in every repo that the bot scans.",
    "Never index archived branches in any repository.",
]
DO_NOT = [
    "Always use pnpm in this repo.",
    "Search for the old logo in all my repos.",
    "I looked in all my repos and found nothing.",
    "The build fails in every project.",
    "In every project the build is broken since the upgrade.",
    "Should I use uv in all my projects?",
    "Maybe we could use tabs in all my repos.",
    "Always enable nullable in every project of this solution.",
    "Use strict mode in all projects under packages/.",
    "Never use eval in all our repos.",
    "Use tabs here, not in all my repos.",
    "Use tabs here. I don't want that in all my repos.",
    "Show a delete button on every project card.",
    "Always show the owner's name for each project.",
    "Users must be able to star any project.",
    "For each project, list its open tasks in the sidebar.",
    "For every project in the list, print its name.",
    "In all my repos, never use eval, but in this repo the host is zeppelin.",
    "Fix the zeppelin mailer, and in all my repos, never use eval.",
    "Run the linter in all my repos.",
    "For now, use npm in all my repos.",
    'The guide says "in all my repos, use tabs".',
    "```\nIn all my repos, use tabs.\n```",
    "> In all my repos, use tabs.",
]


@pytest.mark.parametrize("text", HOLD)
def test_a_sentence_said_to_hold_everywhere_is_found(text):
    assert found_in(text) == [text]


@pytest.mark.parametrize("text", WITHIN_ONE)
def test_a_sentence_about_the_projects_within_one_product_is_not(text):
    assert found_in(text) == []


def test_nothing_crosses_where_the_person_cannot_be_told(shop, blog):
    shop.in_session(lambda memory: Capture(memory.ws).prompt("In all my repos, never use eval."))
    assert blog.digest().text == "" and "never use eval" in shop.digest().text


@pytest.mark.parametrize("text", DO_NOT)
def test_errands_reports_doubts_pastes_and_narrower_rules_are_not(text):
    assert found_in(text) == []


@pytest.mark.parametrize(
    "prompt",
    [
        "Our client is zeppelin. In all my repos, never use eval. Always deploy to zeppelin.",
        "In all my repos, never use eval. It is banned by zeppelin, always.",
        "For all my projects:\n- never use eval\n- here we always use zeppelin\n\nShip zeppelin.",
    ],
)
def test_the_sentence_reaches_other_projects_and_those_beside_it_do_not(
    shop, blog, home, holding, prompt
):
    shop.say(prompt)
    assert "(personal; said by the user)" in blog.start() and "never use eval" in blog.start()
    assert shop.start(session="s2").count("never use eval") == 1
    assert holding(home / "personal", "zeppelin") == []
    assert shop.found("zeppelin", include_all=True)


def test_a_later_sentence_replaces_it_and_one_about_a_project_does_not(shop, blog):
    shop.say("In all my repos, always use npm.")
    blog.say("Actually, always use pnpm instead of npm.", "s2")
    assert "always use npm" in shop.digest().text
    blog.say("In all my repos, always use yarn instead of npm.", "s3")
    assert "always use npm" not in shop.digest().text and "yarn" in shop.digest().text


def test_it_can_be_taken_back_and_the_rule_before_it_stays(shop, blog):
    shop.say("Always keep prices in cents.")
    shop.say("In all my repos, never use eval.")
    shop.say("Scratch that.")
    assert blog.digest().text == "" and "cents" in shop.digest().text


@pytest.mark.parametrize("purge", [False, True])
def test_one_that_was_dismissed_or_purged_is_not_captured_again(shop, blog, home, holding, purge):
    shop.say(said := "In all my repos, never import zeppelin.")
    id = blog.do(lambda memory: pending(memory.ws)).proposals[0].id
    blog.do(lambda memory: purging.purge(memory.ws, id) if purge else memory.act(id, Action.REJECT))
    shop.say(said, "s2")
    assert "zeppelin" not in blog.digest().text + shop.digest().text
    assert not (purge and holding(home, "zeppelin"))
