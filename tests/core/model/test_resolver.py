import functools

from hypothesis import given, settings
from hypothesis import strategies as st

from core.model.records import Action, Event, Status, Version
from core.model.resolver import Ancestry, Resolution, View, families

NOW = 100


def resolve(versions, events, view):
    """Family by family, as the store does."""
    states = {}
    for family, its_events in families(versions, events):
        states |= Resolution(family, its_events, view).states()
    return states


def version(id, start, *, slot="k", saw="", supersedes="", value=None, at=None, **rest):
    rest.setdefault("dated", True)
    recorded = start if at is None else at
    links = {"saw": tuple(saw), "supersedes": tuple(supersedes)}
    return Version(id, slot, value or id, start, recorded, **links, **rest)


def event(action, target, at, **data):
    return Event(f"{action}-{target}-{at}", Action(action), target, at, data=data or None)


def current(versions, events=(), **view):
    states = resolve(versions, events, View(NOW, **view))
    return "".join(sorted(id for id, state in states.items() if state.status is Status.CURRENT))


def disputed(versions, events=(), **view):
    states = resolve(versions, events, View(NOW, **view))
    return "".join(sorted(id for id, state in states.items() if state.rivals))


def test_latest_start_holds_and_ends_the_one_before():
    versions = [version("a", 10), version("b", 20, saw="a")]
    assert [current(versions, as_of=time) for time in (9, 10, 19, 20)] == ["", "a", "a", "b"]
    assert resolve(versions, [], View(NOW))["a"].valid_to == 20


def test_tie_goes_to_the_one_that_saw_the_other_whatever_the_clocks_said():
    assert current([version("a", 10, at=50), version("b", 10, at=5, saw="a")]) == "b"


def test_backdated_fact_leaves_todays_value_current():
    versions = [version("a", 50), version("b", 10, at=60, saw="a")]
    assert (current(versions), disputed(versions), current(versions, as_of=20)) == ("a", "", "b")


def test_future_fact_waits_and_an_undated_one_from_a_fast_clock_does_not():
    assert current([version("a", 10), version("b", 200, at=20, saw="a")]) == "a"
    assert current([version("a", 10), version("b", 200, saw="a", dated=False)]) == "b"


def test_known_at_hides_later_knowledge_and_sets_as_of():
    versions = [
        version("a", 10),
        version("b", 20, at=60, saw="a"),
        version("c", 90, at=61, saw="b"),
    ]
    assert current(versions, as_of=30, known_at=50) == "a"
    assert current(versions, as_of=30) == current(versions, known_at=70) == "b"


def test_rival_versions_are_both_shown_until_one_write_sees_both():
    rivals = [version("a", 10), version("b", 20, saw="a"), version("c", 30, saw="a")]
    assert current(rivals) == disputed(rivals) == "bc"
    assert disputed(rivals, as_of=25) == ""
    settled = [*rivals, version("d", 40, saw="bc", value="b")]
    assert (current(settled), disputed(settled)) == ("d", "")


def test_forgetting_either_side_settles_a_dispute_for_the_other():
    rivals = [version("b", 20), version("c", 30)]
    assert current(rivals, [event("forget", "c", 40)]) == "b"
    assert disputed(rivals, [event("forget", "b", 40)]) == ""


def test_rivals_that_agree_are_no_dispute():
    assert current([version("a", 10, value="x"), version("b", 20, value="x")]) == "b"


def test_backfill_older_than_the_common_version_disputes_nothing():
    versions = [version("a", 50), version("b", 10, at=60, saw="a"), version("c", 70, saw="a")]
    assert (current(versions), disputed(versions)) == ("c", "")


def test_backfill_does_not_settle_a_dispute():
    versions = [version("b", 20), version("c", 30), version("d", 5, at=40, saw="bc")]
    assert disputed(versions) == "bc"


