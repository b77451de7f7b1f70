"""Disputes are real, and clones that hold the same files agree."""

import random

import pytest

from core.model import ids
from core.model.records import Action, Kind, Status
from core.store import states


def fresh_clone_agrees(dev):
    dev.commit()
    other = dev.clone("fresh")
    assert other.truth() == dev.truth()
    return other.truth()


@pytest.fixture
def rivals(dev):
    """Two people have changed one decision, and the first has merged both changes."""
    dev.decide("Use Redis")
    dev.commit()
    other = dev.clone("dev-b")
    other.git("switch", "-qc", "sqs")
    sides = dev.decide("Use Postgres"), other.decide("Use SQS")
    dev.commit(), other.commit()
    dev.pull(other)
    return sides


def test_rival_changes_merge_cleanly_into_one_dispute_with_authors_and_branches(dev, rivals):
    assert fresh_clone_agrees(dev) == ["Use Postgres disputed", "Use SQS disputed"]
    sides = {(e.record.provenance.author, e.record.provenance.branch) for e in dev.entries()}
    assert sides == {("dev-a", "main"), ("dev-b", "sqs")}


@pytest.mark.parametrize(
    "settle",
    [
        lambda dev, mine, theirs: dev.decide("Use SQS"),
        lambda dev, mine, theirs: dev.act(theirs, Action.ACCEPT),
        lambda dev, mine, theirs: dev.act(mine, Action.REJECT),
        lambda dev, mine, theirs: dev.act(mine, Action.FORGET),
    ],
)
def test_a_write_or_a_decision_settles_a_dispute_for_the_team(dev, rivals, settle):
    settle(dev, *rivals)
    assert fresh_clone_agrees(dev) == ["Use SQS"]


def test_a_private_override_is_disputed_when_a_newer_shared_version_arrives(dev):
    dev.decide("Use Redis")
    dev.commit()
    other = dev.clone("dev-b")
    mine = other.decide("Use SQS", share=False)
    dev.decide("Use Postgres")
    dev.commit()
    other.pull(dev)
    assert other.truth() == ["Use Postgres disputed", "Use SQS disputed"]
    other.put("config.toml", "share = true\n")
    assert "for you alone" in other.act(mine, Action.ACCEPT).warnings[0]
    assert len(other.files()) == 2


def test_private_versions_in_between_cause_no_false_dispute(dev):
    dev.decide("Use Redis")
    dev.decide("Use SQS", share=False)
    dev.decide("Use Postgres")
    assert fresh_clone_agrees(dev) == ["Use Postgres"]


def test_superseding_through_private_records_retires_the_shared_one_for_the_team(dev):
    first = dev.decide("Use Redis", key=None)
    second = dev.decide("Use SQS", key=None, share=False, supersedes=(first,))
    dev.decide("Use Kafka", share=False, supersedes=(second,))
    dev.decide("Use Postgres")
    assert fresh_clone_agrees(dev) == ["Use Postgres"]


def test_reverting_a_version_in_the_middle_leaves_no_dispute(dev):
    commits = [(dev.decide(f"Use {name}"), dev.commit())[1] for name in ("Redis", "SQS", "Kafka")]
    dev.git("revert", "--no-edit", commits[1])
    assert fresh_clone_agrees(dev) == ["Use Kafka"]


def test_a_cherry_picked_version_replaces_one_far_behind_it(dev):
    dev.decide("Version 0")
    dev.commit()
    dev.git("switch", "-qc", "feature")
    for number in range(1, 9):
        dev.decide(f"Version {number}")
    dev.commit()
    dev.decide("Use Postgres")
    last = dev.commit()
    dev.git("switch", "-q", "main")
    dev.git("cherry-pick", last)
    assert fresh_clone_agrees(dev) == ["Use Postgres"]


def test_a_pin_whose_record_was_reverted_acts_in_no_clone(dev):
    dev.decide("Use Redis")
    dev.commit()
    id = dev.decide("Use SQS")
    added = dev.commit()
    dev.act(id, Action.PIN)
    dev.commit()
    dev.git("revert", "--no-edit", added)
    assert fresh_clone_agrees(dev) == ["Use Redis"]


def test_a_long_history_keeps_its_files_small(dev):
    for number in range(45):
        id = dev.decide(f"Version {number}")
    assert len(dev.entry(id).record.saw) == 33


def _work(person, draw, text):
    """One change of the kinds that people make, leaving no private record current."""
    current = sorted(person.entries(), key=lambda entry: entry.record.text)
    target = draw.choice(current) if current else None
    key = draw.choice(["queue", "queue", "cache"])
    match draw.randrange(8) if target else 0:
        case 0 | 1:
            person.decide(text, key)
        case 2:
            person.decide(text, key, at=person.clock() - draw.randrange(10**5, 10**7))
        case 3:
            person.write(text, kind=Kind.GOTCHA, supersedes=(target.id,), share=True)
        case 4:
            person.act(target.id, draw.choice([Action.PIN, Action.UNPIN, Action.FORGET]))
        case 5:
            person.act(target.id, Action.ACCEPT)
        case 6:
            person.share(person.decide(text, key, share=False))
        case 7:
            person.decide(f"{text} in private", text, share=False, supersedes=(target.id,))
            person.decide(text, text)


def _shared_truth(person):
    return {
        entry.record.text: (entry.status, entry.state.pinned, entry.state.rivals)
        for entry in person.entries(include_all=True)
        if entry.record.shared and entry.status is not Status.ELSEWHERE
    }


@pytest.fixture(params=[7, 14, 16])
def draw(request, monkeypatch):
    """Seeds the ids as well, since they break ties."""
    source = random.Random(f"ids {request.param}")
    monkeypatch.setattr(ids, "new_id", lambda: "".join(source.choices(ids.ALPHABET, k=ids.LENGTH)))
    return random.Random(request.param)


def test_clones_that_hold_the_same_files_agree_whatever_the_order_of_merges(dev, draw):
    dev.decide("The first decision")
    dev.commit()
    people = [dev, dev.clone("dev-b"), dev.clone("dev-c")]
    for step in range(18):
        person, other = draw.sample(people, 2)
        person.clock.advance(draw.uniform(-0.01, 0.02))  # clocks disagree
        if draw.random() < 0.4:
            person.pull(other)
        _work(person, draw, f"Change {step}")
        person.commit()
    for person in people * 2:
        for other in draw.sample(people, 3):
            person.pull(other)
    dev.clock.advance(1)
    assert len({person.git("rev-parse", "HEAD^{tree}") for person in people}) == 1
    truths = [_shared_truth(person) for person in [*people, dev.clone("fresh")]]
    assert truths[0]
    assert truths == [truths[0]] * 4
    with dev.open() as memory:
        assert states.disagreements(memory.ws.db, memory.ws.now()) == 0


def test_a_clone_that_remembers_missing_files_agrees_with_one_that_never_had_them(dev, draw):
    dev.decide("The first decision")
    dev.commit()
    other = dev.clone("dev-b")
    for step in range(14):
        person = draw.choice([dev, other])
        _work(person, draw, f"Change {step}")
        person.commit()
        if draw.random() < 0.3:
            person.pull(dev if person is other else other)
    dev.pull(other)
    dev.commit()
    witness = dev.clone("witness")
    assert _shared_truth(witness)
    for path in draw.sample(witness.files(), len(witness.files()) // 3):
        path.unlink()
    witness.commit()
    assert witness.states() == witness.clone("fresh").states()
