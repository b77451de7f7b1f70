import pytest

from core.health.review import pending
from core.model import ids
from core.model.drafts import Draft
from core.model.errors import BadInput, NotAllowed
from core.model.records import Action, Actor, Kind, Origin, Status
from core.store.commit import commit


def texts(memory):
    return sorted(entry.record.text for entry in memory.entries())


@pytest.fixture
def agent(memory, open_memory, project, clock, monkeypatch):
    memory.ws.create_store()
    monkeypatch.setenv("BACKSTORY_REVIEW", "required")
    actor = Actor(Origin.AGENT, unattended=True, through_tools=True)
    return open_memory(project, actor, clock=clock)


@pytest.fixture(params=["one slot", "two superseders"])
def dispute(request, memory):
    """Two changes to one decision, neither in sight of the other, as a merge leaves them."""
    key = "db" if request.param == "one slot" else None
    base = memory.write(Draft("Use sqlite", key=key)).entry
    ours = memory.write(Draft("Use postgres", key=key, supersedes=() if key else (base.id,))).entry
    theirs = ours.record.replace(id=ids.new_id(), text="Use mysql", valid_from=memory.ws.now())
    commit(memory.ws, [theirs])
    assert [[e.id for e in sides] for sides in pending(memory.ws).disputes] == [
        [ours.id, theirs.id]
    ]
    return ours.record, theirs


def test_forget_does_not_revive_the_version_before_and_restore_undoes_it(memory):
    memory.write(Draft("old", key="k"))
    new = memory.write(Draft("new", key="k")).entry
    assert memory.act(new.id, Action.FORGET, "wrong").entry.status is Status.FORGOTTEN
    assert texts(memory) == []
    assert memory.act(new.id, Action.FORGET).action == "unchanged"
    memory.act(new.id, Action.RESTORE)
    assert texts(memory) == ["new"]
    events = memory.show(new.id).events
    assert [(e.action, e.reason) for e in events] == [("forget", "wrong"), ("restore", None)]


def test_forgetting_an_old_version_says_which_one_still_stands(memory):
    old = memory.write(Draft("old", key="k")).entry
    new = memory.write(Draft("new", key="k")).entry
    assert new.short_id in memory.act(old.id, Action.FORGET).warnings[0]


def test_forgotten_note_can_be_written_again(memory):
    memory.act(memory.write(Draft("again")).entry.id, Action.FORGET)
    assert (memory.write(Draft("again")).action, texts(memory)) == ("created", ["again"])


def test_unpinning_any_version_unpins_the_slot(memory):
    old = memory.write(Draft("old", key="k", pin=True)).entry
    memory.write(Draft("new", key="k"))
    memory.act(old.id, Action.UNPIN)
    assert memory.entries()[0].flags == ()


def test_action_that_does_not_apply_says_what_does(memory):
    decision = memory.write(Draft("Use tabs", Kind.DECISION)).entry
    for action, advice in ((Action.REJECT, "forget it"), (Action.DONE, "todo")):
        with pytest.raises(BadInput, match=advice):
            memory.act(decision.id, action)
    todo = memory.write(Draft("Ship it", Kind.TODO)).entry
    assert memory.act(todo.id, Action.DONE).entry.status is Status.DONE


def test_restating_one_side_settles_a_dispute(memory, dispute):
    ours, _theirs = dispute
    assert memory.write(Draft(ours.text, key=ours.key)).action == "superseded"
    assert (texts(memory), pending(memory.ws).disputes) == ([ours.text], ())


@pytest.mark.parametrize(("action", "left"), [("accept", 1), ("reject", 0), ("forget", 0)])
def test_deciding_about_one_side_settles_a_dispute(memory, dispute, action, left):
    memory.act(dispute[1].id, Action(action))
    assert (texts(memory), pending(memory.ws).disputes) == ([dispute[left].text], ())


def test_required_review_makes_a_proposal_that_retires_nothing_until_accepted(agent, memory):
    old = memory.write(Draft("apples", key="fruit")).entry
    proposal = agent.write(Draft("pears", key="fruit", supersedes=(old.id,), pin=True)).entry
    assert (proposal.status, texts(memory)) == (Status.PROPOSED, ["apples"])
    assert [entry.id for entry in pending(memory.ws).entries] == [proposal.id]
    memory.write(Draft("plums", key="fruit"))
    accepted = memory.act(proposal.id, Action.ACCEPT, "agreed")
    assert (texts(memory), accepted.entry.flags) == (["pears"], ())
    assert [entry.record.text for entry in accepted.replaced] == ["plums"]


def test_repeated_proposal_is_not_stored_twice_and_a_rejected_one_changes_nothing(agent, memory):
    proposal = agent.write(Draft("pears")).entry
    assert agent.write(Draft("pears")).action == "unchanged"
    assert memory.act(proposal.id, Action.REJECT).entry.status is Status.REJECTED
    assert (texts(memory), pending(memory.ws).entries) == ([], [])


@pytest.mark.parametrize("action", ["accept", "forget", "pin", "unpin", "restore"])
def test_with_required_review_the_tools_leave_decisions_to_a_person(agent, action):
    proposal = agent.write(Draft("pears")).entry
    with pytest.raises(NotAllowed, match=f"backstory {action}"):
        agent.act(proposal.id, Action(action))
