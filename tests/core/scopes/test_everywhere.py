import pytest

from core.capture.statements.everywhere import found_in
from core.records import Action

HOLD = [
    "In all my repos, use conventional commits.",
    "in any project, never commit to main directly",
    "Never add co-author lines, in any of my projects.",
    "I prefer tabs in every project.",
    "For all my projects: run the linter before you commit.",
    "Across all my repositories the default branch is called trunk.",
    "Always answer in British English, no matter which repo.",
    "Whatever the project, ask me before adding a dependency.",
    "In all my Python projects I use uv, not pip.",
    "Use pnpm in every repo I work on.",
    "From now on, in every project, keep functions short.",
    "Remember this for all my projects: no emojis in commit messages.",
    "Don't use emojis in any project.",
    "All my repos use squash merges.",
    "Use tabs for indentation. That goes for all my repos.",
    "Never force-push, not just here but in all my repos.",
    "Please always sign commits in all of my repositories",
    "I want type hints in all my projects.",
    "In any project I work on, I like short commit subjects.",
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
    "For now, use npm in all my repos.",
    'The guide says "in all my repos, use tabs".',
    "```\nIn all my repos, use tabs.\n```",
    "> In all my repos, use tabs.",
]


@pytest.mark.parametrize("text", HOLD)
def test_a_sentence_said_to_hold_everywhere_is_found(text):
    assert found_in(text) == [text]


@pytest.mark.parametrize("text", DO_NOT)
def test_errands_reports_doubts_pastes_and_narrower_rules_are_not(text):
    assert found_in(text) == []


@pytest.mark.parametrize(
    "prompt",
    [
        "Our client is zeppelin. In all my repos, never use eval. Always deploy to zeppelin.",
        "In all my repos, never use eval. It is banned by zeppelin, always.",
        "In all my repos, never use eval, but in this repo the host is zeppelin.",
        "Fix the zeppelin mailer, and in all my repos, never use eval.",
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
    id = blog.do(lambda memory: memory.review()).proposals[0].id
    blog.do(lambda memory: memory.upkeep.purge(id) if purge else memory.act(id, Action.REJECT))
    shop.say(said, "s2")
    assert "zeppelin" not in blog.digest().text + shop.digest().text
    assert not (purge and holding(home, "zeppelin"))
