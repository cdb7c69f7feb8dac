"""The equations of Gu et al., against SciPy and an optimiser."""

from types import SimpleNamespace

import numpy as np
import oracles
from numpy.testing import assert_allclose
from oracles import random_complex
from problems import each_size, minimiser, positive_matrices, problem, same_rows
from scipy import stats
from scipy.linalg import expm, fractional_matrix_power

from iva_teach.derivation import (
    covariance,
    gu,
)


def gu_problem(rng):
    p = problem((2, 2), F=2, T=4)
    p.nu, p.h = 1 / p.model.lam, rng.uniform(0.5, 2, (2, 4))

    def bound(P=p.P, nu=p.nu, h=p.h):  # their (10), negated, less its constants
        return -(p.q * np.log(oracles.gu4(P, SimpleNamespace(pi=p.model.pi, nu=nu, h=h)))).sum()

    return p, bound


def test_gu_density_is_a_product_of_gaussians(rng):
    y, nu, h = random_complex(rng, 2, 5, 7), rng.uniform(0.5, 2, (2, 3, 5)), rng.uniform(0.5, 2, (2, 7))
    part = stats.norm(scale=(2 * nu[..., None] * h[:, None, None]) ** -0.5)
    expected = (part.logpdf(y.real[:, None]) + part.logpdf(y.imag[:, None])).sum(2)
    assert_allclose(gu.log_density(abs(y) ** 2, nu, h), expected)


@each_size
def test_gu_whitening_is_the_inverse_square_root(K, rng):
    C = positive_matrices(rng, 3, K)
    assert_allclose(gu.whitening(C), [fractional_matrix_power(C_f, -0.5) for C_f in C])


def test_gu_nu_and_h_minimise_the_bound(rng):
    p, bound = gu_problem(rng)
    nu = np.exp(minimiser(lambda free: bound(nu=np.exp(free)), np.zeros_like(p.nu)))
    h = np.exp(minimiser(lambda free: bound(h=np.exp(free)), np.zeros_like(p.h)))
    assert_allclose(gu.update_nu(p.P, np.log(p.q), p.h), nu, rtol=1e-4)
    assert_allclose(gu.update_h(p.P, p.q, p.nu), h, rtol=1e-4)


def test_gu_eigenvector_is_the_best_unitary_matrix(rng):
    p, bound = gu_problem(rng)
    whitener = gu.whitening(p.R.mean(1))

    def unitary(free):
        return expm(free - free.conj().mT)

    free = minimiser(lambda free: bound(oracles.power(unitary(free) @ whitener, p.R)), 0.1 * p.W)
    U = gu.update_unitary(covariance.weighted_covariance(gu.weights(p.q, p.nu, p.h), p.packed), whitener)
    assert same_rows(U, unitary(free))
