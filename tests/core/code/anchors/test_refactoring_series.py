import email
from pathlib import Path

from benchmarks.code import anchors


def test_a_short_scripted_series_on_real_code_misses_no_change():
    tally = anchors.run(Path(email.__file__).parent, steps=16, seed=1).tally
    for observer in anchors.OBSERVERS:
        assert tally["flagged", observer, False] == 0
        assert tally["followed", observer, True] > tally["followed", observer, False]
