"""A pin, a key, guards and privacy pass to a record's successor, however it comes about."""

import pytest

from core.guards import decisions
from core.model import times
from core.model.drafts import Draft
from core.model.guards import Guard
from core.model.records import Action, Actor, Kind, Origin, Provenance, Record, Status, Triple
from core.notes import judge, saving, undoing
from core.store.commit import commit
from core.upkeep import judging
from core.upkeep.purge import purging

NPM = (Guard("npm install*", enforced=True),)
RULE = Draft("We install packages with pnpm.", key="pm", pin=True, guards=NPM)
NEW = "We install packages with bun."
AGENT = Actor(Origin.AGENT, unattended=True, through_tools=True)


def standing(memory):
    return [(e.record.text, e.record.key, e.state.pinned, e.guards) for e in memory.entries()]


def said(memory, old):
    """A change of mind, as a hook proposes it."""
    now, who = memory.ws.now(), Provenance(Origin.HOOK)
    record = Record("a" * 20, Kind.PREFERENCE, NEW, now, now, who, proposed=True, supersedes=(old,))
    commit(memory.ws, [record])
    return record.id


def twin(memory):
    return memory.write(Draft(NEW, share=False)).entry.id


WAYS = {
    "same key": lambda m, old: m.write(Draft(NEW, key="pm")),
    "supersedes": lambda m, old: m.write(Draft(NEW, supersedes=(old,))),
    "backdated": lambda m, old: m.write(Draft(NEW, supersedes=(old,), at=times.DAY)),
    "duplicate": lambda m, old: saving.supersede(m.ws, twin(m), old),
    "duplicate restated": lambda m, old: twin(m) and m.write(Draft(NEW, supersedes=(old,))),
    "accepted": lambda m, old: m.act(said(m, old), Action.ACCEPT),
    "accepted in other words": lambda m, old: m.revise(said(m, old), Draft(NEW)),
    "accepted by an edit": lambda m, old: saving.edit(m.ws, said(m, old), Draft(importance=5)),
    "accepted by a guard": lambda m, old: decisions.add(
        m.ws, said(m, old), ["npm install*"], enforce=True
    ),
}


@pytest.fixture
def sharing(home):
    home.mkdir(exist_ok=True)
    (home / "config.toml").write_text("share = true\n", encoding="utf-8")


def files(project):
    return "".join(path.read_text("utf-8") for path in project.glob(".backstory/**/*.md"))


@pytest.mark.parametrize("way", WAYS)
def test_a_successor_takes_pin_key_guard_and_privacy(sharing, memory, project, way):
    receipt = WAYS[way](memory, memory.write(RULE.replace(share=False)).entry.id)
    assert standing(memory) == [(NEW, "pm", True, NPM)] and receipt.entry.is_current
    assert sum("says something else" in warning for warning in receipt.warnings) == 1
    assert files(project) == ""


def test_an_accepted_change_of_mind_can_be_undone(memory):
    id = said(memory, memory.write(RULE).entry.id)
    _, traces = undoing.traced(memory.ws, lambda: memory.act(id, Action.ACCEPT))
    undoing.undo(memory.ws, traces)
    assert memory.show(id).entry.status is Status.PROPOSED
    assert standing(memory) == [(RULE.text, "pm", True, NPM)]


def test_a_proposal_takes_what_the_slot_has_when_it_is_accepted(open_memory, project, home):
    home.mkdir(exist_ok=True)
    (home / "config.toml").write_text('review = "required"\n', encoding="utf-8")
    person = open_memory(project)
    old = person.write(Draft(RULE.text, key="pm", guards=(Guard("yarn *"),))).entry.id
    new = open_memory(project, AGENT).write(Draft(NEW, supersedes=(old,))).entry.id
    decisions.remove(person.ws, old)
    person.write(RULE)
    person.act(new, Action.ACCEPT)
    assert standing(person) == [(NEW, "pm", True, NPM)]


