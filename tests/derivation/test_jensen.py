"""Jensen's bound (7), (9) and the E-step (8), against the literal formulas."""

import numpy as np
import oracles
from numpy.testing import assert_allclose
from problems import J, Q, problem
from scipy import stats

from iva_teach.derivation import (
    jensen,
)


def test_bound_equals_the_literal_one_and_lies_above_the_cost(rng):
    p = problem()
    posterior = oracles.eq8(p.P, p.model)
    for q in rng.dirichlet(np.ones(3), (5, 2, 6)).mT:
        assert_allclose(Q(p, q), [oracles.eq7(p.W, p.R, p.model, q), oracles.eq9(p.W, p.R, p.model, q)])
        assert_allclose(Q(p, q) - J(p, p.W), stats.entropy(q, posterior, axis=1).mean(-1).sum())
        assert Q(p, q) > J(p, p.W)


def test_e_step_makes_the_bound_touch():
    p = problem()
    q = np.exp(jensen.e_step(p.model.log_pi, p.model.log_p(p.P)))
    assert_allclose(Q(p, q), J(p, p.W), rtol=1e-12)
    assert_allclose(q, oracles.eq8(p.P, p.model))


def test_e_step_survives_huge_log_densities():
    log_pi, log_p = np.log([0.25, 0.75]), -1e9 + np.array([[0, 0], [0, -5000.0]])
    log_q = jensen.e_step(log_pi, log_p)
    assert_allclose(np.exp(log_q).sum(0), 1, rtol=1e-14)
    assert_allclose(log_q, [[np.log(0.25), 0], [np.log(0.75), np.log(3) - 5000]], atol=1e-6)
