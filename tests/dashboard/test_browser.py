"""In real Chromium. The `page` fixture fails a test on any console error or outside request."""

import re
import time

import pytest
from playwright.sync_api import expect

from core.guards import decisions
from core.learn.capture import Capture
from core.model.records import Actor, Kind, Origin, Status
from core.recall import given, openings
from core.recall.search.answers import Query
from core.store import failures
from tests.dashboard.filling import PAGES, button, dispute, fact, note
from tests.dashboard.reading import Page
from tests.scratch import make_repository

MARKUP = """<img src=x onerror=alert(1)></textarea></script>'"><b id=planted>{{7*7}}"""


def test_every_empty_page_says_what_to_do_next(page):
    assert "token" not in page.url
    expect(page.locator("#start")).to_contain_text("backstory init")
    for path in set(PAGES) - {"/", "/health", "/memories/new"}:
        page.goto(path)
        expect(page.locator(".empty").locator("a, pre").first).to_be_visible()


def test_a_memory_is_added_edited_pinned_shared_forgotten_and_restored(page, memory, project):
    page.goto("/memories")
    page.get_by_role("link", name="Add a memory").click()
    page.get_by_label("Text").fill("Hold slots for 30 minutes.")
    page.get_by_label("Kind").select_option("decision")
    button(page, "Save").click()
    expect(page.locator("#toast")).to_contain_text("Saved “Hold slots for 30 minutes.”")

    page.get_by_role("link", name="Edit").click()
    page.get_by_label("Text").fill("Hold slots for 15 minutes.")
    button(page, "Save as a new version").click()
    expect(page.locator("del")).to_have_text("30")
    expect(page.locator("ins")).to_have_text("15")

    for action, mark in (("Pin", "pinned"), ("Share", "shared"), ("Forget", "forgotten")):
        button(page, action).click()
        expect(page.locator("#marks")).to_contain_text(mark)
    assert memory.entries() == []
    button(page, "Restore").click()
    expect(button(page, "Unpin")).to_be_visible()
    assert [entry.record.text for entry in memory.entries()] == ["Hold slots for 15 minutes."]
    assert any(
        "15 minutes" in path.read_text("utf-8") for path in project.glob(".backstory/**/*.md")
    )


def test_a_refused_save_says_why_and_keeps_the_text(page, complaints):
    page.goto("/memories/new")
    page.get_by_label("Text").fill("Typed with care.")
    page.get_by_label("Code it cites").fill("../outside.py")
    button(page, "Save").click()
    expect(page.locator("[data-error]")).to_contain_text("outside")
    expect(page.get_by_label("Text")).to_have_value("Typed with care.")
    assert "400" in complaints.pop()


def test_a_live_update_keeps_scroll_focus_and_typed_text(page, memory):
    for number in range(24):
        fact(memory, f"van {number}", "parks at", f"bay {number}")
    page.goto("/memories")
    search = page.get_by_label("Search")
    search.press_sequentially("parks")
    expect(page.locator("#outcome")).to_contain_text("keyword search")
    search.press("ArrowLeft")
    page.evaluate("scrollTo(0, 120)")

    fact(memory, "the lorry", "parks at", "the gate")
    expect(page.locator("#results")).to_contain_text("the gate")
    expect(search).to_be_focused()
    assert search.evaluate("field => [field.value, field.selectionStart, scrollY]") == [
        "parks",
        4,
        120,
    ]


def test_a_page_asks_again_in_time_to_be_current_within_four_seconds(page):
    page.clock.install(time=0)
    page.clock.pause_at(60)
    page.goto("/review")
    with page.expect_request(lambda request: request.resource_type == "fetch"):
        page.clock.run_for(2_000)


def test_an_edit_in_progress_survives_a_newer_version_and_is_warned_of_it(page, memory):
    id = note(memory, "Deploy on Thursdays.", key="deploys")
    page.goto(f"/memories/{id}/edit")
    page.get_by_label("Text").fill("Deploy on Tues")
    page.get_by_label("Tags").fill("release")
    note(memory, "Deploy on every merge.", key="deploys")
    expect(page.locator("#outdated")).to_contain_text("A newer version")
    expect(page.get_by_label("Text")).to_have_value("Deploy on Tues")
    expect(page.get_by_label("Tags")).to_be_focused()


