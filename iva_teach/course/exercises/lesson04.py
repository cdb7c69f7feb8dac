"""Lesson 04: the density (3)."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammainc, gammaincc

from ...derivation.density import log_density, moment
from ..checking import Exercise


def _frames(rng: np.random.Generator) -> tuple:
    S = rng.normal(size=(5, 7)) + 1j * rng.normal(size=(5, 7))
    return S, rng.uniform(0.5, 3, 7), rng.uniform(1.5, 3, 5), rng.uniform(0.6, 1.5)


def _log_p(S: NDArray, rho: NDArray, lam: NDArray, gamma: float) -> NDArray:
    return log_density(np.abs(S) ** gamma, rho, lam, gamma)


def _power_law(s: NDArray, lam: float, nu: float) -> tuple[NDArray, NDArray]:
    base = 1 + np.abs(s) ** 2 / lam
    return nu / (np.pi * lam) * base ** -(nu + 1), (nu + 1) / (lam * base)


def _off_by(p_factor: float, phi_factor: NDArray | float, pair: tuple[NDArray, NDArray]) -> tuple:
    return p_factor * pair[0], phi_factor * pair[1]


EXERCISES = {
    "04.1": Exercise(
        lambda rng: (rng.uniform(2, 5), rng.uniform(1.5, 3), rng.uniform(0.5, 1.5)),
        lambda power, rho, gamma: power / moment(2, rho, 1, gamma),
        {
            "ρλ is the power only at γ = 2. Use the moment with n = 2.": lambda P, rho, g: P / rho,
            "The ratio of Γs is upside down.": lambda P, rho, g: P / rho * moment(2, 1, 1, g),
            "That is the product ρλ. Divide by ρ.": lambda P, rho, g: P / moment(2, 1, 1, g),
        },
    ),
    "04.2": Exercise(
        lambda rng: (rng.uniform(0.5, 5, 6), rng.uniform(2, 4), rng.uniform(0.6, 1.5)),
        lambda r, scale, gamma: gammaincc(2 / gamma, (r / scale**0.5) ** gamma),
        {
            "That is the chance of |s| < r.": lambda r, c, g: gammainc(2 / g, (r / c**0.5) ** g),
            "σ is the square root of ρλ.": lambda r, c, g: gammaincc(2 / g, (r / c) ** g),
            "The shape 1/γ belongs to real data. A ring of the plane has area 2πr dr.": (
                lambda r, c, g: gammaincc(1 / g, (r / c**0.5) ** g)
            ),
        },
    ),
    "04.3": Exercise(
        _frames,
        _log_p,
        {
            "That is −log p. Change the sign.": lambda S, rho, lam, g: -_log_p(S, rho, lam, g),
            "The log of a product is a sum over f, not a mean.": (
                lambda S, rho, lam, gamma: _log_p(S, rho, lam, gamma) / len(S)
            ),
            "Every bin has its own factor 1/ρ, so log ρ counts F times.": (
                lambda S, rho, lam, gamma: _log_p(S, rho, lam, gamma) + (len(S) - 1) * np.log(rho)
            ),
        },
        "Form the scales as lam[:, None] * rho, which is (F, T), and sum over the bins last.",
    ),
    "04.4": Exercise(
        lambda rng: (_frames(rng)[0], rng.uniform(1.5, 3), rng.uniform(1.5, 4)),
        _power_law,
        {
            "The weight is right, but C lacks the π from the area of a ring.": (
                lambda s, lam, nu: _off_by(np.pi, 1, _power_law(s, lam, nu))
            ),
            "The density is right. For φ, differentiate by |s|², not by |s|.": (
                lambda s, lam, nu: _off_by(1, 2 * np.abs(s), _power_law(s, lam, nu))
            ),
            "The density is right. φ is the slope of minus log p.": (
                lambda s, lam, nu: _off_by(1, -1, _power_law(s, lam, nu))
            ),
        },
        "Return the pair (p, phi). With v = |s|², a ring has area π dv.",
    ),
}
