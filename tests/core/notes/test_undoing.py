import pytest

from core.health import doctor
from core.health.review import pending
from core.learn.capture import Capture
from core.model.drafts import Draft
from core.model.errors import BadInput
from core.model.records import Action, Actor, Kind, Origin
from core.notes import saving, undoable

UTC, TABS = "From now on, always log in UTC.", "Never use tabs in this project."


def problems(memory):
    return [
        c.message
        for c in doctor.examine(memory.ws)
        if c.level != "ok" and "commit" not in c.message
    ]


@pytest.mark.parametrize("prompt", [f"Mend the report. {UTC} {TABS}", f"{UTC} {TABS}"])
def test_restoring_a_candidate_puts_back_its_words_and_no_others(open_memory, project, prompt):
    memory = open_memory(project, Actor(Origin.HOOK, "claude", "s1"))
    Capture(memory.ws).prompt(prompt)
    Capture(memory.ws).turn(None, "The report is mended.")

    def captured():
        return [e.record.text for k in (Kind.EPISODE, Kind.SESSION) for e in memory.entries(k)]

    before, ids = captured(), {e.record.text: e.id for e in pending(memory.ws).proposals}
    for said in (UTC, TABS):
        memory.act(ids[said], Action.REJECT)
    memory.act(ids[UTC], Action.RESTORE)
    assert "UTC" in str(captured()) and "tabs" not in str(captured())
    memory.act(ids[TABS], Action.RESTORE)
    assert captured() == before


def test_a_decision_is_not_undone_once_the_memory_has_moved_on(memory):
    id = memory.write(Draft("Retry twice.", key="k")).entry.id
    _receipt, undo = undoable.decide(memory.ws, id, lambda: memory.act(id, Action.PIN))
    memory.write(Draft("Retry once.", key="k"))
    with pytest.raises(BadInput, match="changed since"):
        undo(memory.ws)


def test_undoing_a_shared_decision_leaves_no_file_and_a_sound_store(memory, project):
    ids = [memory.write(Draft(f"The timeout is {n} s.", share=True)).entry.id for n in (5, 30)]
    files = sorted(project.glob(".backstory/**/*.md"))
    _receipt, undo = undoable.decide(memory.ws, ids[0], lambda: saving.supersede(memory.ws, *ids))
    undo(memory.ws)
    assert {entry.id for entry in memory.entries()} == set(ids)
    assert sorted(project.glob(".backstory/**/*.md")) == files
    assert not [each for each in doctor.examine(memory.ws) if "went from" in each.message]
    assert problems(memory) == []


def test_unsharing_keeps_the_id_history_and_pin_and_can_be_shared_again(memory, project):
    memory.write(Draft("Retry twice.", key="k", share=True))
    id = memory.write(Draft("Retry once.", key="k", share=True, pin=True)).entry.id
    entry = saving.unshare(memory.ws, id).entry
    assert (entry.id, entry.status, entry.flags, entry.is_shared) == (
        id,
        "current",
        ("pinned",),
        False,
    )
    assert [each.status for each in memory.history(id)] == ["superseded", "current"]
    assert list(project.glob(".backstory/**/*.md")) == []
    assert not [each for each in doctor.examine(memory.ws) if each.level != "ok"]
    assert saving.share(memory.ws, id).entry.is_shared
    assert not saving.unshare(memory.ws, id).entry.is_shared
    assert problems(memory) == []
