"""An edit changes what was edited and nothing else, and a key stands for an id."""

import pytest

from core.health.review import pending
from core.learn.capture import Capture
from core.model.drafts import Draft
from core.model.errors import BadInput
from core.model.records import Action, Actor, Kind, Origin, Status, Triple
from core.model.times import DAY
from core.notes import saving


@pytest.mark.parametrize("key", ["prices", None])
def test_edit_keeps_all_that_was_not_edited(memory, key):
    draft = Draft(
        "Prices are cents", Kind.DECISION, key, "Money", ("a", "b"), 5, pin=True, share=True
    )
    old = memory.write(draft).entry
    receipt = saving.edit(memory.ws, key or old.short_id, Draft("Prices are whole cents"))
    new = receipt.entry.record
    assert (receipt.action, [each.id for each in receipt.replaced]) == ("superseded", [old.id])
    assert (new.kind, new.key, new.title, new.tags) == (Kind.DECISION, key, "Money", ("a", "b"))
    assert new.importance == 5 and new.shared and receipt.entry.flags == ("pinned",)
    assert [each.record.text for each in memory.entries()] == ["Prices are whole cents"]


def test_private_note_stays_private_where_sharing_is_on(open_memory, project, monkeypatch):
    monkeypatch.setenv("BACKSTORY_SHARE", "true")
    memory = open_memory(project)
    memory.write(Draft("My own trick", key="trick", share=False))
    assert not saving.edit(memory.ws, "trick", Draft("My other trick")).entry.record.shared


def test_no_change_makes_no_version_and_an_empty_title_clears_it(memory):
    memory.write(Draft("Prices are cents", key="prices", title="Money", tags=("a", "b")))
    same = Draft("Prices are cents\n", title="Money", tags=("b", "a"))
    assert saving.edit(memory.ws, "prices", same).action == "unchanged"
    assert saving.edit(memory.ws, "prices", Draft(title="")).entry.record.title is None
    assert len(memory.history("prices")) == 2


def test_stale_stays_stale_and_a_confirmed_one_stays_fresh(memory, project):
    (project / "cart.py").write_text("def total():\n    return 1\n", encoding="utf-8")
    memory.write(Draft("Totals round down", key="total", anchors=("cart.py::total",)))
    (project / "cart.py").write_text("def total():\n    return 2 + 20\n", encoding="utf-8")
    edited = saving.edit(memory.ws, "total", Draft("Totals round up"))
    assert edited.entry.stale and "still stale" in edited.warnings[0]
    saving.confirm(memory.ws, "total")
    again = saving.edit(memory.ws, "total", Draft("Totals round off")).entry
    assert not again.stale and [one.place for one in again.sightings] == ["cart.py::total"]


@pytest.mark.parametrize("key", ["fee", None])
def test_schedule_survives_an_edit_of_either_version(memory, clock, key):
    now = memory.write(Draft("The fee is 1 euro", key=key)).entry
    day, ends = clock() + 9 * DAY, () if key else (now.id,)
    later = memory.write(Draft("It costs 2 pounds", key=key, at=day, supersedes=ends)).entry
    fixed = saving.edit(memory.ws, later.id, Draft("It costs 3 pounds")).entry
    assert (fixed.status, fixed.state.valid_from) == (Status.SCHEDULED, day)
    with pytest.raises(BadInput, match="replaced"):
        saving.edit(memory.ws, later.id, Draft("It costs 4 pounds"))
    assert saving.edit(memory.ws, now.id, Draft("The fee is one euro")).entry.state.valid_to == day
    assert [each.record.text for each in memory.entries()] == ["The fee is one euro"]
    clock.advance(days=10)
    memory.close()
    assert [(e.record.text, e.flags) for e in memory.entries()] == [("It costs 3 pounds", ())]


def test_edit_of_a_version_that_is_not_the_one_that_was_read_is_refused(memory):
    old = memory.write(Draft("One", key="count", share=True)).entry
    with pytest.raises(BadInput, match="changed since"):
        saving.edit(memory.ws, old.id, Draft("Uno"), revision="another")
    new = memory.write(Draft("Two", key="count")).entry
    with pytest.raises(BadInput, match=f"replaced by {new.short_id}"):
        saving.edit(memory.ws, old.id, Draft("Uno"))
    memory.act("count", Action.FORGET)
    with pytest.raises(BadInput, match="Restore it first"):
        saving.edit(memory.ws, "count", Draft("Dos"))


