import pytest

from core.health.stats import gather
from core.model.drafts import Draft
from core.model.records import Action, Kind, Status
from core.model.times import DAY
from core.recall import demand
from core.recall.search.answers import Query, Verdict
from core.upkeep import ageing, eviction
from core.upkeep.ageing import SAFE_DAYS, Usage, is_spent
from tests.core.upkeep.steps import arrive, note, status, texts, work

HMAC = "Webhook signatures are verified with hmac in the gateway"


def tiers(memory):
    found = gather(memory.ws).tiers
    return found.hot, found.warm, found.cold


@pytest.fixture
def evicted(memory, clock):
    entry = note(memory, HMAC)
    work(memory, clock, 85)
    assert eviction.consolidate(memory.ws).ids == (entry.id,)
    return entry


def test_unused_note_goes_from_hot_to_warm_to_cold_to_the_archive(memory, clock):
    entry, seen = note(memory, HMAC), []
    for days in (14, 1, 28, 41, 1):
        work(memory, clock, days)
        eviction.consolidate(memory.ws)
        seen.append(tiers(memory))
    assert seen == [(1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 0, 1), (0, 0, 0)]
    assert status(memory, entry.id) is Status.EVICTED


def test_holiday_evicts_nothing(memory, clock):
    note(memory, HMAC)
    clock.advance(900)
    work(memory, clock, 1)
    assert (eviction.consolidate(memory.ws).ids, tiers(memory)) == ((), (1, 0, 0))


def test_use_and_importance_buy_time_and_episodes_go_first(memory, clock):
    note(memory, "important", importance=4)
    demand.get(memory.ws, [note(memory, "used").id])
    note(memory, "plain")
    arrive(memory, "chat", kind=Kind.EPISODE)
    work(memory, clock, 43)
    assert eviction.consolidate(memory.ws).by_kind == {"episode": 1}
    work(memory, clock, 42)
    eviction.consolidate(memory.ws)
    assert texts(memory) == ["important", "used"]


def test_nothing_is_spent_within_the_days_that_automatic_upkeep_skips():
    least = Usage(1, "id", Kind.EPISODE, 1, 0, 0, pinned=False, involves_others=False)
    assert [is_spent(least, SAFE_DAYS + days) for days in (0, 1)] == [False, True]


def test_old_record_ages_from_the_day_it_was_imported(memory, clock):
    note(memory, "first", kind=Kind.DECISION)
    work(memory, clock, 200)
    arrive(memory, "from years ago", at=clock() - 900 * DAY)
    assert (eviction.consolidate(memory.ws).ids, tiers(memory)) == ((), (1, 0, 1))


def test_no_protected_record_is_evicted_or_pruned(memory, clock):
    for kind in (Kind.DECISION, Kind.CONSTRAINT, Kind.PREFERENCE, Kind.TODO):
        note(memory, f"a {kind} about {kind}s", kind=kind, importance=1)
    note(memory, "pinned", pin=True)
    note(memory, "for the team", share=True)
    note(memory, "team value", key="k", share=True)
    note(memory, "my override", key="k", share=False)
    work(memory, clock, 400)
    for outcome in (eviction.consolidate(memory.ws), eviction.prune(memory.ws, 0)):
        assert (outcome.ids, outcome.protected) == ((), 7)


def test_eviction_does_not_revive_the_version_before(memory):
    note(memory, "old", key="k")
    note(memory, "new", key="k")
    eviction.prune(memory.ws, 0)
    assert texts(memory) == []


def test_dry_run_names_what_would_go_and_changes_nothing(memory, clock):
    entry = note(memory, HMAC)
    work(memory, clock, 85)
    assert eviction.consolidate(memory.ws, dry_run=True).ids == (entry.id,)
    assert eviction.prune(memory.ws, 30, dry_run=True).ids == (entry.id,)
    assert texts(memory) == [HMAC]


def test_prune_takes_only_the_old_and_unused_of_its_kind(memory, clock):
    old, used = (note(memory, text, kind=Kind.PROGRESS) for text in ("old", "used"))
    note(memory, "another kind")
    clock.advance(31)
    demand.get(memory.ws, [used.id])
    note(memory, "new", kind=Kind.PROGRESS)
    assert eviction.prune(memory.ws, 30, Kind.PROGRESS).ids == (old.id,)


def test_restored_record_is_not_evicted_again_at_once(memory, evicted):
    memory.act(evicted.id, Action.RESTORE)
    assert (eviction.consolidate(memory.ws).ids, gather(memory.ws).regrets) == ((), 0)


@pytest.mark.parametrize(
    "want",
    [
        lambda memory, id: memory.write(Draft(HMAC)).entry,
        lambda memory, id: demand.get(memory.ws, [id])[0][0].entry,
        lambda memory, id: (
            memory.search(Query("how are webhook signatures verified")).hits[0].entry
        ),
    ],
    ids=["written", "fetched", "searched"],
)
def test_evicted_record_that_is_wanted_again_is_one_regret_and_restored(memory, evicted, want):
    for _ in range(2):
        entry = want(memory, evicted.id)
        assert (entry.id, entry.status) == (evicted.id, Status.CURRENT)
    stats = gather(memory.ws)
    assert (stats.evictions, stats.regrets, eviction.consolidate(memory.ws).ids) == (1, 1, ())


def test_looking_at_the_archive_or_brushing_past_it_is_no_regret(memory, evicted):
    memory.show(evicted.id)
    memory.search(Query(HMAC, include_all=True))
    memory.search(Query(HMAC, counts_as_use=False))
    assert memory.search(Query("gateway memory limits and autoscaling")).verdict is not Verdict.HIT
    assert status(memory, evicted.id) is Status.EVICTED


def test_tiers_of_a_large_store_are_a_labelled_sample_that_adds_up(memory, clock, monkeypatch):
    monkeypatch.setattr(ageing, "SAMPLE", 100)
    arrive(memory, *(f"old{n}" for n in range(300)))
    work(memory, clock, 50)
    arrive(memory, *(f"new{n}" for n in range(100)))
    hot, warm, cold = tiers(memory)
    assert gather(memory.ws).tiers.estimated
    assert (hot + cold, warm, abs(cold - 300) < 50) == (400, 0, True)
