"""The tangent (13), the bound (14) and every update of W, against an optimiser and the literal formulas."""

import numpy as np
import oracles
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from oracles import random_complex
from problems import each_shape, each_size, minimiser, positive_matrices, problem, same_rows, slope

from iva_teach.derivation import (
    covariance,
    demixing,
    pairs,
    tangent,
)


@each_shape
def test_tangent_touches_and_lies_above_up_to_shape_two(gamma):
    y = np.geomspace(1e-3, 1e3, 61)
    gap = tangent.tangent_bound(y[:, None] ** 2, y**2, gamma) / y[:, None] ** gamma - 1
    assert_allclose(gap.diagonal(), 0, atol=1e-12)
    apart = gap[~np.eye(len(y), dtype=bool)]
    assert np.all(abs(apart) < 1e-3 if gamma == 2 else np.sign(apart) == np.sign(2 - gamma))


def weighted(p):
    return covariance.weighted_covariance(p.model.weights(p.P), p.packed)


@pytest.mark.parametrize("gamma", [(0.3, 1), (1.8, 2), (2, 2), (1.5, 4)])
def test_demixing_bound_has_the_slope_of_q_where_they_touch(gamma, rng):
    p = problem(gamma, K=3)
    V, E = weighted(p), random_complex(rng, *p.W.shape)
    assert_allclose(
        slope(lambda h: demixing.demixing_bound(p.W + h * E, V).sum()),
        slope(lambda h: oracles.eq9(p.W + h * E, p.R, p.model, p.q)),
        rtol=1e-6,
    )
    assert_allclose(V, oracles.eq15(p.W, p.R, p.model, p.q))
    assert_allclose(demixing.demixing_bound(p.W, V).sum(), oracles.eq14(p.W, V))


def test_demixing_bound_lies_above_q(rng):
    p = problem()
    V = weighted(p)

    def gap(W):
        return demixing.demixing_bound(W, V).sum() - oracles.eq9(W, p.R, p.model, p.q)

    for size in np.geomspace(1e-3, 10, 20):
        assert gap(p.W + size * random_complex(rng, *p.W.shape)) > gap(p.W)


def test_bin_costs_hold_every_term_of_q_that_depends_on_w(rng):
    p = problem((1, 4))
    W = p.W.copy()
    W[2] += 0.2 * random_complex(rng, 2, 2)
    before, after = (p.model.bin_costs(oracles.power(M, p.R), M) for M in (p.W, W))
    change = oracles.eq9(W, p.R, p.model, p.q) - oracles.eq9(p.W, p.R, p.model, p.q)
    assert_allclose(after - before, [0, 0, change, 0], atol=1e-10)


def best_rows(W, V, rows):
    """W with `rows` moved to where an optimiser finds the literal (14) least."""

    def placed(values):
        moved = W.copy()
        moved[:, rows] = values
        return moved

    return placed(minimiser(lambda values: oracles.eq14(placed(values), V), W[:, rows]))


@each_size
def test_ip_minimises_the_bound_over_each_row_in_turn(K, rng):
    W, V = random_complex(rng, 1, K, K), positive_matrices(rng, K, 1, K)
    updated = demixing.update_ip(W, V)
    assert_allclose(np.einsum("fkm,kfmn,fkn->fk", updated, V, updated.conj()), 1)
    assert_allclose(updated, oracles.eq16_17(W, V))
    for k in range(K):
        W = best_rows(W, V, [k])
    assert same_rows(updated, W)


@pytest.mark.parametrize("K", [2, 3, 4])
def test_ip2_minimises_the_bound_over_each_pair_in_turn(K, rng):
    W, V = random_complex(rng, 1, K, K), positive_matrices(rng, K, 1, K)
    updated = pairs.update_ip2(W, V)
    for k in range(K):
        W = best_rows(W, V, [k, (k + 1) % K])
    assert same_rows(updated, W)


@pytest.mark.parametrize("K", [2, 3, 4])
def test_iss_minimises_the_bound_over_each_steering_in_turn(K, rng):
    W, V = random_complex(rng, 1, K, K), positive_matrices(rng, K, 1, K)
    updated = pairs.update_iss(W, V)
    for k in range(K):
        v = minimiser(lambda v, W=W, k=k: oracles.eq14(W - v * W[:, [k]], V), np.zeros((K, 1), complex))
        W = W - v * W[:, [k]]
    assert same_rows(updated, W)


@pytest.mark.parametrize("update", [demixing.update_ip, pairs.update_ip2, pairs.update_iss])
@pytest.mark.parametrize("K", [2, 3])
def test_updates_treat_bins_apart_and_leave_their_input_alone(update, K, rng):
    W, V = np.asfortranarray(random_complex(rng, K, K, K)), positive_matrices(rng, K, K, K)
    W.flags.writeable = V.flags.writeable = False
    assert_allclose(update(W, V), [update(W[[f]], V[:, [f]])[0] for f in range(K)])


def test_step_is_halved_in_each_bin_until_the_bound_does_not_rise():
    least = np.array([1, 0.3, 0.1, -1, 1])

    def bound(W):  # the last bin is undefined at the full step
        return np.where([0, 0, 0, 0, W[4, 0, 0] == 1], np.nan, (W[:, 0, 0] - least) ** 2)

    moved = demixing.halve_step(np.zeros((5, 1, 1)), np.ones((5, 1, 1)), bound)
    assert_array_equal(moved.ravel(), [1, 0.5, 0.125, 0, 0.5])
