"""Exercises of lesson 06: Jensen's bound and the E-step (8)."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.special import softmax

from ...derivation.jensen import e_step
from ..checking import Exercise
from .common import case, complex_normal, few, shares, sizes
from .lesson05 import gaussian_log_density


def _long_frames(rng: Generator) -> tuple[NDArray, NDArray, NDArray]:
    """So many bins that p underflows, and spectra so alike that q is still in doubt."""
    I, F, T = few(rng), 1000, 3 + few(rng)
    return complex_normal(rng, F, T), shares(rng, I), rng.uniform(1.9, 2.1, (I, F))


def _short_frames(rng: Generator) -> tuple[NDArray, NDArray]:
    I, _, T = sizes(rng)
    return np.log(shares(rng, I)), rng.uniform(-4, 1, (I, T))


def _posterior(log_pi: NDArray, log_p: NDArray) -> NDArray:
    return np.exp(e_step(log_pi, log_p))


def _gaussian_posterior(y: NDArray, pi: NDArray, lam: NDArray) -> NDArray:
    return _posterior(np.log(pi), gaussian_log_density(y, lam))


def _gap(log_pi: NDArray, log_p: NDArray, chosen_by: NDArray | None = None) -> NDArray:
    """−log q of each frame's chosen component: the most probable, or the largest in `chosen_by`."""
    log_q = e_step(log_pi, log_p)
    chosen = np.argmax(log_q if chosen_by is None else chosen_by, axis=0)
    return -np.choose(chosen, log_q)


EXERCISES = {
    "06.1": Exercise(
        _long_frames,
        _gaussian_posterior,
        {
            "The densities underflowed, and 0/0 is NaN. Stay in logs, and subtract each frame's maximum.": (
                lambda y, pi, lam: np.full((len(pi), y.shape[1]), np.nan)
            ),
            "The mixture coefficients π_i are missing.": (
                lambda y, pi, lam: _gaussian_posterior(y, np.ones_like(pi), lam)
            ),
            "That is log q. Return q itself.": lambda y, pi, lam: np.log(_gaussian_posterior(y, pi, lam)),
            "The normaliser 1/λ differs between components, so it does not cancel.": (
                lambda y, pi, lam: _posterior(np.log(pi), -(1 / lam) @ np.abs(y) ** 2)
            ),
            "That is the real Gaussian, with its ½. A complex bin has log p = −log(πλ) − |y|²/λ.": (
                lambda y, pi, lam: _posterior(np.log(pi), gaussian_log_density(y, lam) / 2)
            ),
            "The ½ in the exponent belongs to the real Gaussian. A complex bin has exp(−|y|²/λ).": (
                lambda y, pi, lam: _gaussian_posterior(y / np.sqrt(2), pi, lam)
            ),
            "The ½ on log λ belongs to the real Gaussian. A complex bin has the normaliser 1/(πλ).": (
                lambda y, pi, lam: _posterior(np.log(pi), gaussian_log_density(y * np.sqrt(2), lam) / 2)
            ),
        },
        "Each column of q must sum to 1.",
        small_cases=[case([[1, 2j, -1], [1 + 1j, 1, 3j]], [0.25, 0.75], [[1, 2], [4, 3]])],
        hints=[
            (
                "Split the job in two. First find log p, (I, T), for every component and frame, from the "
                "task's formula. Then turn it into q by (8). “The E-step in code” does the second half, and "
                "shows why the densities themselves cannot be used."
            ),
            (
                "For each component, add up the log-densities of the bins, and keep the term in log λ, since "
                "it differs between components. Add the log of `pi`, which is not `np.pi`. In each frame, "
                "subtract the largest of the I values, and only then exponentiate. Last, scale each frame's "
                "column to sum to 1."
            ),
        ],
    ),
    "06.2": Exercise(
        _short_frames,
        _gap,
        {
            "A gap is never negative: it is Q − J.": lambda log_pi, log_p: -_gap(log_pi, log_p),
            "That is Q. Subtract J.": lambda log_pi, log_p: -np.max(log_pi[:, None] + log_p, axis=0),
            "The gap is a difference of logs, not of probabilities.": (
                lambda log_pi, log_p: 1 - _posterior(log_pi, log_p).max(axis=0)
            ),
            "The most probable component has the largest π p, not the largest p.": (
                lambda log_pi, log_p: _gap(log_pi, log_p, chosen_by=log_p)
            ),
        },
        "Put a q of zeros and a single 1 into the KL divergence, with 0 log 0 = 0.",
        small_cases=[case(np.log([0.2, 0.8]), [[-1, 0, -2], [-2, -3, -1]])],
        hints=[
            (
                "“Closing the gap” shows that the gap is KL(q ‖ r), where r is the posterior. Write out that "
                "sum for a q with a single 1. A term with q = 0 counts as 0, so how many terms are left?"
            ),
            (
                "You need the log of the posterior, by (8). Add `log_pi` to each column of `log_p`, and "
                "normalise each column by subtracting its `special.logsumexp`. The chosen component is the "
                "one whose posterior is largest, so take a maximum in each frame. Put that into your one "
                "term. As a test, two equally probable components should leave a gap of log 2."
            ),
        ],
    ),
    "06.3": Exercise(
        lambda rng: (*_short_frames(rng), rng.uniform(1.2, 5)),
        lambda log_pi, log_p, tau: _posterior(log_pi / tau, log_p / tau),
        {
            "τ acts on π as well as on p.": lambda log_pi, log_p, tau: _posterior(log_pi, log_p / tau),
            "A larger τ should soften q: divide by it.": (
                lambda log_pi, log_p, tau: _posterior(log_pi * tau, log_p * tau)
            ),
            "Normalise over components, not frames.": (
                lambda log_pi, log_p, tau: softmax((log_pi[:, None] + log_p) / tau, axis=1)
            ),
        },
        "Divide the expression by τ, and compare it with the bound that (8) minimises.",
        small_cases=[case(np.log([0.2, 0.8]), [[-1, 0, -2], [-2, -3, -1]], 2.0)],
        hints=[
            (
                "Dividing by τ does not move the minimum, and it makes the last sum that of the ordinary "
                "bound, in “A bound on the cost of one frame”. Now take the factor 1/τ inside the log of the "
                "first sum. What stands where π_i p_i used to?"
            ),
            (
                "By (8), the best q of the ordinary bound is proportional to whatever is inside that log, "
                "and the same goes here. So form the log of your new quantity, (I, T), from both `log_pi` "
                "and `log_p`. Then exponentiate and normalise over the components, as in “The E-step in "
                "code”. τ = 1 should give the posterior, and a huge τ should give equal shares."
            ),
        ],
    ),
}