def test_ancestry_runs_through_a_record_that_is_out_of_view():
    versions = [version("a", 10), version("b", 20, saw="a"), version("c", 30, saw="b")]
    assert current(versions, hidden=frozenset("b")) == "c"
    assert current(versions, hidden=frozenset("bc")) == "a"
    assert resolve(versions, [], View(NOW, hidden=frozenset("b")))["b"].status is Status.ELSEWHERE


def test_forgetting_never_revives_and_known_at_still_shows_it():
    versions, events = [version("a", 10), version("b", 20, saw="a")], [event("forget", "b", 30)]
    assert current(versions, events) == current(versions, events, as_of=25) == ""
    assert current(versions, events, known_at=25) == "b"
    assert current(versions, [*events, event("restore", "b", 40)]) == "b"


def test_supersedes_ends_a_target_in_any_slot_at_the_later_start():
    versions = [version("a", 50, slot="x"), version("b", 20, slot="y", supersedes="a")]
    assert resolve(versions, [], View(NOW))["a"].valid_to == 50
    assert current(versions) == "b"


def test_superseding_a_later_version_of_the_same_slot_leaves_the_superseder_standing():
    assert current([version("a", 50), version("b", 20, at=60, supersedes="a")]) == "b"


def test_two_superseders_dispute_through_their_later_versions_unless_one_saw_the_other():
    old, one = version("a", 10, slot="x"), version("b", 20, slot="y", supersedes="a")
    other = version("c", 30, slot="z", supersedes="a")
    assert disputed([old, one, other]) == "bc"
    assert disputed([old, one, other, version("d", 40, slot="y", saw="b")]) == "cd"
    assert disputed([old, one, other.replace(saw=("b",))]) == ""


def test_supersedes_cycle_is_reported_and_ignored():
    ring = [version(id, 10, slot=id, supersedes=to) for id, to in ("ab", "bc", "ca")]
    assert current(ring) == "abc"
    assert all(state.cyclic for state in resolve(ring, [], View(NOW)).values())


def test_proposal_retires_nothing_and_starts_when_accepted():
    versions = [version("a", 10), version("p", 20, saw="a", dated=False, proposed=True)]
    assert current(versions) == "a"
    versions.append(version("b", 30, saw="a"))
    accepted = [event("accept", "p", 40, saw=["b"])]
    assert (current(versions, accepted), current(versions, accepted, as_of=35)) == ("p", "b")


def test_pin_belongs_to_the_slot():
    versions = [version("a", 10), version("b", 20, saw="a")]
    assert resolve(versions, [event("pin", "a", 15)], View(NOW))["b"].pinned


def test_done_todo_was_still_open_before_it_was_done():
    todo, done = [version("a", 10)], [event("done", "a", 50)]
    assert (current(todo, done), current(todo, done, as_of=20)) == ("", "a")


def test_long_history_resolves_without_recursion():
    chain = [Version(str(n), "k", str(n), 1, -n, saw=(str(n - 1),)) for n in range(1200)]
    assert current(chain) == "1199"