@pytest.mark.parametrize(
    ("text", "value"),
    [("api timeout 60s", "60s"), ("60s", "60s"), ("The API waits 30s at most", "30s")],
)
def test_edited_fact_never_keeps_a_value_that_its_text_dropped(memory, text, value):
    id = memory.write(Draft(triple=Triple("api", "timeout", "30s"))).entry.id
    assert saving.edit(memory.ws, id, Draft(text)).entry.record.triple == Triple(
        "api", "timeout", value
    )


def test_edit_redacts_and_never_takes_another_memorys_key(memory):
    memory.write(Draft("One", key="one"))
    memory.write(Draft("Two", key="two"))
    with pytest.raises(BadInput, match="belongs to"):
        saving.edit(memory.ws, "one", Draft(key="TWO"))
    token = "ghp_" + "a1B2" * 9
    assert token not in saving.edit(memory.ws, "one", Draft(f"Use {token}")).entry.record.text


def test_under_required_review_an_edit_is_a_proposal_that_its_key_accepts(
    memory, open_memory, project, clock, monkeypatch
):
    memory.write(Draft("Deploy on Friday", key="day"))
    monkeypatch.setenv("BACKSTORY_REVIEW", "required")
    agent = open_memory(project, Actor(Origin.AGENT, unattended=True), clock=clock)
    proposal = saving.edit(agent.ws, "day", Draft("Deploy on Mondy")).entry
    assert (
        saving.edit(memory.ws, proposal.id, Draft("Deploy on Monday")).entry.status
        is Status.PROPOSED
    )
    assert memory.show("day").entry.record.text == "Deploy on Friday"
    memory.act("day", Action.ACCEPT)
    assert [each.record.text for each in memory.entries()] == ["Deploy on Monday"]
    assert not pending(memory.ws).proposals


def test_edited_candidate_becomes_the_persons_own_memory(open_memory, project, clock):
    hook = open_memory(project, Actor(Origin.HOOK, "claude", "s1"), clock=clock)
    Capture(hook.ws).prompt("From now on, always store prices as integer cents.")
    memory = open_memory(project, clock=clock)
    [candidate] = pending(memory.ws).proposals
    assert saving.edit(memory.ws, candidate.id, Draft("Store prices as cents.")).entry.is_current
    assert not pending(memory.ws).proposals


def test_key_names_the_version_that_a_decision_is_about(memory):
    first = memory.write(Draft("One", key="The Count")).entry
    second = memory.write(Draft("Two", key="the count")).entry
    assert memory.act(" the  COUNT", Action.FORGET).entry.id == second.id
    assert memory.act("the count", Action.FORGET).action == "unchanged"
    assert memory.act("the count", Action.RESTORE).entry.id == second.id
    assert [each.id for each in memory.history("the count")] == [first.id, second.id]
    assert memory.write(Draft("Three", supersedes=("the count",))).replaced[0].id == second.id


def test_key_beats_a_short_prefix_in_any_scope_but_not_a_printed_id(memory):
    other = memory.write(Draft("Another")).entry
    short = memory.write(Draft("Short", key=other.id[:3])).entry
    mine = memory.personal.write(Draft("Mine", key=other.id[:4])).entry
    memory.write(Draft("Posing", key=other.short_id))
    found = [memory.show(other.id[:length]).entry.id for length in (3, 4, 8)]
    assert found == [short.id, mine.id, other.id]


def test_personal_memory_is_edited_where_it_is_and_a_projects_key_comes_first(memory):
    memory.personal.write(Draft("I like tabs", key="indent"))
    assert saving.edit(memory.ws, "indent", Draft("I like spaces")).entry.scope == "personal"
    memory.write(Draft("Two spaces here", key="indent"))
    assert memory.show("indent").entry.scope == "project"
    forgotten = memory.act("indent", Action.FORGET).entry
    assert memory.act("indent", Action.RESTORE).entry.id == forgotten.id
