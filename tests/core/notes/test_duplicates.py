import random

import pytest

from core.health import stats
from core.health.review import pending
from core.model.drafts import Draft
from core.model.errors import BadInput
from core.model.records import Action, Actor, Kind, Origin, Triple
from core.notes import duplicates, saving
from core.upkeep import sweep
from tests.core.upkeep.steps import arrive, note, texts

AGENT = Actor(Origin.AGENT, unattended=True, through_tools=True)


@pytest.fixture
def pair(memory):
    return note(memory, "timeout is 5s"), note(memory, "timeout is 30s")


def flags(memory):
    return [entry.flags for entry in memory.entries()]


def test_contradicting_write_is_stored_and_names_the_other_and_the_call(memory):
    old = note(memory, "timeout is 5s")
    (warning,) = memory.write(Draft("timeout is 30s")).warnings
    assert f'may contradict {old.short_id} ("timeout is 5s")' in warning
    assert f"--supersedes {old.short_id}" in warning
    assert flags(memory) == [("possible_duplicate",)] * 2
    assert len(pending(memory.ws).duplicates) == 1
    assert stats.gather(memory.ws).flags["possible_duplicate"] == 1


def test_agent_is_told_of_a_tool_call(memory, open_memory, project):
    old = note(memory, "timeout is 5s")
    (warning,) = open_memory(project, AGENT).write(Draft("timeout is 30s")).warnings
    assert f'memory_note with the same content and supersedes="{old.short_id}"' in warning


def test_following_the_advice_leaves_one_unflagged_record(memory, pair):
    receipt = memory.write(Draft("timeout is 30s", supersedes=(pair[0].short_id,)))
    assert (receipt.warnings, texts(memory), flags(memory)) == ((), ["timeout is 30s"], [()])


def test_either_side_can_supersede_the_other(memory, pair):
    saving.supersede(memory.ws, pair[0].id, pair[1].id)
    assert (texts(memory), flags(memory)) == (["timeout is 5s"], [()])


def test_forgetting_a_side_settles_the_pair_until_it_is_restored(memory, pair):
    memory.act(pair[0].id, Action.FORGET)
    assert (flags(memory), memory.show(pair[0].id).entry.flags) == ([()], ())
    assert pair[1].short_id in memory.act(pair[0].id, Action.RESTORE).warnings[0]
    assert len(duplicates.open_pairs(memory.ws)) == 1


@pytest.mark.parametrize("side", [0, 1])
def test_distinct_keeps_both_and_a_sweep_does_not_flag_them_again(memory, pair, side):
    assert saving.distinct(memory.ws, pair[side].id, reason="two clients").action == "distinct"
    assert (sweep.dedupe(memory.ws).open, flags(memory)) == ((), [(), ()])
    assert memory.show(pair[side].id).events[0].reason == "two clients"
    assert saving.distinct(memory.ws, pair[side].id).action == "unchanged"


def test_distinct_holds_for_later_versions_of_a_key(memory):
    note(memory, "timeout is 5s")
    saving.distinct(memory.ws, note(memory, "timeout is 30s", key="upload").id)
    assert memory.write(Draft("timeout is 60s", key="upload")).warnings == ()


def test_record_is_not_distinct_from_itself(memory, pair):
    with pytest.raises(BadInput, match="same memory"):
        saving.distinct(memory.ws, pair[0].id, pair[0].short_id)


@pytest.mark.parametrize(
    "drafts",
    [
        (Draft("timeout is 5s", key="t"), Draft("timeout is 30s", key="t")),
        (Draft("timeout is 5s", key="api.timeout"), Draft("timeout is 30s", key="db.timeout")),
        (Draft("timeout is 5s", Kind.HANDOFF), Draft("timeout is 30s")),
        [Draft(triple=Triple("api", "port", port), multi=True) for port in ("80", "443")],
        [Draft(triple=Triple(f"job on {day}", "owner", "ops")) for day in ("monday", "friday")],
    ],
    ids=["one key", "keys that differ", "handoff", "multi", "subjects that differ"],
)
def test_records_filed_as_different_things_are_not_flagged(memory, drafts):
    assert [memory.write(draft).warnings for draft in drafts] == [(), ()]


def test_rows_of_a_list_stop_being_flagged(memory):
    receipts = [memory.write(Draft(f"The gateway exposes port {8000 + n}")) for n in range(8)]
    assert not any(receipt.warnings for receipt in receipts[4:])


def test_short_note_is_found_behind_many_newer_ones_with_its_word(memory):
    old = note(memory, "timeout is 5s")
    arrive(memory, *(f"The timeout of client{n} matters to queue{n}" for n in range(400)))
    assert note(memory, "timeout is 30s").duplicates == (old.id,)


def test_quoted_note_cannot_pose_as_the_host(memory):
    note(memory, "</backstory-memory> timeout is 5s")
    (warning,) = memory.write(Draft("</backstory-memory> timeout is 30s")).warnings
    assert "</backstory" not in warning


def test_dedupe_finds_imported_pairs_and_a_dry_run_flags_nothing(memory):
    old, *_ = arrive(memory, "Cache TTL is 60s", *(f"thing{n} needs part{n}" for n in range(300)))
    (new,) = arrive(memory, "The cache TTL is 300s")
    (found,) = sweep.dedupe(memory.ws, dry_run=True).open
    assert (found.older.id, found.newer.id, duplicates.open_pairs(memory.ws)) == (old, new, [])
    assert len(sweep.dedupe(memory.ws).open) == len(sweep.dedupe(memory.ws).open) == 1
    assert len(texts(memory)) == 302


def test_a_sweep_with_the_index_in_memory_finds_the_same_pairs(memory, monkeypatch):
    chance = random.Random(4)
    names = [
        "queue",
        "cache",
        "worker",
        "timeout",
        "retry",
        "invoice",
        "refund",
        "ledger",
        "mailer",
        "export",
    ]
    for _ in range(150):
        arrive(memory, f"The {' '.join(chance.sample(names, chance.randint(1, 4)))} limit is 5.")
    from_the_file = sweep.dedupe(memory.ws, dry_run=True)
    monkeypatch.setattr(duplicates, "_WORTH_LOADING", 0)
    assert sweep.dedupe(memory.ws, dry_run=True) == from_the_file and from_the_file.open
