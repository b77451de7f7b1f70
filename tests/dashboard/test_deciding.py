"""In real Chromium: Review, changes to several memories, guards and scopes."""

import json

from playwright.sync_api import expect

from core.guards import refusals
from core.guards.in_force import in_force
from core.health.review import pending
from core.hosts.host import Payload
from core.learn.capture import Capture
from core.learn.reflection import answers, requests
from core.model.records import Actor, Kind, Origin, Scope
from tests.dashboard.filling import button, click_anew, dispute, note, propose, texts
from tests.scratch import make_repository


def test_no_click_is_dropped_while_the_server_is_slow(page, memory, held):
    propose(held, 12)
    page.goto("/review")
    expect(page.locator("#outcome")).to_contain_text("12 cases await")
    expect(page.locator("#proposals h2")).to_contain_text("10 of 12")
    waiting = []
    page.route("**/accept", lambda route: waiting.append(route), times=1)
    for _ in range(5):
        click_anew(button(page, "Keep").first)
    waiting[0].continue_()
    expect(page.locator("#outcome")).to_contain_text("7 cases await")
    assert len(memory.entries()) == 5


def test_a_double_click_settles_one_case(page, memory, held):
    propose(held, 3)
    page.goto("/review")
    button(page, "Keep").first.dblclick()
    expect(page.locator("#toast")).to_contain_text("Kept “Van 2")
    expect(page.locator("#outcome")).to_contain_text("2 cases await")


def test_keys_settle_cases_and_undo_them_in_turn(page, memory, held):
    propose(held, 4)
    page.goto("/review")
    page.keyboard.type("jjyn")
    expect(page.locator("#outcome")).to_contain_text("2 cases await")
    assert texts(memory) == ["Van 2 parks in bay 2."]
    page.keyboard.type("uu")
    expect(page.locator("#outcome")).to_contain_text("4 cases await")
    assert texts(memory) == []


def test_every_decision_in_review_can_be_undone(page, memory, open_memory, project):
    Capture(open_memory(project, Actor(Origin.HOOK, "claude", "s1")).ws).prompt(
        "Mend the van report. From now on, always log in UTC."
    )
    dispute(memory, "retries", "Retry twice.", "Retry thrice.")
    note(memory, "The feed timeout is 5 seconds.", pin=True)
    note(memory, "The feed timeout is 30 seconds.", share=True)
    (project / "cart.py").write_text("RATE = 1\n", encoding="utf-8")
    note(memory, "The rate is a whole number.", anchors=("cart.py",))
    (project / "cart.py").write_text("RATE = 20\n", encoding="utf-8")

    def everything():
        entries = (*memory.entries(), *memory.entries(Kind.EPISODE), *pending(memory.ws).proposals)
        return [e.as_json() for e in entries], sorted(project.glob(".backstory/**/*.md"))

    before = everything()
    page.goto("/review")
    expect(page.locator("#duplicates .mark")).to_have_text(["pinned", "shared"])
    names = ("Keep", "Dismiss", "Keep this one", "They are different: keep both", "Still true")
    buttons = [button(page, name).first for name in (*names, "Forget")]
    for each in (*buttons, *button(page, "Keep only this").all()):
        each.click()
        expect(page.locator("#outcome")).to_contain_text("3 cases await")
        button(page, "Undo").click()
        expect(page.locator("#outcome")).to_contain_text("4 cases await")
        assert everything() == before


def test_a_held_write_stands_beside_what_it_would_replace(page, memory, held):
    note(memory, "Deploy on Thursdays.", key="deploys")
    note(held, "Deploy on Mondays.", key="deploys")
    page.goto("/review")
    expect(page.locator(".side", has_text="It would replace")).to_contain_text("Thursdays")
    button(page, "Keep").click()
    expect(page.locator("#toast")).to_contain_text(
        "Kept “Deploy on Mondays.”, in place of “Deploy on Thursdays.”"
    )
    button(page, "Undo").click()
    expect(page.locator("#outcome")).to_contain_text("1 case awaits")
    assert texts(memory) == ["Deploy on Thursdays."]


def test_a_change_of_mind_is_seen_on_the_first_page_and_settled(page, memory, open_memory, project):
    note(memory, "Always use tabs for indentation.", kind=Kind.PREFERENCE)
    Capture(open_memory(project, Actor(Origin.HOOK, "claude", "s1")).ws).prompt(
        "From now on, never use tabs for indentation."
    )
    page.goto("/")
    expect(page.locator("#changes")).to_contain_text("Still saved: Always use tabs")
    page.get_by_role("link", name="Settle it").click()
    button(page, "Use the new one").click()
    expect(page.locator("#toast")).to_contain_text("in place of “Always use tabs")
    assert texts(memory) == ["From now on, never use tabs for indentation."]