class NaiveModel:
    """The rules as they are written, with no care for speed."""

    def __init__(self, versions, events, view):
        self.view = view
        self.versions = {v.id: v for v in versions}
        known = [e for e in events if view.known_at is None or e.at <= view.known_at]
        self.events = sorted(known, key=lambda e: (e.at, e.id))

    def acceptance(self, v):
        accepts = [e for e in self.events if e.target == v.id and e.action == "accept"]
        return accepts[0] if v.proposed and accepts else None

    def start(self, v):
        accepted = self.acceptance(v)
        return max(v.valid_from, accepted.at) if accepted and not v.dated else v.valid_from

    def counts(self, v):
        view = self.view
        if v.id in view.hidden or (view.known_at is not None and v.recorded_at > view.known_at):
            return False
        if (v.proposed and not self.acceptance(v)) or self.called_off(v):
            return False
        if view.as_of is not None:
            return self.start(v) <= view.as_of
        return not v.dated or self.start(v) <= (NOW if view.known_at is None else view.known_at)

    def called_off(self, v):
        own = [e for e in self.events if e.target == v.id and e.action != "accept"]
        lasting = [e for n, e in enumerate(own) if all(x.action != "restore" for x in own[n:])]
        return v.dated and any(e.at < v.valid_from for e in lasting)

    def withdrawn(self, v):
        actions = [e.action for e in self.events if e.target == v.id and e.action != "accept"]
        return actions[-1:] in (["forget"], ["evict"])

    def saw(self, v, other):
        links = [self.versions[id] for id in (*v.saw, *v.supersedes)]
        return other in links or any(self.saw(link, other) for link in links)

    def related(self, v, other):
        return self.saw(v, other) or self.saw(other, v)

    def ends(self, v, other):
        if not self.counts(v) or v is other:
            return False
        if other.id in v.supersedes:
            return True
        if v.slot != other.slot or v.id in other.supersedes or not self.counts(other):
            return False
        if self.start(v) == self.start(other):
            return self.saw(v, other)
        return self.start(v) > self.start(other) and self.related(v, other)

    def heirs(self, v):
        reached = {v}
        for _ in self.versions:
            reached |= {w for w in self.versions.values() for old in reached if self.ends(w, old)}
        return reached & self.current

    @functools.cached_property
    def current(self):
        everything = self.versions.values()
        ended = {old for old in everything for new in everything if self.ends(new, old)}
        return {v for v in everything if self.counts(v) and not self.withdrawn(v)} - ended

    def disputed(self):
        begun = [v for v in self.versions.values() if self.counts(v)]
        pairs = [(v, w) for v in self.current for w in self.current if v.slot == w.slot]
        for v in begun:
            for w in begun:
                if v is not w and set(v.supersedes) & set(w.supersedes) and not self.related(v, w):
                    pairs += [
                        (x, y)
                        for x in self.heirs(v)
                        for y in self.heirs(w)
                        if not self.related(x, y)
                    ]
        return {v for v, w in pairs if v is not w}


@st.composite
def histories(draw):
    times = st.sampled_from([10, 20, 30, 40, 150])
    versions = []
    for id in "abcdefg"[: draw(st.integers(1, 7))]:
        earlier = st.sets(st.sampled_from([v.id for v in versions])) if versions else st.just(set())
        versions.append(
            version(
                id,
                draw(times),
                slot=draw(st.sampled_from("kkl")),
                saw=sorted(draw(earlier)),
                supersedes=sorted(draw(earlier) & draw(earlier))[:1],
                at=draw(times),
                dated=draw(st.booleans()),
                proposed=draw(st.integers(0, 5)) == 0,
            )
        )
    ids = st.sampled_from([v.id for v in versions])
    withdrawals = st.builds(event, st.sampled_from(["forget", "evict", "restore"]), ids, times)
    events = draw(st.lists(withdrawals, max_size=3, unique=True))
    events += [event("accept", v.id, 5) for v in versions if v.proposed and draw(st.booleans())]
    moment = st.none() | st.integers(6, 160)
    view = View(NOW, draw(moment), draw(moment), draw(st.frozensets(ids, max_size=2)))
    return versions, events, view


@settings(max_examples=600)
@given(histories(), st.randoms(use_true_random=False))
def test_resolver_agrees_with_a_naive_model_in_any_order(history, random):
    versions, events, view = history
    states, model = resolve(versions, events, view), NaiveModel(versions, events, view)

    assert {id for id, s in states.items() if s.status is Status.CURRENT} == {
        v.id for v in model.current
    }
    assert {id for id, s in states.items() if s.rivals} == {v.id for v in model.disputed()}
    random.shuffle(versions)
    random.shuffle(events)
    assert resolve(versions, events, view) == states


IDS = st.sampled_from("abcdefg")


@given(st.dictionaries(IDS, st.lists(IDS, max_size=3)))
def test_closure_matches_walking_the_links_cycles_and_unknown_ids_included(links):
    ancestry = Ancestry(links)
    for id in links:
        reached = set(links[id])
        for _ in links:
            reached |= {parent for each in reached for parent in links.get(each, ())}
        assert {other for other in links if ancestry.saw(id, other)} == reached & links.keys()
