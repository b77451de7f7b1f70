import os
import tempfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.api import Memory
from core.health.review import pending
from core.model import dates, limits, times
from core.model.drafts import Draft
from core.model.errors import BadInput
from core.model.records import Action, Kind, Status, Triple
from core.store import lookup, states
from tests.scratch import Clock


def texts(memory):
    return sorted(entry.record.text for entry in memory.entries())


def fact(memory, *parts, at=None, **rest):
    return memory.write(Draft(triple=Triple(*parts), at=at and dates.parse(at), **rest))


def test_same_key_replaces_whatever_its_case_or_spacing_and_keeps_kind_tags_and_pin(memory):
    first = memory.write(Draft("npm", Kind.DECISION, "Package manager", tags=("js",), pin=True))
    second = memory.write(Draft("pnpm", key=" package   MANAGER"))
    assert (first.action, second.action) == ("created", "superseded")
    assert [entry.id for entry in second.replaced] == [first.entry.id]
    record = second.entry.record
    assert (record.kind, record.tags, second.entry.flags) == ("decision", ("js",), ("pinned",))
    assert texts(memory) == ["pnpm"]


@pytest.mark.parametrize("key", ["k", None])
def test_restating_is_unchanged_and_other_details_make_a_version(memory, key):
    first = memory.write(Draft("Use tabs", key=key, tags=("a", "b")))
    again = memory.write(Draft(" Use  tabs\n", key=key, tags=("b", "a")))
    assert (again.action, again.entry.id) == ("unchanged", first.entry.id)
    for detail in ({"tags": ("c",)}, {"title": "Style"}, {"importance": 5}):
        assert memory.write(Draft("Use tabs", key=key, **detail)).action == "superseded"
    (entry,) = memory.entries()
    assert (entry.record.tags, entry.record.title, entry.record.importance) == (("c",), "Style", 5)


def test_returning_to_an_earlier_value_is_a_new_version(memory):
    actions = [memory.write(Draft(text, key="k")).action for text in "aba"]
    assert (actions, texts(memory)) == (["created", "superseded", "superseded"], ["a"])


def test_append_adds_a_line_as_a_new_version(memory):
    memory.write(Draft("one", key="log", title="Log", append=True))
    entry = memory.write(Draft("two", key="log", append=True)).entry
    assert (entry.record.text, entry.record.title) == ("one\ntwo", "Log")
    assert len(memory.history(entry.id)) == 2


def test_multi_facts_stand_together_and_single_ones_replace(memory):
    for name in ("redis", "postgres"):
        fact(memory, "api", "uses", name, multi=True)
        fact(memory, "API", "Prefers", name)
    assert texts(memory) == ["API Prefers postgres", "api uses postgres", "api uses redis"]
    assert fact(memory, "api", "prefers", "postgres").action == "unchanged"


def test_backdated_fact_fills_history_and_is_stored_once(memory):
    fact(memory, "api", "timeout", "30s")
    assert fact(memory, "api", "timeout", "5s", at="2020-01-01").action == "backfilled"
    assert fact(memory, "api", "timeout", "5s", at="2020-01-01").action == "unchanged"
    assert fact(memory, "api", "timeout", "30s", at="2025-01-01").action == "backfilled"
    assert texts(memory) == ["api timeout 30s"]


def test_future_fact_becomes_current_when_its_time_comes(memory, clock, open_memory, project):
    fact(memory, "api", "timeout", "5s")
    future = fact(memory, "api", "timeout", "9s", at="2030-06-01")
    assert (future.entry.status, texts(memory)) == (Status.SCHEDULED, ["api timeout 5s"])
    fact(memory, "api", "timeout", "7s")
    clock.set("2030-07-01")
    (entry,) = open_memory(project, clock=clock).entries()
    assert (entry.id, entry.flags) == (future.entry.id, ())


def test_write_after_the_clock_went_back_is_current_at_once(memory, clock):
    memory.write(Draft("first", key="k"))
    clock.advance(-2)
    second = memory.write(Draft("second", key="k")).entry
    clock.advance(-2)
    assert texts(memory) == ["second"]
    memory.act(second.id, Action.FORGET)
    clock.advance(-2)
    assert memory.act(second.id, Action.RESTORE).entry.is_current


def test_supersedes_retires_a_note_in_another_slot_and_takes_over_its_pin(memory):
    old = memory.write(Draft("Deploy on Friday", pin=True)).entry
    new = memory.write(Draft("Deploy on Tuesday", supersedes=(old.id[:8],)))
    assert (new.action, new.entry.flags, texts(memory)) == (
        "superseded",
        ("pinned",),
        ["Deploy on Tuesday"],
    )


def test_superseding_what_was_already_superseded_warns_and_disputes_nothing(memory):
    old = memory.write(Draft("apples")).entry
    heir = memory.write(Draft("pears", supersedes=(old.id,))).entry
    late = memory.write(Draft("plums", supersedes=(old.id,)))
    assert heir.short_id in late.warnings[0]
    assert not pending(memory.ws).disputes


def test_later_handoff_on_a_branch_replaces_the_earlier(memory):
    memory.write(Draft("half way", Kind.HANDOFF, next="finish"))
    assert memory.write(Draft("half way", Kind.HANDOFF, next="test")).action == "superseded"


