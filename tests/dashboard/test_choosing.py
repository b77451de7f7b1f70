"""In real Chromium: only what the person chose is changed, and undone."""

import time

from playwright.sync_api import expect

from core.guards import decisions
from core.guards.in_force import in_force
from core.health.review import pending
from core.learn.capture import Capture
from core.model.records import Action, Actor, Origin, Status
from tests.dashboard.filling import button, click_anew, fact, note, propose, texts


def middle(control):
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def click_twice(page, control, between):
    """Two single clicks, stamped 250 ms apart however long the page takes `between` them."""
    (x, y), start, mouse = middle(control), time.time(), page.context.new_cdp_session(page)
    for at in (start, start + 0.25):
        for type in ("mousePressed", "mouseReleased"):
            event = {"type": type, "x": x, "y": y, "button": "left", "clickCount": 1}
            mouse.send("Input.dispatchMouseEvent", {**event, "timestamp": at})
        expect(between).to_be_visible()


def test_ticks_stay_with_their_memories_through_back_and_a_live_update(page, memory):
    ids = [fact(memory, f"van {number}", "parks at", f"bay {number}") for number in range(12)]
    page.goto("/memories")
    for number in (8, 6, 2):
        page.get_by_label(f"Choose: van {number} ").check()
    page.get_by_role("link", name="van 10 ").click()
    button(page, "Forget").click()
    expect(page.locator("#marks")).to_contain_text("forgotten")
    page.go_back()
    expect(page.locator(".row")).to_have_count(11)
    memory.act(ids[6], Action.FORGET)
    fact(memory, "the lorry", "parks at", "the gate")
    expect(page.locator("#chosen")).to_have_text("2 chosen")
    button(page, "Forget").click()
    expect(page.locator("#toast")).to_contain_text(
        "Forgot 2 memories: “van 8 parks at bay 8”, “van 2 parks at bay 2”."
    )
    assert {e.id for e in memory.entries()} & {*ids} == {*ids} - {ids[n] for n in (2, 6, 8, 10)}


def test_keys_stay_in_one_sort_of_case_and_in_sight(page, memory, held, project):
    propose(held, 14)
    (project / "cart.py").write_text("RATE = 1\n", encoding="utf-8")
    note(memory, "The rate is a whole number.", anchors=("cart.py",))
    (project / "cart.py").write_text("RATE = 20\n", encoding="utf-8")
    page.goto("/review")
    waiting = []
    page.route("**/reject", lambda route: waiting.append(route), times=1)
    page.keyboard.type("j" * 10 + "nn")
    page.wait_for_function("document.activeElement.id === 'proposals'")
    while not waiting:
        page.wait_for_timeout(10)
    waiting[0].continue_()
    following = page.locator(".case", has_text="Van 3 ")
    expect(following).to_be_focused()
    expect(following).to_be_in_viewport()
    page.evaluate("scrollTo(0, 0)")
    page.keyboard.press("n")
    expect(following).to_be_in_viewport()
    page.keyboard.type("jn")
    expect(page.locator("#stale .case")).to_be_focused()
    assert (len(pending(memory.ws).proposals), texts(memory)) == (
        13,
        ["The rate is a whole number."],
    )


def test_a_slow_double_click_decides_one_case_and_does_not_unpin(page, memory, held):
    propose(held, 3)
    page.goto("/review")
    click_twice(page, button(page, "Keep").first, page.get_by_text("2 cases await"))
    [kept] = memory.entries()
    page.goto(f"/memories/{kept.id}")
    click_twice(page, button(page, "Pin"), button(page, "Unpin"))
    page.keyboard.press("u")  # it waits its turn behind whatever the clicks asked for
    expect(button(page, "Pin")).to_be_visible()
    assert [event.action for event in memory.show(kept.id).events] == [Action.ACCEPT]
    assert len(memory.entries()) == 1


def test_a_case_that_arrives_does_not_take_the_place_under_the_pointer(page, memory, held):
    propose(held, 2)
    page.goto("/review")
    page.mouse.move(*(spot := middle(button(page, "Keep").first)))
    note(held, "Diesel is bought weekly.")
    expect(page.locator(".case")).to_have_count(3)
    page.mouse.click(*spot)
    expect(page.locator("#toast")).to_contain_text("Kept “Van 1")


