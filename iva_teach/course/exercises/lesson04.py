"""Exercises of lesson 04: the density (3)."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.special import gammaincc

from ...derivation.density import log_density, moment
from ..checking import Exercise
from .common import case, complex_normal, sizes


def _radii_scale_and_shape(rng: Generator) -> tuple[NDArray, float, float]:
    _, _, count = sizes(rng)
    return rng.uniform(0.5, 5, count), rng.uniform(2, 4), rng.uniform(0.6, 2.4)


def _tail(r: NDArray, scale: float, gamma: float, dimensions: int = 2) -> NDArray:
    return gammaincc(dimensions / gamma, (r / np.sqrt(scale)) ** gamma)


def _frames_and_model(rng: Generator) -> tuple[NDArray, NDArray, NDArray, float]:
    _, F, T = sizes(rng)
    return complex_normal(rng, F, T), rng.uniform(0.5, 3, T), rng.uniform(0.5, 3, F), rng.uniform(0.6, 2.4)


def _log_p(S: NDArray, rho: NDArray, lam: NDArray, gamma: float) -> NDArray:
    return log_density(np.abs(S) ** gamma, rho, lam, gamma)


def _points_and_power_law(rng: Generator) -> tuple[NDArray, float, float]:
    _, F, T = sizes(rng)
    return complex_normal(rng, F, T), rng.uniform(0.5, 3), rng.uniform(0.5, 4)


def _power_law(
    s: NDArray, lam: float, nu: float, p_factor: float = 1, phi_factor: NDArray | float = 1
) -> tuple[NDArray, NDArray]:
    base = 1 + np.abs(s) ** 2 / lam
    p = nu / (np.pi * lam) * base ** -(nu + 1)
    phi = (nu + 1) / (lam * base)
    return p_factor * p, phi_factor * phi


EXERCISES = {
    "04.1": Exercise(
        lambda rng: (rng.uniform(0.5, 5), rng.uniform(0.5, 3), rng.uniform(0.5, 2.4)),
        lambda power, rho, gamma: power / moment(2, rho, 1, gamma),
        {
            "ρλ is the power only at γ = 2. Use the moment with n = 2.": (
                lambda power, rho, gamma: power / rho
            ),
            "The ratio of Γs is upside down.": lambda power, rho, gamma: power / rho * moment(2, 1, 1, gamma),
            "That is the product ρλ. Divide by ρ.": lambda power, rho, gamma: power / moment(2, 1, 1, gamma),
        },
        small_cases=[case(3.0, 2.0, 1.0)],
        hints=[
            (
                "You need no integral. “Drawing samples, and the mean power” gives E|s|² for a density with "
                "the scale λ. What takes the place of that λ in (3)?"
            ),
            (
                "Write the lesson's formula for the mean power with the scale ρλ, set it equal to `power`, "
                "and solve for λ. Test it at γ = 2, where both Γs are 1 and the scale is the power itself. "
                "That test cannot show whether your ratio of Γs is upside down, so check that by putting "
                "your λ back into the formula."
            ),
        ],
    ),
    "04.2": Exercise(
        _radii_scale_and_shape,
        _tail,
        {
            "That is the probability of |s| < r.": lambda r, scale, gamma: 1 - _tail(r, scale, gamma),
            "The scale ρλ divides r², so its square root divides r.": lambda r, scale, gamma: _tail(
                r, scale**2, gamma
            ),
            "The parameter 1/γ belongs to real data. A ring of the plane has area 2πr dr.": (
                lambda r, scale, gamma: _tail(r, scale, gamma, dimensions=1)
            ),
        },
        small_cases=[case([1, 2, 6], 4.0, 1.0)],
        hints=[
            (
                "u grows with |s|, so |s| exceeds r just when u exceeds some threshold. You need two things: "
                "that threshold, and the parameter of u's Gamma distribution, which is in “Drawing samples, "
                "and the mean power”."
            ),
            (
                "Put |s| = r into the task's definition of u, and note that `scale` stands under a square "
                "root. Give `special.gammaincc` the parameter first, and the threshold second. It takes "
                "arrays, so you need no loop. At γ = 2 the power is exponential, and you should get "
                "exp(−r²/scale)."
            ),
        ],
    ),
    "04.3": Exercise(
        _frames_and_model,
        _log_p,
        {
            "That is −log p. Change the sign.": lambda S, rho, lam, gamma: -_log_p(S, rho, lam, gamma),
            "The log of a product is a sum over f, not a mean.": (
                lambda S, rho, lam, gamma: _log_p(S, rho, lam, gamma) / len(S)
            ),
            "Every bin has its own factor 1/ρ, so log ρ counts F times.": (
                lambda S, rho, lam, gamma: _log_p(S, rho, lam, gamma) + (len(S) - 1) * np.log(rho)
            ),
        },
        "Form the scales as lam[:, None] * rho, which is (F, T), and sum over the bins last.",
        small_cases=[case([[1, 2j, -1], [1 + 1j, 1, 3j]], [1, 2, 4], [1, 3], 1.0)],
        hints=[
            (
                "Take the log of (3) on paper. The product over the bins becomes a sum, and each bin gives "
                "two terms: one from the fraction in front, and one from the exponent. Both contain that "
                "value's scale, ρλ."
            ),
            (
                "Make an (F, T) array of scales, with λ running down the bins and ρ along the frames: "
                "`np.outer` does that. Work out both terms for every value, with `special.gamma` for Γ and "
                "`np.abs` for the magnitude. Both have a minus sign. Sum over the bins last, so that the "
                "constants count once in every bin."
            ),
        ],
    ),
    "04.4": Exercise(
        _points_and_power_law,
        _power_law,
        {
            "The weight is right, but C lacks the π from the area of a ring.": (
                lambda s, lam, nu: _power_law(s, lam, nu, p_factor=np.pi)
            ),
            "The density is right, but that is the score function. For φ, differentiate by |s|².": (
                lambda s, lam, nu: _power_law(s, lam, nu, phi_factor=2 * np.abs(s))
            ),
            "The density is right. φ is the derivative of minus log p.": (
                lambda s, lam, nu: _power_law(s, lam, nu, phi_factor=-1)
            ),
        },
        "Return the pair (p, phi). With v = |s|², a ring has area π dv.",
        small_cases=[case([[1, 2j, 1 + 1j]], 2.0, 3.0)],
        hints=[
            (
                "Follow “The normaliser”. A ring of radius r has the area 2πr dr, which is π dv for v = r². "
                "So the total probability is an ordinary integral over v, from 0 to ∞. The substitution u = "
                "1 + v/λ turns it into the integral of a power of u."
            ),
            (
                "Do the integral, remembering that dv = λ du, and choose C to make the total 1. For the "
                "weight, write −log p as a function of v. C becomes a constant that drops out, and the chain "
                "rule does the rest. Differentiate by v, and not by |s|. In code, compute v once with "
                "`np.abs`, and use it in both results."
            ),
        ],
    ),
}
