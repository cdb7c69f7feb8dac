"""The density (3), against quadrature and SciPy."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from oracles import random_complex
from problems import each_shape
from scipy import integrate, stats

from iva_teach.derivation import (
    density,
)


def radial_integral(function, gamma, up_to=np.inf):
    """∫ function(|s|) p(s) over the disc |s| < up_to, by quadrature in log|s|, for ρ = 0.7 and λ = 3."""

    def integrand(u):
        return function(np.exp(u)) * density.density(np.exp(u), 0.7, 3, gamma) * 2 * np.pi * np.exp(2 * u)

    return integrate.quad(integrand, -12, min(np.log(up_to), 1 + 6 / gamma), limit=200)[0]


@pytest.mark.parametrize("gamma", [0.1, 0.3, 1, 1.8, 2, 4, 10])
def test_density_integrates_to_one_and_has_its_moments(gamma):
    assert_allclose(radial_integral(lambda r: 1, gamma), 1, rtol=1e-6)
    for order in (1, 2, 4):
        expected = radial_integral(lambda r, order=order: r**order, gamma)
        assert_allclose(density.moment(order, 0.7, 3, gamma), expected, rtol=1e-6)


def test_density_at_shape_two_is_two_real_gaussians(rng):
    s, part = random_complex(rng, 3, 5), stats.norm(scale=np.sqrt(0.7 * 3 / 2))
    assert_allclose(density.density(s, 0.7, 3, 2), part.pdf(s.real) * part.pdf(s.imag))


@each_shape
def test_sampler_draws_from_the_density(gamma, rng):
    s = density.sample(0.7, 3, gamma, 20000, rng)
    shares = np.array([0.02, 0.25, 0.5, 0.75, 0.98])
    inside = [radial_integral(lambda r: 1, gamma, radius) for radius in np.quantile(abs(s), shares)]
    assert np.all(abs(inside - shares) < 4 * np.sqrt(shares * (1 - shares) / s.size))
    assert stats.kstest(np.angle(s), stats.uniform(-np.pi, 2 * np.pi).cdf).pvalue > 1e-3
    assert abs(stats.spearmanr(abs(s), np.angle(s)).statistic) < 0.03


def test_sampler_gives_each_bin_and_frame_its_scale(rng):
    rho, lam = np.array([1, 9]), np.array([[1], [4], [0.1]])
    assert_allclose((abs(density.sample(rho, lam, 2, (20000, 3, 2), rng)) ** 2).mean(0), rho * lam, rtol=0.04)
