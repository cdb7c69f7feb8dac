"""Lesson 13: paired intervals, the first E-step from the paper's start, and a test by signs."""

from collections.abc import Callable
from itertools import product

import numpy as np
from numpy.typing import NDArray
from scipy.special import gammaln, stdtrit

from ...derivation.density import log_density
from ...derivation.m_step import update_rho
from ...experiments.claims import interval
from ..checking import Exercise


def _scores(rng: np.random.Generator) -> tuple:
    return tuple(rng.normal(20, 5, (8, 1)) + rng.normal(0, 2, (2, 8, 3)))


def _around(d: NDArray, error: float, t: float = stdtrit(7, 0.975)) -> tuple:
    return d.mean() - t * error, d.mean() + t * error


def _odds(y: NDArray, gammas: NDArray, rho: NDArray | None = None) -> NDArray:
    lam = np.ones(len(y))
    first, second = (
        log_density(abs(y) ** g, update_rho(abs(y) ** g, lam, g) if rho is None else rho, lam, g)
        for g in gammas
    )
    return first - second


def _frames(rng: np.random.Generator) -> tuple:
    return rng.laplace(size=(40, 6)) + 1j * rng.laplace(size=(40, 6)), rng.uniform([1, 1.7], [1.5, 2])


def _flips(d: NDArray, as_extreme: Callable[[NDArray, float], NDArray]) -> float:
    return float(as_extreme(np.array(list(product((1, -1), repeat=len(d)))) @ d, d.sum()).mean())


def _differences(rng: np.random.Generator) -> tuple:
    return (
        np.append(rng.integers(3, 10, 6), rng.integers(-5, 0, 3)).astype(float),
    )  # whole, so ties are exact


EXERCISES = {
    "13.1": Exercise(
        _scores,
        lambda a, b: interval((a - b).mean(1))[1:],
        {
            "Seeds are not new mixtures. Average over them first, so that n counts mixtures.": (
                lambda a, b: interval((a - b).ravel())[1:]
            ),
            "That is unpaired. Subtract first, and take the spread of the differences.": (
                lambda a, b: _around(a - b, np.sqrt((a.mean(1).var(ddof=1) + b.mean(1).var(ddof=1)) / 8))
            ),
            "The sample standard deviation divides by n − 1: pass ddof=1.": (
                lambda a, b: _around(a - b, (a - b).mean(1).std() / np.sqrt(8))
            ),
            "1.96 is too small for so few mixtures. Use Student's t.": (
                lambda a, b: _around(a - b, (a - b).mean(1).std(ddof=1) / np.sqrt(8), 1.96)
            ),
        },
        "Return (low, high) for a − b, with stats.t.ppf(0.975, n - 1).",
    ),
    "13.2": Exercise(
        _frames,
        _odds,
        {
            "ρ is not 1: each component takes its own from (12).": lambda y, g: _odds(y, g, np.ones(6)),
            "The exponent of (3) sums to 2F/γ, which differs between the components.": (
                lambda y, g: _odds(y, g) + 2 * len(y) * (1 / g[0] - 1 / g[1])
            ),
            "The normaliser Γ(2/γ + 1) differs between the components, and comes once for each bin.": (
                lambda y, g: _odds(y, g) - len(y) * np.diff(gammaln(2 / g + 1))
            ),
            "That is log(q₂/q₁). Turn it over.": lambda y, g: -_odds(y, g),
        },
        "Put (12) into the log of (3), with λ = 1.",
    ),
    "13.3": Exercise(
        _differences,
        lambda d: _flips(d, lambda sums, seen: abs(sums) >= abs(seen)),
        {
            "That is one-sided. A mean as far below zero counts too.": lambda d: _flips(d, np.greater_equal),
            "Count ties too: the signs that were observed are one of the patterns.": (
                lambda d: _flips(d, lambda sums, seen: abs(sums) > abs(seen))
            ),
        },
        "Go through all 2ⁿ patterns of signs, and return a fraction.",
    ),
}
