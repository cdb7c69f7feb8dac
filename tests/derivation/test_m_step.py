"""The M-steps (10)–(12), against an optimiser."""

from copy import copy

import numpy as np
import oracles
from numpy.testing import assert_allclose, assert_array_equal
from problems import each_shape, minimiser, problem
from scipy import special

from iva_teach.derivation import (
    density,
    m_step,
)


def best(p, name, positive=np.exp):
    """The value of the parameter `name` at which an optimiser finds the literal (9) least."""
    m = copy(p.model)

    def bound(free):
        setattr(m, name, positive(free))
        return oracles.eq9(p.W, p.R, m, p.q)

    return positive(minimiser(bound, np.zeros_like(getattr(m, name))))


def test_pi_minimises_the_bound():
    p = problem(F=2, T=3)
    expected = best(p, "pi", lambda free: special.softmax(free, axis=-1))
    assert_allclose(np.exp(m_step.update_pi(np.log(p.q))), expected, rtol=1e-3)


@each_shape
def test_lam_minimises_the_bound(gamma):
    p = problem((gamma, gamma), F=2, T=3)
    lam = m_step.update_lam(p.P ** (gamma / 2), np.log(p.q), p.model.rho, gamma)
    assert_allclose(lam, best(p, "lam"), rtol=2e-3)


@each_shape
def test_rho_minimises_the_bound(gamma):
    p = problem((gamma, gamma), F=3, T=2)
    assert_allclose(m_step.update_rho(p.P ** (gamma / 2), p.model.lam, gamma), best(p, "rho"), rtol=2e-3)


def test_equations_take_a_single_component():
    p = problem((1.5, 1.5))
    y, lam, rho, q = p.P[1] ** 0.75, p.model.lam[1, 0], p.model.rho[1, 0], p.q[1, 0]
    joint = p.model.pi[1, 0] * np.exp(density.log_density(y, rho, lam, 1.5))
    assert_allclose(joint, oracles.joint(p.P, p.model)[1, 0])
    assert_allclose(m_step.update_lam(y, np.log(q), rho, 1.5), oracles.eq11(p.P, p.model, p.q)[1, 0])
    assert_allclose(m_step.update_rho(y, lam, 1.5), oracles.eq12(p.P, p.model)[1, 0])


def test_a_component_that_lost_every_frame_still_has_parameters():
    p = problem((1.5, 1.5))
    lost = np.log(p.q) - 5000  # every q underflows to 0
    assert_allclose(m_step.update_lam(p.P**0.75, lost, p.model.rho, 1.5), oracles.eq11(p.P, p.model, p.q))
    assert_allclose(m_step.update_pi(lost), np.log(oracles.eq10(p.q)) - 5000, rtol=1e-12)


def test_split_by_loudness_makes_equal_groups_in_order():
    power = np.array([[[5, 1, 9, 3, 7, 2]], [[1, 2, 3, 4, 5, 6]]]) * np.ones((1, 4, 1))
    q = np.exp(m_step.split_by_loudness(power, 3))
    assert_array_equal(q.sum(1), 1)
    assert_array_equal(q.argmax(1), [[1, 0, 2, 1, 2, 0], [0, 0, 1, 1, 2, 2]])
