"""The cost (4)–(6), against the literal formulas and SciPy."""

import numpy as np
import oracles
import pytest
from numpy.testing import assert_allclose
from oracles import random_complex
from problems import J, problem
from scipy import stats

from iva_teach.derivation import (
    mixture,
)


@pytest.mark.parametrize("gamma", [(1.3,), (1.8, 2), (1, 1, 3, 1)])
@pytest.mark.parametrize("K", [2, 3])
def test_cost_equals_the_literal_one(gamma, K):
    p = problem(gamma, K)
    assert_allclose(np.exp(p.model.log_pi[..., None] + p.model.log_p(p.P)), oracles.joint(p.P, p.model))
    assert_allclose(J(p, p.W), oracles.eq6(p.W, p.R, p.model))


def test_jacobian_is_that_of_the_real_map(rng):
    W = random_complex(rng, 5, 3, 3)
    as_real = np.block([[W.real, -W.imag], [W.imag, W.real]])
    assert_allclose(mixture.log_jacobian(W), np.linalg.slogdet(as_real).logabsdet)


def test_cost_is_unchanged_when_w_and_the_scales_change_together():
    p = problem()
    before = J(p, p.W)
    p.model.lam = 4 * p.model.lam
    assert_allclose(J(p, 2 * p.W), before)


def test_cost_of_gaussian_sources_is_the_likelihood_of_the_microphones():
    p = problem((2,), floor=0)
    total = 0
    for f, t in np.ndindex(p.X.shape[1:]):
        A, x = np.linalg.inv(p.W[f]), p.X[:, f, t]
        C = A * p.model.lam[:, 0, f] * p.model.rho[:, 0, t] @ A.conj().T
        real = stats.multivariate_normal(cov=np.block([[C.real, -C.imag], [C.imag, C.real]]) / 2)
        total -= real.logpdf(np.r_[x.real, x.imag])
    assert_allclose(J(p, p.W), total / p.X.shape[-1])
