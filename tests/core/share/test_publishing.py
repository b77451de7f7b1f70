import os

import pytest

from core.model.errors import BadInput, StoreError
from core.model.records import Action, Actor, Kind, Origin, Provenance, Record, Status, Triple
from core.share import enabling, publishing
from core.store.commit import commit, new_event

AGENT = Actor(Origin.AGENT, "claude", "session-1", unattended=True)


def teammate(dev, name="dev-b"):
    dev.commit()
    return dev.clone(name)


def test_a_shared_record_is_one_file_named_for_what_it_says(dev):
    id = dev.decide("Don't use Redis: it's one more service", tags=("db", "jobs"))
    [path] = dev.files()
    name = f"queue-dont-use-redis-its-one-more-service-{id[:8]}.md"
    assert path == dev.root / ".backstory" / "decisions" / name
    text = path.read_text(encoding="utf-8")
    assert text.startswith(
        f"---\nformat: 1\nid: {id}\nkind: decision\nkey: queue\ntags: [db, jobs]"
    )
    assert text.endswith("---\n\nDon't use Redis: it's one more service\n")


def test_a_teammate_gets_every_field_but_the_session(dev):
    (dev.root / "jobs.py").write_text("def run():\n    return 1\n", encoding="utf-8")
    mine = dev.write(
        "Jobs retry", AGENT, title="Retry: #1", tags=("no", "1.10"), importance=5,
        triple=Triple("jobs", "retry", "3 times"), multi=True, at=12345, next="Tune\nit",
        anchors=("jobs.py::run",), share=True,
    ).entry.record  # fmt: skip
    assert mine.provenance.session == "session-1"
    theirs = teammate(dev).entry(mine.id).record
    assert theirs == mine.replace(provenance=mine.provenance.replace(session=None))
    assert (theirs.title, theirs.tags, theirs.next) == ("Retry: #1", ("no", "1.10"), "Tune\nit")
    assert theirs.anchors[0].fingerprint


def test_nothing_is_shared_unless_someone_asks(dev):
    dev.decide("Use Postgres", share=None)
    assert not (dev.root / ".backstory").exists()


def test_with_sharing_on_lasting_kinds_are_shared_and_working_notes_are_not(dev):
    with dev.open() as memory:
        enabling.enable(memory.project)
    dev.decide("Use Postgres", share=None)
    dev.decide("My own view", key="mine", share=False)
    dev.write("and more", key="mine", append=True)
    dev.write("Fix the build", kind=Kind.TODO)
    dev.write("Stopped halfway", kind=Kind.HANDOFF)
    assert teammate(dev).truth() == ["Use Postgres"]


def test_a_private_change_to_a_shared_record_says_so_and_reaches_nobody(dev):
    shared = dev.decide("Use Postgres")
    receipt = dev.write("Use Redis", key="queue")
    assert f"replaces the shared {shared[:8]} for you alone" in receipt.warnings[0]
    assert dev.truth() == ["Use Redis"]
    assert teammate(dev).truth() == ["Use Postgres"]


def test_sharing_a_private_record_keeps_its_id_history_and_pin_and_shows_it_once(dev):
    first = dev.decide("Use Redis", share=False, pin=True)
    second = dev.decide("Use Postgres", share=False)
    assert dev.share(second[:8]).action == "share"
    with dev.open() as memory:
        assert [entry.id for entry in memory.history(second)] == [first, second]
    assert len(dev.entries(include_all=True)) == 2
    assert dev.truth() == teammate(dev).truth() == ["Use Postgres pinned"]
    assert dev.share(second).action == "unchanged"


def test_a_pin_survives_a_private_version_between_two_shared_ones(dev):
    first = dev.decide("Use Redis", key=None, pin=True)
    dev.decide("Use SQS", share=False, supersedes=(first,))
    dev.decide("Use Kafka")
    dev.decide("Use Postgres")
    assert dev.truth() == teammate(dev).truth() == ["Use Postgres pinned"]
    assert len(dev.files("events")) == 2


def test_once_shared_a_record_is_in_view_only_where_its_file_is(dev):
    id = dev.decide("Use Postgres", share=False)
    dev.git("switch", "-qc", "feature")
    dev.share(id)
    dev.commit()
    dev.git("switch", "-q", "main")
    assert dev.entry(id).status is Status.ELSEWHERE


def test_sharing_again_brings_back_the_same_file_after_it_was_lost(dev):
    dev.decide("Use Redis")
    id = dev.decide("Use Postgres", tags=("db",))
    before = (path := dev.file_of(id)).read_bytes()
    path.unlink()
    assert dev.truth() == ["Use Redis"]
    dev.share(id)
    assert (dev.truth(), path.read_bytes()) == (["Use Postgres"], before)


