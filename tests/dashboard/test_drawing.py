from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from core.health.views.facts import Edge
from core.health.views.timeline import Lane, Span
from core.model import dates, times
from core.model.records import Status
from dashboard.drawing import bars, graph

NOW = dates.parse("2030-06-01T12:00Z")


def lane(*days):
    """Spans from pairs of days before now; an end of None is open."""
    spans = [
        Span(
            "id",
            "value",
            Status.CURRENT,
            False,
            NOW - start * times.DAY,
            end and NOW - end * times.DAY,
        )
        for start, end in days
    ]
    return Lane("id", "name", spans, 0)


def test_values_in_turn_share_a_line_and_rivals_get_their_own():
    shown = lane((30, 20), (20, None), (10, None))
    row = bars.row(shown, bars.axis_for([shown], NOW, None))
    assert [bar.track for bar in row.bars] == [0, 0, 1]


def test_a_value_from_years_ago_does_not_squeeze_recent_changes():
    shown = lane((3000, 20), (20, 10), (10, None))
    first, second, _ = bars.row(shown, bars.axis_for([shown], NOW, None)).bars
    assert first.is_cut and second.width > 20


@given(st.integers(0, 45), st.integers(1, 9), st.booleans())
def test_an_axis_of_any_length_holds_the_asked_time_and_a_few_ticks(power, times_that, ahead):
    asked = NOW + (1 if ahead else -1) * times_that * 2**power * 100
    axis = bars.axis_for([lane((0, None))], NOW, asked)
    assert axis.start <= asked < axis.end
    assert 1 <= len(axis.ticks) <= 7


@given(st.lists(st.tuples(*[st.sampled_from("abcdefAB")] * 2), max_size=14))
def test_any_graph_draws_each_fact_once_with_no_two_boxes_overlapping(pairs):
    edges = [Edge(str(n), subject, "uses", object) for n, (subject, object) in enumerate(pairs)]
    drawing = graph.Drawing(edges)
    drawn = [(line.start.name.lower(), line.end.name.lower()) for line in drawing.lines]
    assert sorted(drawn) == sorted((subject.lower(), object.lower()) for subject, object in pairs)
    names = sorted(node.name.lower() for node in drawing.nodes if not node.is_repeat)
    assert names == sorted({name.lower() for pair in pairs for name in pair})
    for one, other in combinations(drawing.nodes, 2):
        assert one.x != other.x or abs(one.y - other.y) >= graph.NODE_HEIGHT
