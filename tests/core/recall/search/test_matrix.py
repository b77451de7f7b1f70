"""Finding the nearest vectors of a large store without comparing them all."""

import numpy as np
import pytest

from core.model.records import Kind
from core.recall.search import matrix
from core.recall.search.vectors import Scale

WIDTH = 100  # which fills no whole number of words with its signs


@pytest.fixture(scope="module")
def points():
    return np.random.default_rng(1).normal(size=(20_000, WIDTH))


@pytest.fixture(scope="module")
def stored(points):
    """Each record has two passages, and every other one is an episode."""
    kinds = ("note", "episode")
    rows = [(n, n, kinds[n % 2], matrix.packed(points[2 * n : 2 * n + 2])) for n in range(10_000)]
    return matrix._from_rows(rows, WIDTH)


def near(stored, query):
    return matrix.Closeness(stored, query, Scale(WIDTH, 0.0, 1.0, b""))


@pytest.mark.parametrize("kinds", [[Kind.NOTE], list(Kind)])
def test_the_rough_pass_keeps_all_that_are_really_near(points, stored, kinds):
    for first in range(0, 400, 40):
        closeness = near(stored, points[first] + points[first + 4])
        best = closeness.nearest(kinds, 2)
        assert best == closeness.nearest(kinds)[:2]
        assert set(best) == {first // 2, first // 2 + 2}


def test_a_record_is_as_near_as_its_nearest_passage_and_a_later_one_counts_less(points, stored):
    assert near(stored, points[14]).of([7, 50_000]) == {7: pytest.approx(1, abs=0.01)}
    assert near(stored, points[15]).of([7]) == {7: pytest.approx(0.92, abs=0.01)}
    assert [near(stored, points[row]).passage(7) for row in (14, 15)] == [0, 1]