def test_restating_a_private_record_with_the_flag_shares_it(dev):
    id = dev.decide("Use Postgres", share=False)
    assert dev.decide("Use Postgres") == id
    assert teammate(dev).truth() == ["Use Postgres"]


def test_sharing_an_old_version_is_refused(dev):
    old = dev.decide("Use Redis", share=False)
    dev.decide("Use Postgres", share=False)
    with pytest.raises(BadInput, match="is superseded"):
        dev.share(old)


@pytest.mark.parametrize("kind", [Kind.SESSION, Kind.EPISODE])
def test_session_notes_and_episodes_are_never_shared(dev, kind):
    record = Record("a" * 20, kind, "Never push", 1, 1, Provenance(Origin.HOOK))
    with dev.open() as memory:
        enabling.enable(memory.project)
        commit(memory.ws, [record])
    with pytest.raises(BadInput, match="never shared"):
        dev.share(record.id)
    assert dev.files() == []


def test_a_candidate_that_was_accepted_can_be_shared(dev):
    record = Record("a" * 20, Kind.NOTE, "Never push", 1, 1, Provenance(Origin.HOOK), proposed=True)
    with dev.open() as memory:
        commit(memory.ws, [record])
    dev.act(record.id, Action.ACCEPT)
    dev.share(record.id)
    assert dev.truth() == ["Never push"]
    assert teammate(dev).states() == dev.states()


def test_decisions_about_a_shared_record_are_files_and_rewrite_none(dev):
    dev.put("config.toml", 'review = "required"\n')
    id = dev.write("Use Postgres", AGENT, key="queue", share=True).entry.id
    before = dev.file_of(id).read_bytes()
    other = teammate(dev)
    assert other.entry(id).status is Status.PROPOSED
    for action, truth in [
        (Action.ACCEPT, ["Use Postgres"]),
        (Action.PIN, ["Use Postgres pinned"]),
        (Action.FORGET, []),
        (Action.RESTORE, ["Use Postgres pinned"]),
        (Action.UNPIN, ["Use Postgres"]),
    ]:
        dev.act(id, action, "agreed in review")
        dev.commit()
        other.pull(dev)
        assert dev.truth() == other.truth() == truth
    names = [path.name.rpartition("-")[0] for path in dev.files("events")]
    assert names[:2] == ["accept-queue-use-postgres", "forget-queue-use-postgres"]
    assert dev.file_of(id).read_bytes() == before


def test_confirming_a_shared_record_makes_it_fresh_for_the_team(dev, backstory):
    code = dev.root / "jobs.py"
    code.write_text("def run():\n    return 1\n", encoding="utf-8")
    id = dev.decide("It returns a number", anchors=("jobs.py::run",))
    code.write_text("def run():\n    return 2\n", encoding="utf-8")
    other = teammate(dev)
    assert other.entry(id).stale
    backstory("confirm", id)
    dev.commit()
    other.pull(dev)
    assert not other.entry(id).stale


def test_eviction_and_decisions_that_name_a_private_record_stay_private(dev):
    shared, private = dev.decide("Use Postgres"), dev.decide("Postgres it is", "db", False)
    with dev.open() as memory:
        evict = new_event(memory.ws, Action.EVICT, shared)
        distinct = new_event(memory.ws, Action.DISTINCT, shared, data={"other": private})
        publishing.save(memory.ws, [evict, distinct])
    dev.act(private, Action.PIN)
    assert dev.files("events") == []


def test_a_secret_reaches_neither_a_file_nor_its_name(dev):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    id = dev.decide(f"{token} opens CI", key=None, tags=(token,))
    dev.act(id, Action.FORGET, f"it was {token}")
    assert len(dev.files()) == 2
    for path in dev.files():
        assert token[4:20].lower() not in (path.name + path.read_text(encoding="utf-8")).lower()


def test_a_link_in_the_repository_cannot_lead_a_write_outside_it(dev, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    (dev.root / ".backstory").mkdir()
    (dev.root / ".backstory" / "decisions").symlink_to(outside)
    with pytest.raises(BadInput, match="symbolic link"):
        dev.decide("Use Postgres")
    assert os.listdir(outside) == dev.truth() == []


def test_a_file_that_cannot_be_written_leaves_no_row(dev):
    dev.put("decisions", "a file where the folder should be")
    with pytest.raises(StoreError, match=r"Cannot write \.backstory/decisions/"):
        dev.decide("Use Postgres")
    assert dev.entries(include_all=True) == []