def test_the_judge_passes_on_the_key_and_guard_of_the_side_that_it_retires(memory, monkeypatch):
    text = "We install all the packages of this repository with pnpm"
    memory.write(RULE.replace(text=text, pin=False))
    memory.write(Draft(f"{text} only."))
    monkeypatch.setattr(judge, "judge", lambda *_: "duplicate")
    assert judging.judge_open(memory.ws) == {"duplicate": 1}
    assert standing(memory) == [(f"{text} only.", "pm", False, NPM)]
    assert "passed" in " ".join(memory.warnings)


def test_a_key_that_cannot_pass_on_is_named(memory):
    old = memory.write(RULE).entry.id
    receipt = memory.write(Draft(NEW, key="js", supersedes=(old,)))
    assert 'The key "pm" does not pass on' in " ".join(receipt.warnings)


def test_a_shared_successor_publishes_neither_a_private_key_nor_a_private_guard(memory, project):
    old = memory.write(RULE.replace(key="zebra")).entry.id
    new = saving.supersede(memory.ws, memory.write(Draft(NEW, share=True)).entry.id, old).entry
    new = memory.revise(new.id, Draft("We install with bun 2.")).entry
    assert new.is_shared and new.guards == NPM
    assert "zebra" not in files(project) and "npm install" not in files(project)


@pytest.mark.parametrize("action", [Action.ACCEPT, Action.FORGET])
def test_the_side_of_a_dispute_that_stays_has_the_others_guard(memory, action):
    old = memory.write(RULE).entry
    commit(memory.ws, [old.record.replace(id="b" * 20, text=NEW)])
    memory.act("b" * 20 if action is Action.ACCEPT else old.id, action)
    assert standing(memory) == [(NEW, "pm", True, NPM)]


@pytest.mark.parametrize("key", ["pm", None])
def test_a_scheduled_version_has_what_the_slot_gained_while_it_waited(
    memory, open_memory, project, clock, key
):
    old = memory.write(Draft(RULE.text, key=key, guards=(Guard("yarn *"),))).entry.id
    new = memory.write(Draft("Bun.", supersedes=(old,), at=clock.now + times.DAY)).entry.id
    decisions.remove(memory.ws, old)
    decisions.add(memory.ws, old, ["npm install*"], enforce=True)
    memory.act(old, Action.PIN)
    saving.edit(memory.ws, new, Draft(NEW))
    clock.advance(2)
    assert standing(open_memory(project, clock=clock)) == [(NEW, key, True, NPM)]


@pytest.mark.parametrize("key", ["pm", None])
@pytest.mark.parametrize("end", ["forget", "purge", "edit and forget", "put off"])
def test_a_version_that_is_called_off_leaves_the_current_one(
    memory, open_memory, project, clock, key, end
):
    old = memory.write(Draft(RULE.text, key=key)).entry.id
    id = memory.write(Draft(NEW, supersedes=(old,), at=clock.now + times.DAY)).entry.id
    if end in ("edit and forget", "put off"):
        later = clock.now + 9 * times.DAY if end == "put off" else None
        id = saving.edit(memory.ws, id, Draft("Bun 2.", at=later)).entry.id
    if end == "purge":
        purging.purge(memory.ws, id)
    elif end != "put off":
        memory.act(id, Action.FORGET)
    clock.advance(2)
    assert standing(open_memory(project, clock=clock)) == [(RULE.text, key, False, ())]


@pytest.mark.parametrize("earlier", ["current", "forgotten", "scheduled", "unshared"])
@pytest.mark.parametrize("fact", [False, True])
def test_a_private_slot_stays_private_until_it_is_shared(
    sharing, memory, project, clock, earlier, fact
):
    def draft(value, **more):
        slot = {"triple": Triple("db", "is", value)} if fact else {"text": value, "key": "db"}
        return Draft(**slot, **more)

    at = clock.now + times.DAY if earlier == "scheduled" else None
    id = memory.write(draft("one", share=earlier == "unshared", at=at)).entry.id
    if earlier == "forgotten":
        memory.act(id, Action.FORGET)
    elif earlier == "unshared":
        saving.unshare(memory.ws, id)
    receipt = memory.write(draft("two"))
    assert files(project) == "" and "stays private" in " ".join(receipt.warnings)
    if not at:
        saving.share(memory.ws, receipt.entry.id)
        assert memory.write(draft("three")).entry.is_shared