def test_a_click_on_what_has_just_slid_under_the_pointer_does_nothing(page, memory, held):
    propose(held, 2)
    page.goto("/review")
    page.mouse.move(*middle(button(page, "Keep").first))
    page.evaluate(
        """document.addEventListener("refreshed", () => setTimeout(() => document.querySelector(
        ".case button").dispatchEvent(new MouseEvent("click", { bubbles: true, detail: 1 }))))"""
    )
    memory.act("van 1", Action.REJECT)
    expect(page.locator("#toast")).to_contain_text("nothing was done")
    assert texts(memory) == []


def test_undo_outlasts_the_page_and_returns_to_its_case(page, memory, held):
    propose(held, 12)
    page.goto("/review")
    page.keyboard.type("jjy")
    expect(page.locator("#outcome")).to_contain_text("11 cases await")
    page.get_by_role("link", name="Show more").click()
    expect(page.locator(".case")).to_have_count(11)
    expect(button(page, "Undo")).to_be_visible()
    page.go_back()
    button(page, "Undo").click()
    expect(page.locator(".case", has_text="Van 10 ")).to_be_focused()
    assert texts(memory) == []


def test_undo_takes_back_a_new_guard_and_not_the_decision_before(
    page, memory, held, open_memory, project
):
    propose(held, 1)
    for session in ("s1", "s2"):
        hook = open_memory(project, Actor(Origin.HOOK, "claude", session))
        Capture(hook.ws).command("yarn install", False, "bash: yarn: command not found")
    for entry in pending(memory.ws).proposals:
        if entry.record.is_lesson:
            memory.act(entry.id, Action.REJECT)
    page.goto("/review")
    button(page, "Keep").click()
    expect(page.locator("#toast")).to_contain_text("Kept")
    click_anew(button(page, "Add guard"))
    expect(page.locator("#toast")).to_contain_text("Saved")
    page.keyboard.press("u")
    expect(button(page, "Add guard")).to_be_visible()
    assert (in_force(memory.ws), texts(memory)) == ([], ["Van 0 parks in bay 0."])


def test_undo_stops_at_a_step_that_changed_nothing(page, memory):
    note(memory, "Vans leave at six.")
    page.goto("/memories")
    for said in ("Pinned 1", "needed no change"):
        page.get_by_label("Choose all").check()
        click_anew(button(page, "Pin"))
        expect(page.locator("#toast")).to_contain_text(said)
    page.keyboard.press("u")
    expect(page.locator("#toast")).to_contain_text("left nothing to undo")
    assert memory.entries()[0].state.pinned


def test_undoing_unshare_brings_back_every_file(page, memory, project):
    def files():
        return {path: path.read_bytes() for path in project.glob(".backstory/**/*.md")}

    note(memory, "Vans leave at six.", key="vans", share=True, pin=True)
    id = note(memory, "Vans leave at seven.", key="vans", share=True)
    decisions.add(memory.ws, id, ["yarn*"])
    before = files()
    page.goto(f"/memories/{id}")
    button(page, "Unshare").click()
    expect(button(page, "Share")).to_be_visible()
    assert files() == {}
    button(page, "Undo").click()
    expect(button(page, "Unshare")).to_be_visible()
    assert files() == before and len(before) == 4
    history = [(e.status, e.is_shared) for e in memory.show(id).history]
    assert history == [(Status.SUPERSEDED, True), (Status.CURRENT, True)]


def test_a_guard_on_words_that_were_saved_already_is_reported_and_undone(client, memory):
    note(memory, "Yarn is not used here.")
    form = {"text": "Yarn is not used here.", "guards": "yarn*"}
    answer = client.post("/api/memories", json=form).json()
    assert "now has what you added" in answer["message"] and in_force(memory.ws)
    client.post(answer["undo"]).raise_for_status()
    assert (in_force(memory.ws), texts(memory)) == ([], ["Yarn is not used here."])
