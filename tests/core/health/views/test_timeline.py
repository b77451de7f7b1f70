from core.health.views import facts
from core.health.views.facts import EDGES
from core.health.views.timeline import LANES, timeline
from core.model import dates
from core.model.drafts import Draft
from core.model.records import Action, Status, Triple


def say(memory, object, at=None, subject="database", **fields):
    draft = Draft(triple=Triple(subject, "runs on", object), at=at and dates.parse(at), **fields)
    return memory.write(draft).entry.id


def values(memory, **asked):
    [lane] = timeline(memory.ws, **asked).results
    return [(span.value, span.status) for span in lane.spans]


def test_equal_neighbours_are_joined_and_a_value_that_returns_is_not(memory):
    for year, value in enumerate(["15", "15", "16", "15"], 2020):
        say(memory, value, str(year))
    [lane] = timeline(memory.ws).results
    starts = [(span.value, span.starts_at) for span in lane.spans]
    assert starts == [
        (v, dates.parse(y)) for v, y in [("15", "2020"), ("16", "2022"), ("15", "2023")]
    ]


def test_a_backfill_changes_what_was_true_but_not_what_was_believed(memory, clock):
    say(memory, "15", "2029-01-01")
    clock.set("2030-03-01")
    say(memory, "16", "2029-06-01")
    then = dates.parse("2030-02-01")
    assert values(memory, as_of=then) == [("15", Status.SUPERSEDED), ("16", Status.CURRENT)]
    assert values(memory, known_at=then) == [("15", Status.CURRENT)]
    assert [edge.object for edge in facts.graph(memory.ws, as_of=then).edges] == ["16"]
    assert [edge.object for edge in facts.graph(memory.ws, known_at=then).edges] == ["15"]


def test_a_forgotten_value_holds_nothing_and_leaves_the_graph(memory):
    say(memory, "15")
    memory.act(say(memory, "16"), Action.FORGET)
    assert values(memory) == [("15", Status.SUPERSEDED), ("16", Status.FORGOTTEN)]
    assert facts.graph(memory.ws).edges == []


def test_unkeyed_notes_that_replace_each_other_make_one_lane(memory):
    memory.write(Draft("Never replaced."))
    id = memory.write(Draft("first")).entry.id
    for text in ("second", "third"):
        id = memory.revise(id, Draft(text)).entry.id
    assert [value for value, _status in values(memory)] == ["first", "second", "third"]


def test_a_long_history_shows_the_versions_around_the_asked_time(memory):
    for year in range(1980, 2020):
        say(memory, str(year), str(year))
    [lane] = timeline(memory.ws).results
    assert (lane.spans[-1].value, lane.hidden + len(lane.spans)) == ("2019", 40)
    assert ("1995", Status.CURRENT) in values(memory, as_of=dates.parse("1995-06"))


def test_lanes_are_paged_and_found_by_any_part_of_their_name(memory):
    for number in range(LANES + 1):
        say(memory, "Linux", subject=f"Größe {number}")
    first, second = (timeline(memory.ws, page=page) for page in (1, 2))
    assert (len(first.results), first.more, second.more) == (LANES, True, False)
    assert second.results[0].name == "Größe 0 · runs on"
    for name in ("GRÖSSE 7", "größe 7 · runs on"):
        assert [lane.name for lane in timeline(memory.ws, name).results] == ["Größe 7 · runs on"]


def test_the_graph_of_a_name_has_the_facts_on_both_sides_of_it(memory):
    say(memory, "Postgres", subject="orders")
    say(memory, "Linux", subject="postgres")
    say(memory, "Android", subject="app")
    assert {edge.subject for edge in facts.graph(memory.ws, "Postgres").edges} == {
        "orders",
        "postgres",
    }


def test_facts_that_began_later_do_not_crowd_out_those_of_the_asked_time(memory):
    say(memory, "15", "2020")
    with memory.ws.write():
        for number in range(3 * EDGES):
            say(memory, "Linux", subject=f"host {number}")
    then = dates.parse("2021")
    assert [edge.object for edge in facts.graph(memory.ws, as_of=then).edges] == ["15"]
    assert values(memory, as_of=then) == [("15", Status.CURRENT)]
    today = facts.graph(memory.ws)
    assert (len(today.edges), today.more) == (EDGES, True)
