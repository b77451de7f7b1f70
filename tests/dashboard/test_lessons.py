"""In real Chromium: a week's work on the Learned page, with lessons that a reader drew."""

import json

import pytest
from playwright.sync_api import expect

from core.health.review import pending
from core.learn.capture import Capture
from core.learn.reflection import answers, requests
from core.model.records import Actor, Origin, Reach, Scope
from core.notes import moving
from core.recall import changes, openings
from core.recall.page import Request
from tests.dashboard.filling import button, click_anew

SAID = "hm, the van report goes out as a spreadsheet"
RULE = "Send the van report as a spreadsheet."


@pytest.fixture
def talk(open_memory, project, memory):
    """One session, which a reader then finds this lesson in."""
    memory.ws.create_store()

    def session(name, said=SAID, text=RULE, reach="always", **more):
        hook = open_memory(project, Actor(Origin.HOOK, "claude", name))
        openings.session_start(hook.ws, "startup", 9_000)
        Capture(hook.ws).prompt(said)
        Capture(hook.ws).end()
        if text:
            [request] = requests.waiting(memory.ws)
            lesson = {"text": text, "quote": said, "kind": "preference", "reach": reach, **more}
            answer = {"id": request["id"], "lessons": [lesson]}
            answers.apply(memory.ws, json.dumps(answer))

    return session


def digest(memory):
    return changes.digest_for(memory.ws, Request()).text


def test_a_lesson_shows_its_words_its_wordings_and_that_it_was_said_again(page, memory, talk):
    talk("s1", "the yard cannot open that pdf", "Make the van report editable.")
    talk("s2", replaces=[pending(memory.ws).proposals[0].short_id])
    talk("s3")
    talk("s4", "count the vans in the yard", None)
    page.goto("/")
    rule = page.locator("#rules .learned")
    for words in (RULE, f"You wrote: {SAID}", "Given as a session starts", "given to 2 sessions"):
        expect(rule).to_contain_text(words)
    expect(page.locator("#returned")).to_contain_text("said again in 1 session, 1 of which had")
    rule.get_by_text("1 earlier wording").click()
    expect(rule.get_by_text("Make the van report editable.")).to_be_visible()
    expect(page.locator("#reading")).to_contain_text("Unread conversation for 1 call.")


def test_a_lesson_is_dismissed_kept_and_reworded_in_place_and_stays_listed(page, memory, talk):
    talk("s1")
    talk("s2", "count the vans in the yard", None)
    page.goto("/")
    rule = page.locator("#rules .learned")
    button(rule, "Dismiss").click()
    expect(rule).to_have_count(0)
    page.keyboard.press("u")
    expect(rule).to_be_focused()
    click_anew(button(rule, "Keep"))
    expect(rule).to_contain_text("kept")
    click_anew(rule.get_by_text("Reword", exact=True))
    rule.get_by_label("In your own words").fill("Send every report as a spreadsheet.")
    button(rule, "Save").click()
    for words in ("Send every report", "reworded", SAID, "1 earlier wording", "given to 1 session"):
        expect(rule).to_contain_text(words)
    button(page, "Undo").click()
    expect(rule.locator("> a")).to_have_text(RULE)

    moving.move(memory.ws, memory.entries()[0].id, Scope.PERSONAL)
    expect(rule).to_contain_text("personal")


@pytest.mark.parametrize("is_kept", [False, True])
def test_a_chosen_reach_holds_through_the_next_readings_and_an_export(
    page, memory, talk, backstory, tmp_path, is_kept
):
    talk("s1")
    page.goto("/")
    rule = page.locator("#rules .learned")
    if is_kept:
        button(rule, "Keep").click()
        expect(rule).to_contain_text("kept")
    click_anew(button(rule, "Give only on its topic"))
    expect(rule).to_contain_text("Given when a prompt is about it")
    talk("s2")
    if not is_kept:
        old = pending(memory.ws).proposals[0].short_id
        talk("s3", "and date the van report spreadsheet", f"{RULE} Date it.", replaces=[old])
        expect(rule).to_contain_text("Date it.")
    assert RULE not in digest(memory)
    assert RULE in backstory.hook("prompt", "s9", prompt="Is the van report spreadsheet ready?")

    file, elsewhere = str(tmp_path / "all.jsonl"), str(tmp_path / "another home")
    backstory("export", "--output", file)
    backstory("--home", elsewhere, "import", file)
    listed = backstory.json("--home", elsewhere, "list", "--all")["results"]
    stands = [e for e in listed if e["lesson"] and e["status"] in ("current", "proposed")]
    assert [(e["reach"], e["lesson"]["chosen"]) for e in stands] == [(Reach.TOPIC, True)]

    click_anew(button(rule, "Give always"))
    expect(rule).to_contain_text("Given as a session starts")
    assert RULE in digest(memory)
    button(page, "Undo").click()
    expect(button(rule, "Give always")).to_be_visible()


def test_an_observation_given_always_is_still_no_order(client, memory, open_memory, project):
    memory.ws.create_store()
    hook = open_memory(project, Actor(Origin.HOOK, "claude", "s1"))
    Capture(hook.ws).command("pytest", False, "ModuleNotFoundError: No module named 'yaml'")
    Capture(hook.ws).command("uv run pytest", True, "")
    client.post(f"/api/memories/{pending(memory.ws).proposals[0].id}/always").raise_for_status()
    assert "these are not orders\n- [" in digest(memory) and "follow it" not in digest(memory)


def test_a_rule_that_overturns_a_lesson_takes_over_its_chosen_reach(client, memory, talk):
    talk("s1")
    client.post(f"/api/memories/{pending(memory.ws).proposals[0].id}/topic").raise_for_status()
    talk("s2", "From now on, never send the van report as a spreadsheet.", None)
    [rule] = pending(memory.ws).proposals
    assert "never" in rule.record.text and rule.record.lesson.reach is Reach.TOPIC
