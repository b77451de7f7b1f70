"""In real Chromium: an edit changes what was edited, and never overwrites or forks in silence."""

import pytest
from playwright.sync_api import expect

from core.model import times
from core.model.records import Action, Status
from tests.dashboard.filling import button, fact, note, refused, texts


def save(page):
    button(page, "Save as a new version").click()


def test_the_later_of_two_tabs_is_shown_the_change_and_keeps_its_draft(page, memory, complaints):
    id = note(memory, "Hold slots for 30 minutes.")
    other = page.context.new_page()
    for tab in (page, other):
        tab.goto(f"/memories/{id}/edit")
    other.get_by_label("Text").fill("Hold slots for 15 minutes.")
    save(other)
    expect(other.locator("#text")).to_contain_text("15")

    page.get_by_label("Tags").fill("slots")
    save(page)
    expect(page.locator("#conflict del")).to_have_text("30")
    expect(page.locator("#conflict ins")).to_have_text("15")
    expect(page.get_by_label("Tags")).to_have_value("slots")
    refused(complaints, 409)
    assert len(memory.history(id)) == 2

    button(page, "Save my changes over it").click()
    expect(page.locator("#about")).to_contain_text("slots")
    assert texts(memory) == ["Hold slots for 15 minutes."]


def test_saving_again_after_back_does_not_fork(page, memory, complaints):
    page.goto(f"/memories/{note(memory, 'Deploy on Thursdays.')}/edit")
    page.get_by_label("Text").fill("Deploy on Tuesdays.")
    save(page)
    expect(page.locator("#text")).to_be_visible()
    page.go_back()
    expect(page.get_by_label("Text")).to_have_value("Deploy on Tuesdays.")
    page.get_by_label("Text").fill("Deploy on Mondays.")
    save(page)
    expect(page.locator("#conflict")).to_contain_text("A newer version")
    refused(complaints, 409)
    assert texts(memory) == ["Deploy on Tuesdays."]


def test_a_new_memory_saved_again_after_back_asks_which_is_meant(page, memory):
    memory.ws.create_store()
    page.goto("/memories/new")
    page.get_by_label("Text").fill("Vans leave at six.")
    button(page, "Save").click()
    expect(page.locator("#text")).to_be_visible()
    page.go_back()
    page.get_by_label("Text").fill("Vans leave at seven.")
    button(page, "Save").click()
    button(page, "Save my changes over it").click()
    expect(page.locator("ins")).to_have_text("seven")
    assert texts(memory) == ["Vans leave at seven."]


def test_a_memory_forgotten_meanwhile_is_not_brought_back_by_a_save(page, memory, complaints):
    id = note(memory, "Vans leave at six.")
    page.goto(f"/memories/{id}/edit")
    page.get_by_label("Text").fill("Vans leave at seven.")
    memory.act(id, Action.FORGET)
    save(page)
    expect(page.locator("#conflict")).to_contain_text("now forgotten")
    refused(complaints, 409)
    assert texts(memory) == []
    button(page, "Save as a separate memory").click()
    expect(page.locator("#text")).to_have_text("Vans leave at seven.")


def test_an_edit_of_its_shared_file_is_shown_even_after_a_reload(page, memory, project, complaints):
    page.goto(f"/memories/{note(memory, 'Retry twice.', share=True)}/edit")
    page.get_by_label("Text").fill("Retry once.")
    [file] = project.glob(".backstory/**/*.md")
    file.write_text(file.read_text("utf-8").replace("twice", "ten times"), "utf-8")
    page.reload()
    save(page)
    expect(page.locator("#conflict")).to_contain_text("shared file was edited")
    expect(page.locator("#conflict ins")).to_have_text("ten times")
    expect(page.get_by_label("Text")).to_have_value("Retry once.")
    refused(complaints, 409)


def test_an_edit_changes_only_what_was_edited(page, memory, project):
    (project / "cart.py").write_text("RATE = 1\n", encoding="utf-8")
    stale = note(memory, "The rate is whole.\nAlways.", anchors=("cart.py",), title="Rates")
    (project / "cart.py").write_text("RATE = 20\n", encoding="utf-8")
    start = times.now() + 9 * times.DAY
    scheduled = note(memory, "Vans leave at five.", at=start)

    def edited(id, label=None, value=None):
        page.goto(f"/memories/{id}/edit")
        if label:
            page.get_by_label(label).fill(value)
        save(page)
        expect(page.locator("#text")).to_be_visible()
        return memory.show(page.url.rpartition("/")[2]).entry

    assert edited(stale).id == stale
    expect(page.locator("#toast")).to_contain_text("Nothing changed")
    tagged = edited(stale, "Tags", "money")
    assert (tagged.flags, tagged.record.title) == (("stale",), "Rates")
    assert edited(tagged.id, "Title", "").record.title is None
    later = edited(scheduled, "Text", "Vans leave at four.")
    assert (later.status, later.state.valid_from) == (Status.SCHEDULED, start)
    value = edited(fact(memory, "orders", "run on", "Postgres 15"), "Object", "Postgres 16")
    assert value.record.text == "orders run on Postgres 16"


@pytest.mark.parametrize(("shape", "saved"), [("Note", "Typed with care."), ("Fact", "a b c")])
def test_switching_between_note_and_fact_keeps_both_drafts(page, memory, shape, saved):
    memory.ws.create_store()
    page.goto("/memories/new")
    page.get_by_label("Text").fill("Typed with care.")
    page.get_by_label("Tags").fill("kept")
    page.get_by_role("radio", name="Fact").check()
    for label, value in zip(("Subject", "Relation", "Object"), "abc", strict=True):
        page.get_by_label(label).fill(value)
    for name in ("Note", shape):
        page.get_by_role("radio", name=name).check()
    button(page, "Save").click()
    expect(page.locator("#text")).to_have_text(saved)
    assert memory.entries()[0].record.tags == ("kept",)
