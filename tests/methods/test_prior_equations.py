"""Each prior's fit, cost and weights, against literal loops, SciPy and an optimiser."""

import numpy as np
import oracles
import pytest
from numpy.testing import assert_allclose
from oracles import random_complex, random_mixture
from problems import minimiser, problem, same_rows, slope
from scipy import stats

import iva_teach as iva
from iva_teach.derivation import (
    jensen,
)


@pytest.mark.parametrize("gamma", [(1.8, 2), (0.5, 0.5, 1.4), (1,)])
@pytest.mark.parametrize("start", ["identity", "paper"])
@pytest.mark.parametrize("K", [2, 3])
def test_fit_equals_the_literal_loops(gamma, start, K):
    X = random_mixture(K, 5, 15)
    first, last = (iva.fit(X, gamma=gamma, start=start, n_iter=n, floor=1e-4) for n in (0, 3))
    W, m, R = first.W, first.model, oracles.covariance(X, 1e-4)
    for cost in last.cost[1:]:
        W, m = oracles.tang_iteration(W, R, m)
        assert_allclose(cost, oracles.eq6(W, R, m), rtol=1e-9)
    assert_allclose(last.W, W)
    for name in ("pi", "lam", "rho"):
        assert_allclose(getattr(last.model, name), getattr(m, name))


@pytest.mark.parametrize("method", ["av-gmm", "gmm"])
def test_gu_fit_equals_the_literal_loops(method):
    X = random_mixture(2, 5, 20)
    first, last = (iva.fit(X, method, n_states=3, n_iter=n, tol=0) for n in (0, 4))
    W, m, R = first.W, first.model, oracles.covariance(X)
    for cost in last.cost[1:]:
        W, m = oracles.gu_iteration(W, R, m, gain=method == "av-gmm")
        assert_allclose(cost, oracles.cost(method, W, R, m), rtol=1e-8)
    assert same_rows(last.W, W)
    for name in ("pi", "nu", "h"):
        assert_allclose(getattr(last.model, name), getattr(m, name), rtol=1e-6)


def test_smm_density_is_scipys_multivariate_t(rng):
    y, model = random_complex(rng, 2, 5, 7), iva.METHODS["smm"](3)
    model.lam = rng.uniform(0.5, 2, (2, 3, 5))
    log_p = model.log_p(abs(y) ** 2)
    for k, i in np.ndindex(2, 3):
        real = stats.multivariate_t(shape=np.diag(np.tile(model.lam[k, i], 2) / 2), df=model.nu)
        assert_allclose(log_p[k, i], real.logpdf(np.vstack([y[k].real, y[k].imag]).T))


@pytest.mark.parametrize("method", iva.METHODS)
def test_weights_are_the_slope_of_the_cost_in_the_power(method, rng):
    """This is what makes (14) touch J, whatever the prior."""
    X = random_mixture(2, 6, 40)
    fit = iva.fit(X, method, n_iter=2)
    model, P = fit.model, oracles.power(fit.W, oracles.covariance(X))
    if hasattr(model, "log_q"):
        model.log_q = jensen.e_step(model.log_pi, model.log_p(P))
    change = P * rng.normal(size=P.shape)
    expected = slope(lambda h: model.cost(P + h * change))
    assert_allclose((model.weights(P) * change).mean(-1).sum(), expected, rtol=1e-6)


@pytest.mark.parametrize("method, name", [("laplace", "alpha"), ("scgg", "alpha"), ("gauss", "sigma")])
def test_spherical_update_minimises_the_cost(method, name):
    p, model = problem(), iva.METHODS[method]()
    model.update(p.P)
    fitted = getattr(model, name)

    def cost(free):
        setattr(model, name, np.exp(free))
        return oracles.cost(method, p.W, p.R, model)

    assert_allclose(fitted, np.exp(minimiser(cost, np.zeros_like(fitted))), rtol=1e-4)


def test_ilrma_equals_the_plain_formulas_across_its_bands_of_bins(rng):
    P, model = rng.exponential(size=(2, 40, 2000)), iva.METHODS["ilrma"](3)
    model.start(P, rng)
    B, A = model.basis.copy(), model.activation.copy()
    B *= np.sqrt((P / (B @ A) ** 2) @ A.mT / ((1 / (B @ A)) @ A.mT))
    A *= np.sqrt(B.mT @ (P / (B @ A) ** 2) / (B.mT @ (1 / (B @ A))))
    model.update(P)
    assert_allclose(model.weights(P), 1 / (B @ A))
    assert_allclose(model.cost(P), (np.log(np.pi * B @ A) + P / (B @ A)).mean(-1).sum())


def test_ssl_steps_along_the_natural_gradient(rng):
    """With W ← (I + E) W, the step is E = −η ∂J/∂E*."""
    p = problem()
    fit = iva.fit(p.X, "ssl", start=p.W, n_iter=1, step_size=0.05, floor=1e-3)
    gradient = (np.eye(2) - fit.W @ np.linalg.inv(p.W)) / 0.05
    for E in random_complex(rng, 3, *p.W.shape):
        expected = slope(lambda h, E=E: oracles.cost("ssl", p.W + h * E @ p.W, p.R, fit.model))
        assert_allclose(2 * np.vdot(gradient, E).real, expected, rtol=1e-6)