def test_secret_is_absent_from_every_file_and_the_writer_is_told(memory, home):
    token = "ghp_" + "a1B2" * 9
    commit_hash = "9fceb02d0ae598e95dc970b74767f19372d61af8"
    said = f"{token} at {commit_hash}"
    receipts = [
        memory.write(Draft(said, key=token, title=token, tags=(token,), next=token)),
        memory.write(Draft(triple=Triple(token, token, token))),
    ]
    receipts.append(memory.act(receipts[0].entry.id, Action.FORGET, said))
    assert all("Redacted" in receipt.warnings[0] for receipt in receipts)
    assert commit_hash in receipts[0].entry.record.text
    memory.close()
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert token[4:].lower().encode() not in stored.lower()


def test_secret_is_redacted_when_only_the_key_or_relation_names_it(memory):
    secret = "kT9" + "x2Lq8vR"
    fact(memory, "staging db", "password", secret)
    memory.write(Draft(secret, key="db-password"))
    assert secret not in str([entry.as_json() for entry in memory.entries()])


def test_a_protocol_under_the_name_auth_is_stored_as_written(memory):
    decided = "OAuth2/OIDC through Keycloak, not our own sessions."
    assert memory.write(Draft(decided, key="auth")).entry.record.text == decided
    fact(memory, "api", "auth", "OAuth2+PKCE")
    receipt = fact(memory, "api", "auth", "mTLS+JWT")
    assert (receipt.action, receipt.entry.record.triple.object) == ("superseded", "mTLS+JWT")


@pytest.mark.parametrize(
    "draft",
    [
        lambda value: Draft(triple=Triple("db", "password", value)),
        lambda value: Draft(triple=Triple("db", "password", value), at=dates.parse("2024-01-01")),
        lambda value: Draft(triple=Triple("db", "password", value), multi=True),
        lambda value: Draft(value, key="db-password"),
        lambda value: Draft(f"The owner is <private>{value}</private>", key="owner"),
        lambda value: Draft(f"Connect with DB_PASSWORD={value}"),
    ],
)
def test_a_write_that_differs_only_in_what_is_redacted_is_a_new_version(memory, draft):
    first, second = memory.write(draft("Winter2024")), memory.write(draft("Summer2025"))
    assert second.action == "superseded"
    assert "may have changed" in second.warnings[-1]
    assert [entry.id for entry in memory.entries()] == [second.entry.id]
    assert first.entry.record.version().value == second.entry.record.version().value


def test_nul_and_lone_surrogate_are_stored_as_ordinary_text(memory):
    assert memory.write(Draft("a\0b \ud83d c")).entry.record.text == "a b \ufffd c"


@pytest.mark.parametrize(
    ("draft", "cause"),
    [
        (Draft(" \n"), "text is empty"),
        (Draft("x" * (limits.TEXT + 1)), "text is over the limit of 100 KB"),
        (Draft("x", title="t" * 5000), "title is over the limit"),
        (Draft("x", tags=tuple(map(str, range(1001)))), "1,001 tags"),
        (Draft("x", supersedes=("a",) * 1001), "1,001 ids"),
        (Draft("x", supersedes=("zzzz",)), 'No memory starts with "zzzz"'),
        (Draft("x", importance=6), "1 to 5"),
        (Draft("x", importance=0), "1 to 5"),
        (Draft("x", append=True), "needs a key"),
        (Draft(triple=Triple("a", " ", "c")), "relation is empty"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_draft_is_refused_by_name_and_creates_nothing(memory, home, draft, cause):
    with pytest.raises(BadInput, match=cause):
        memory.write(draft)
    assert not home.exists()


def test_input_just_under_the_limits_is_kept_whole(memory):
    draft = Draft("x" * limits.TEXT, key="k", tags=tuple(map(str, range(limits.ITEMS))))
    record = memory.write(draft).entry.record
    assert (record.text, record.tags) == (draft.text, draft.tags)
    with pytest.raises(BadInput, match="appended"):
        memory.write(Draft("more", key="k", append=True))


DAYS = st.integers(-3, 12)
STEPS = st.tuples(st.sampled_from("kl"), st.none() | DAYS, st.booleans())


@settings(max_examples=40)
@given(st.lists(STEPS, min_size=1, max_size=8), st.lists(st.tuples(DAYS, DAYS), max_size=4))
def test_writes_in_one_view_follow_a_plain_timeline_on_both_axes(steps, questions):
    clock = Clock()
    origin, written = clock.now, []
    with (
        tempfile.TemporaryDirectory() as folder,
        Memory(folder, os.path.join(folder, "data"), clock=clock) as memory,
    ):
        for number, (key, day, forget) in enumerate(steps):
            at = None if day is None else origin + day * times.DAY
            record = memory.write(Draft(f"v{number}", key=key, at=at)).entry.record
            clock.advance(1)
            if forget:
                memory.act(record.id, Action.FORGET)
            written.append((record, clock.now if forget else None))

        for day, known_day in questions:
            as_of, known_at = (origin + (n * 24 + 12) * 3600 * 10**6 for n in (day, known_day))
            holding = {
                record.key: None if forgotten and forgotten <= known_at else record.id
                for record, forgotten in sorted(written, key=lambda pair: pair[0].valid_from)
                if record.valid_from <= as_of and record.recorded_at <= known_at
                if not (forgotten and forgotten <= known_at and forgotten < record.valid_from)
            }
            found = lookup.by_ids(memory.ws, [r.id for r, _ in written], as_of, known_at)
            assert {e.id for e in found if e.is_current} == set(holding.values()) - {None}
            assert not any(entry.state.rivals for entry in found)
        memory.close()
        assert states.disagreements(memory.ws.db, clock.now) == 0