def test_health_and_its_charts_follow_the_store(page, memory, backstory):
    drawn = (
        "total => window.Chart?.getChart('chart-growth')?.data.datasets[0].data.at(-1) === total"
    )
    note(memory, "Prices are in pence.")
    backstory.hook("session-start", source="startup")
    page.goto("/health")
    expect(page.get_by_role("heading", level=1)).to_have_text("Memory is working.")
    expect(page.locator("#chart-growth")).to_have_attribute("width", re.compile(r"\d"))
    assert page.evaluate(drawn, 1)
    note(memory, "Vans leave at six.")
    expect(page.locator("#condition")).to_contain_text("2 current memories")
    assert page.evaluate(drawn, 2)


def test_one_click_settles_a_dispute_whose_sides_stand_side_by_side(page, memory):
    dispute(memory, "retries", "Retry twice.", "Retry thrice.")
    page.goto("/review")
    sides = page.locator("#disputes .side")
    assert sides.first.bounding_box()["y"] == sides.last.bounding_box()["y"]
    assert sorted(sides.locator("mark").all_inner_texts()) == ["thrice", "twice"]
    button(sides.filter(has_text="dev-b"), "Keep this one").click()
    expect(page.locator(".empty")).to_contain_text("Nothing awaits a decision")
    assert [(e.record.text, e.flags) for e in memory.entries()] == [("Retry thrice.", ())]


def test_candidates_duplicates_and_stale_anchors_are_settled_in_review(
    page, memory, open_memory, project
):
    Capture(open_memory(project, Actor(Origin.HOOK, "claude", "s1")).ws).prompt(
        "From now on, always log in UTC."
    )
    for text in (
        "The feed timeout is 5 seconds.",
        "The feed timeout is 30 seconds.",
        "Each worker holds 10 connections.",
        "Each worker holds 20 connections.",
    ):
        note(memory, text)
    (project / "cart.py").write_text("RATE = 1\n", encoding="utf-8")
    note(memory, "The rate is a whole number.", anchors=("cart.py",))
    (project / "cart.py").write_text("RATE = 20\n", encoding="utf-8")
    page.goto("/review")
    cases = page.locator(".case")
    expect(cases).to_have_count(4)

    steps = [
        (page, "Dismiss", 3),
        (page, "Undo", 4),
        (page, "Keep", 3),
        (page.locator(".side", has_text="30 seconds"), "Keep only this", 2),
        (page, "They are different: keep both", 1),
        (page, "Still true", 0),
    ]
    for within, name, left in steps:
        button(within, name).click()
        expect(cases).to_have_count(left)
    kept = " ".join(entry.record.text for entry in memory.entries())
    assert all(words in kept for words in ("UTC", "30 seconds", "10 conn", "20 conn", "rate"))
    assert "5 seconds" not in kept


def test_the_timeline_and_graph_answer_on_both_axes_and_can_be_bookmarked(page, memory):
    fact(memory, "database", "runs on", "Postgres 15", "2020-01-01")
    fact(memory, "database", "runs on", "Postgres 16", "2022-01-01")
    page.goto("/timeline")
    expect(page.locator("a.bar")).to_have_text(["Postgres 15", "Postgres 16"])
    expect(page.locator(".holds")).to_have_text("Postgres 16")
    page.get_by_label("As of").fill("2021-06-01")
    expect(page.locator(".holds")).to_have_text("Postgres 15")
    page.reload()
    page.locator("main").get_by_role("link", name="Graph").click()
    expect(page.locator(".node")).to_have_text(["Postgres 15", "database"])
    page.get_by_label("Known at").fill("2021-06-01")
    expect(page.locator(".empty")).to_contain_text("No fact fits")


def test_a_session_shows_what_it_was_given_and_left(client, memory, backstory):
    note(memory, "Prices are in pence.")
    backstory.hook("session-start", source="startup")
    backstory.hook("prompt", prompt="Find out why the receipts are late")
    backstory.hook("stop", last_assistant_message="The mail queue was paused. It is running again.")
    page = Page(client, "/sessions").follow("Find out why the receipts are late")
    assert "Prices are in pence." in page.text("#given")
    assert "The mail queue was paused." in page.text("#left")


def test_the_budget_slider_moves_items_out_and_says_why(page, memory):
    for number in range(12):
        fact(memory, f"van {number}", "parks at", f"bay {number}")
    page.goto("/digest")
    expect(page.locator("#in .row")).to_have_count(12)
    page.get_by_role("slider").fill("100")
    expect(page.locator("#out .row").first).to_contain_text("no room in the budget")
    assert page.url.endswith("?budget=100")
    assert len(page.locator("#digest").inner_text()) <= 400


