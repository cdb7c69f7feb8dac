"""The statistics behind a verdict."""

import numpy as np
import pytest
from scipy import stats

from iva_teach.experiments import claims
from iva_teach.experiments.tables import per_mixture


def test_interval_is_that_of_the_paired_t_test():
    a, b = np.random.default_rng(0).normal(size=(2, 9))
    assert claims.interval(a - b)[1:] == pytest.approx(tuple(stats.ttest_rel(a, b).confidence_interval()))


@pytest.mark.parametrize(
    ("low", "high", "claimed", "expected"),
    [
        (0.1, 2, claims.POSITIVE, "replicates"),
        (-0.1, 2, claims.POSITIVE, "cannot be told"),
        (-2, -0.1, claims.POSITIVE, "does not"),
        (-0.5, 0.9, claims.SIMILAR, "replicates"),
        (-3, 3, claims.SIMILAR, "cannot be told"),
        (1.1, 3, claims.SIMILAR, "does not"),
    ],
)
def test_verdict(low, high, claimed, expected):
    assert claims.verdict(low, high, claimed) == expected


def test_more_seeds_are_neither_more_mixtures_nor_more_weight():
    runs = [(1, 6, 5), (0, 6, 0), (0, 10, 3), (0, 10, 4), (0, 10, 5)]
    rows = [{"condition": "a", "mixture": m, "level_db": level, "sir_improvement": x} for m, level, x in runs]
    assert per_mixture(rows).tolist() == [2, 5]


def test_settling_waits_for_the_last_excursion():
    curve = {2: 9.9, 5: 3, 10: 9.2, 20: 10}
    points = [
        {"condition": "a", "mixture": 0, "method": "m", "iteration": n, "sir_improvement": sir}
        for n, sir in curve.items()
    ]
    assert claims.settling(points, "m").tolist() == [10]