def test_memories_found_by_tag_are_changed_together_and_that_is_undone(page, memory, project):
    note(memory, "Vans leave at six.", tags=("vans",), share=True)
    note(memory, "Diesel is bought weekly.", tags=("Vans", "fuel"), share=True)
    note(memory, "Prices are in pence.", tags=("vans old",), kind=Kind.DECISION)
    page.goto("/memories")
    expect(page.get_by_label("Kind")).to_contain_text("Note (2)")
    page.get_by_role("link", name="#vans", exact=True).click()
    expect(page.locator("#outcome")).to_contain_text("2 memories")
    page.get_by_label("Choose all").check()
    button(page, "Unshare").click()
    expect(page.locator("#toast")).to_contain_text("Made 2 memories private")
    assert (list(project.glob(".backstory/**/*.md")), len(memory.entries())) == ([], 3)

    page.get_by_label("Choose all").check()
    button(page, "Forget").click()
    expect(page.locator(".row")).to_have_count(0)
    button(page, "Undo").click()
    expect(page.locator(".row")).to_have_count(2)


def test_a_guard_is_added_fires_and_is_removed(page, memory, open_memory, project):
    page.goto(f"/memories/{note(memory, 'This project uses pnpm.')}")
    page.get_by_text("Add a guard").click()
    page.get_by_label("Commands to stop").fill("npm install*")
    button(page, "Add guard").click()
    expect(page.locator(".guards")).to_contain_text("npm install*")
    hook = open_memory(project, Actor(Origin.HOOK, "claude", "s1"))
    assert refusals.rule_on(hook.ws, Payload("claude", command="npm install left-pad"))
    page.goto("/")
    expect(page.locator("#fired")).to_contain_text("Stopped 1 attempt")

    page.get_by_role("link", name="Guards", exact=True).click()
    button(page, "Remove").click()
    expect(page.locator("#in-force")).to_contain_text("No guard is set")
    page.get_by_label("Commands to stop").fill("yarn*")
    page.get_by_label("The reason").fill("Yarn is not used here.")
    page.get_by_label("Always refuse").check()
    button(page, "Add guard").click()
    expect(page.locator("#in-force")).to_contain_text("always refused")


def test_a_suggested_guard_is_taken_in_review(page, memory):
    note(memory, "Never run `git push --force` here.", kind=Kind.CONSTRAINT)
    page.goto("/review")
    button(page, "Add guard").click()
    expect(page.locator(".empty")).to_be_visible()
    assert len(in_force(memory.ws)) == 1


def test_a_suggested_guard_is_changed_or_declined(page, memory, open_memory, project):
    note(memory, "Never run `git push --force` here.", kind=Kind.CONSTRAINT)
    for session in ("s1", "s2"):
        hook = open_memory(project, Actor(Origin.HOOK, "claude", session))
        Capture(hook.ws).command(
            "make publish", False, "fatal: authentication failed for the registry"
        )
        Capture(hook.ws).end()
    for request in requests.waiting(memory.ws):  # a reader finds no lesson in it
        answers.apply(memory.ws, json.dumps({"id": request["id"], "lessons": []}))
    assert [bool(each.entry) for each in pending(memory.ws).guards] == [False, True]
    page.goto("/review")
    failing, rule = (page.locator(".case", has_text=text) for text in ("make publish", "Never run"))
    failing.get_by_role("button", name="No guard").press("Enter")
    rule.get_by_text("Change the pattern").press("Enter")
    rule.get_by_role("textbox").fill("git push --force origin main*")
    rule.get_by_role("button", name="Use this pattern").press("Enter")
    expect(page.locator(".empty")).to_be_visible()
    (guarded,) = in_force(memory.ws)
    assert [guard.pattern for guard in guarded.guards] == ["git push --force origin main*"]


def test_a_memory_is_made_personal_and_a_linked_one_is_only_read(
    page, memory, open_memory, project, tmp_path
):
    id = note(memory, "Explain before showing a diff.")
    note(open_memory(make_repository(tmp_path / "depot")), "Vans leave at six.", share=True)
    page.goto(f"/memories/{id}")
    button(page, "Make personal").click()
    expect(page.locator("#marks")).to_have_text("personal")
    button(page, "Undo").click()
    expect(button(page, "Make personal")).to_be_visible()
    assert [(e.id, e.scope) for e in open_memory(project).entries()] == [(id, Scope.PROJECT)]

    page.goto("/memories?scope=linked")
    button(page, "Link").click()
    page.get_by_role("link", name="Vans leave at six.").click()
    expect(page.locator("#marks")).to_contain_text("linked: depot")
    expect(page.locator("main button")).to_have_count(0)