@pytest.fixture
def marked_up(memory, open_memory, project):
    """The pages on which a store shows markup, which it holds in every field that takes text."""
    memory.ws.create_store()
    hook = open_memory(project, Actor(Origin.HOOK, MARKUP, "<img src=x>?#"))
    note(hook, "Earlier " + MARKUP, key=MARKUP)
    id = note(hook, MARKUP, key=MARKUP, title=MARKUP, tags=(MARKUP,), kind=Kind.GOTCHA)
    decisions.add(memory.ws, id, ["npm*"])
    Capture(hook.ws).prompt("From now on, always give <img src=x onerror=alert(1)> an alt text.")
    fact(memory, MARKUP, MARKUP, "o " + MARKUP)
    dispute(memory, "rivals", MARKUP + " one", MARKUP + " two")
    told = openings.session_start(hook.ws, "startup", 9_000)
    given.add(memory.project, {"at": 1, "session": "<img src=x>?#", "text": told})
    failures.log(memory.project.home, memory.project.folder, "prompt", OSError(MARKUP))
    memory.search(Query("<zebra onerror>"))
    return [
        *(path for path in PAGES if path not in ("/memories/new", "/sessions")),
        f"/memories/{id}",
        f"/memories/{id}/edit",
    ]


def test_markup_in_any_field_stays_text_on_every_page(page, marked_up):
    for path in marked_up:
        page.goto(path)
        assert "<img src=x" in page.locator("main").text_content(), path
        assert page.locator("#planted, main img, main script").count() == 0, path
    expect(page.get_by_label("Text")).to_have_value(MARKUP)
    page.goto("/sessions")
    page.locator(".said > a").click()
    expect(page.locator("#given")).to_contain_text("<img src=x onerror")


def test_no_page_is_wider_than_a_phone(page, memory, marked_up):
    note(memory, "unbroken" * 60, key="k" * 200, title="t" * 200)
    page.set_viewport_size({"width": 400, "height": 700})
    for path in (*marked_up, "/memories/new", "/sessions"):
        page.goto(path)
        assert page.evaluate("document.documentElement.scrollWidth") <= 400, path


def test_the_keyboard_alone_finds_a_memory_and_forgets_it(page, memory):
    id = note(memory, "The picking app only works in portrait.")
    note(memory, "Vans leave at six.")
    page.goto("/memories")
    page.keyboard.press("/")
    page.keyboard.type("portrait")
    expect(page.locator(".row")).to_have_count(1)

    def press(name):
        for _ in range(30):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.innerText").startswith(name):
                return page.keyboard.press("Enter")
        return pytest.fail(f"Tab never reached {name}")

    press("The picking app")
    page.wait_for_url(f"**/{id}")
    press("Forget")
    expect(page.locator("#marks")).to_contain_text("forgotten")
    assert page.evaluate("document.activeElement.closest('#actions') !== null")
    assert memory.show(id).entry.status is Status.FORGOTTEN


def test_the_theme_follows_the_system_until_one_is_chosen(page):
    def is_dark():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(re.findall(r"\d+", colour)[0]) < 128

    assert not is_dark()
    page.emulate_media(color_scheme="dark")
    assert is_dark()
    button(page, "Switch between light and dark").click()
    page.reload()
    assert not is_dark()


def test_the_switcher_leads_to_another_project_and_links_stay_in_it(page, open_memory, tmp_path):
    note(open_memory(make_repository(tmp_path / "depot")), "Vans leave at six.")
    page.reload()
    page.locator("summary").click()
    page.get_by_role("link", name="depot").click()
    page.locator(".top").get_by_role("link", name="Memories").click()
    page.get_by_label("Search").fill("vans")
    expect(page.locator("#outcome")).to_contain_text("keyword search")
    page.get_by_role("link", name="Vans leave at six.").click()
    expect(page.locator("#text")).to_have_text("Vans leave at six.")


@pytest.mark.parametrize(("label", "typed"), [("Search", "vans"), ("As of", "2021-06-01")])
def test_what_is_typed_before_the_scripts_arrive_still_applies(page, memory, label, typed):
    note(memory, "Vans leave at six.")
    held = []
    page.route("**/app.js", lambda route: held.append(route))
    page.goto("/memories", wait_until="commit")
    page.get_by_label(label).evaluate("(field, typed) => field.value = typed", typed)
    give_up = time.monotonic() + 60
    while not held and time.monotonic() < give_up:
        page.wait_for_timeout(10)
    held[0].continue_()
    expect(page).to_have_url(re.compile(f"={typed}"))


def test_a_page_says_when_its_server_has_gone(page, served, complaints):
    page.goto("/review")
    served.stop()
    expect(page.locator("#offline")).to_be_visible()
    page.close()
    assert all("ERR_CONNECTION" in complaint for complaint in complaints)
    complaints.clear()
