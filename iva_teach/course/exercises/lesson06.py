"""Lesson 06: Jensen's bound and the E-step (8)."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from ...derivation.density import log_density
from ...derivation.jensen import e_step
from ..checking import Exercise


def _long_frames(rng: np.random.Generator) -> tuple:
    """So many bins that p underflows, and spectra so alike that q is still in doubt."""
    y = rng.normal(size=(1000, 6)) + 1j * rng.normal(size=(1000, 6))
    return y, rng.permutation([0.1, 0.3, 0.6]), rng.uniform(1.9, 2.1, (3, 1000))


def _log_p(y: NDArray, lam: NDArray) -> NDArray:
    return log_density(np.abs(y) ** 2, np.ones(y.shape[1]), lam, 2)


def _q(log_pi: NDArray, log_p: NDArray) -> NDArray:
    return np.exp(e_step(log_pi, log_p))


def _short_frames(rng: np.random.Generator) -> tuple:
    return np.log(rng.permutation([0.1, 0.3, 0.6])), rng.uniform(-4, 0, (3, 7))


EXERCISES = {
    "06.1": Exercise(
        _long_frames,
        lambda y, pi, lam: _q(np.log(pi), _log_p(y, lam)),
        {
            "The densities underflowed to 0/0. Stay in logs, and subtract each frame's maximum.": (
                lambda y, pi, lam: np.full((len(pi), y.shape[1]), np.nan)
            ),
            "The prior π is missing.": lambda y, pi, lam: _q(0 * pi, _log_p(y, lam)),
            "That is log q. Return q itself.": lambda y, pi, lam: e_step(np.log(pi), _log_p(y, lam)),
            "The normaliser 1/λ differs between components, so it does not cancel.": (
                lambda y, pi, lam: _q(np.log(pi), -(1 / lam) @ np.abs(y) ** 2)
            ),
        },
        "Each column of q must sum to 1.",
    ),
    "06.2": Exercise(
        _short_frames,
        lambda log_pi, log_p: -e_step(log_pi, log_p).max(0),
        {
            "A gap is never negative: it is Q − J.": lambda log_pi, log_p: e_step(log_pi, log_p).max(0),
            "That is Q. Subtract J.": lambda log_pi, log_p: -(log_pi[:, None] + log_p).max(0),
            "The gap is a difference of logs, not of probabilities.": lambda a, b: 1 - _q(a, b).max(0),
        },
        "Put a q of zeros and a single 1 into the KL divergence, with 0 log 0 = 0.",
    ),
    "06.3": Exercise(
        lambda rng: (*_short_frames(rng), rng.uniform(2, 5)),
        lambda log_pi, log_p, tau: _q(log_pi / tau, log_p / tau),
        {
            "τ acts on π as well as on p.": lambda log_pi, log_p, tau: _q(log_pi, log_p / tau),
            "A larger τ should soften q: divide by it.": lambda a, b, tau: _q(a * tau, b * tau),
            "Normalise over components, not frames.": lambda a, b, tau: softmax((a[:, None] + b) / tau, 1),
        },
        "Divide the expression by τ, and compare it with the bound that (8) minimises.",
    ),
}
