"""Exercises of lesson 13: paired intervals, the first E-step from the paper's start, and a test by signs."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy.special import gammaln, stdtrit

from ...derivation.density import log_density
from ...derivation.m_step import update_rho
from ..checking import Exercise
from .common import case, complex_normal, few, sizes


def _paired_scores(rng: Generator) -> tuple[NDArray, NDArray]:
    seeds, _, mixtures = sizes(rng)
    difficulty = rng.normal(20, 5, (mixtures, 1))
    a, b = difficulty + rng.normal(0, 2, (2, mixtures, seeds))
    return a, b


def _interval(d: NDArray, variance: float | None = None, t: float | None = None) -> tuple[float, float]:
    """The 95% interval for the mean of d: by its sample variance and Student's t, unless given others."""
    variance = d.var(ddof=1) if variance is None else variance
    t = stdtrit(len(d) - 1, 0.975) if t is None else t
    half = t * np.sqrt(variance / len(d))
    return d.mean() - half, d.mean() + half


def _leads(a: NDArray, b: NDArray) -> NDArray:
    return (a - b).mean(axis=1)


def _unpaired_variance(a: NDArray, b: NDArray) -> float:
    return a.mean(axis=1).var(ddof=1) + b.mean(axis=1).var(ddof=1)


def _frames_and_shapes(rng: Generator) -> tuple[NDArray, NDArray]:
    F, T = int(rng.integers(20, 41)), 3 + few(rng)
    y = complex_normal(rng, F, T) * rng.exponential(size=(F, T)) ** 0.5
    return y, rng.permutation(rng.uniform([1, 1.7], [1.5, 2]))


def _log_odds(y: NDArray, gamma: NDArray, fit_rho: bool = True) -> NDArray:
    F, T = y.shape
    lam = np.ones(F)
    log_p = []
    for shape in gamma:
        y_gamma = np.abs(y) ** shape
        rho = update_rho(y_gamma, lam, shape) if fit_rho else np.ones(T)
        log_p.append(log_density(y_gamma, rho, lam, shape))
    return log_p[0] - log_p[1]


def _exact(numbers: NDArray | list[int]) -> tuple[NDArray]:
    """Differences whose sums and means involve no rounding, so that ties stay ties in any order of work."""
    return (np.multiply(numbers, len(numbers) / 16),)


def _signed_sums(d: NDArray) -> NDArray:
    """The sum under each of the 2ⁿ patterns of signs."""
    sums = np.zeros(1)
    for difference in d:
        sums = np.concatenate([sums + difference, sums - difference])
    return sums


EXERCISES = {
    "13.1": Exercise(
        _paired_scores,
        lambda a, b: _interval(_leads(a, b)),
        {
            "Seeds are not new mixtures. Average over them first, so that n counts mixtures.": (
                lambda a, b: _interval((a - b).ravel())
            ),
            "That is unpaired. Subtract first, and take the spread of the differences.": (
                lambda a, b: _interval(_leads(a, b), variance=_unpaired_variance(a, b))
            ),
            "The sample standard deviation divides by n − 1: pass ddof=1.": (
                lambda a, b: _interval(_leads(a, b), variance=_leads(a, b).var())
            ),
            "1.96 is too small for so few mixtures. Use Student's t.": (
                lambda a, b: _interval(_leads(a, b), t=1.96)
            ),
        },
        "Return (low, high) for a − b, with stats.t.ppf(0.975, n - 1).",
        small_cases=[case([[10, 12], [20, 24], [15, 15]], [[9, 9], [18, 20], [16, 12]])],
        hints=[
            (
                "Read “More seeds are not more mixtures”. The runs on one mixture share its room and its "
                "talkers, so they are not independent. How many independent differences do you have?"
            ),
            (
                "Subtract the scores, and reduce them to one number for each mixture. Then follow “The "
                "paired interval”: the mean, the standard error, and the factor from Student's t. Use "
                "`ddof=1` for the standard deviation. An interval of 95% leaves 2.5% in each tail."
            ),
        ],
    ),
    "13.2": Exercise(
        _frames_and_shapes,
        _log_odds,
        {
            "ρ is not 1: each component takes its own from the update of ρ, (12).": (
                lambda y, gamma: _log_odds(y, gamma, fit_rho=False)
            ),
            "The exponent of the density (3) sums to 2F/γ, which differs between the components.": (
                lambda y, gamma: _log_odds(y, gamma) - len(y) * np.diff(2 / gamma)
            ),
            "The normaliser Γ(2/γ + 1) differs between the components, and comes once for each bin.": (
                lambda y, gamma: _log_odds(y, gamma) - len(y) * np.diff(gammaln(2 / gamma + 1))
            ),
            "That is log(q₂/q₁). Turn it over.": lambda y, gamma: -_log_odds(y, gamma),
        },
        "Put the update of ρ, (12), into the log of the density (3), with λ = 1.",
        small_cases=[
            case([[1, 2j, -1], [1 + 1j, 1, 3j]], [1, 2]),
            case([[1, 2j], [1 + 1j, 1], [3, 1j]], [1.8, 1.2]),
        ],
        hints=[
            (
                "Raise (12) to the power γ/2, and compare it with the last term of log p. The same sum over "
                "the bins stands in both. What is left when you divide one by the other?"
            ),
            (
                "Write a small function that takes one shape, finds ρ of every frame by (12), and returns "
                "log p, with your simpler last term. Call it for each of the two shapes. The log of a ratio "
                "is a difference, with component 1 first. The last term depends on γ, so it does not cancel."
            ),
        ],
    ),
    "13.3": Exercise(
        lambda rng: _exact(rng.integers(-9, 10, size=rng.integers(4, 10))),
        lambda d: np.mean(abs(_signed_sums(d)) >= abs(d.sum())),
        {
            "That is one-sided. A mean as far below zero counts too.": (
                lambda d: np.mean(_signed_sums(d) >= d.sum())
            ),
            "That is one tail. Count the sums that are as far from zero on either side.": (
                lambda d: np.mean(_signed_sums(d) >= abs(d.sum()))
            ),
            "Twice the upper tail passes 1 when the observed sum is negative. Compare distances from zero.": (
                lambda d: 2 * np.mean(_signed_sums(d) >= d.sum())
            ),
            "Twice one tail passes 1 when the observed sum is zero. Count each pattern once.": (
                lambda d: 2 * np.mean(_signed_sums(d) >= abs(d.sum()))
            ),
            "Count ties too: the signs that were observed are one of the patterns.": (
                lambda d: np.mean(abs(_signed_sums(d)) > abs(d.sum()))
            ),
        },
        "Go through all 2ⁿ patterns of signs, and return a fraction.",
        special_cases=[
            _exact([4, 1, 7, 2, 9, 5]),  # the least p-value of six mixtures
            _exact([-6, 2, -7, -3, 0, -2, 1]),  # a negative sum, with a zero and ties
            _exact([5, -2, -4, 3, -2]),  # a sum of zero
        ],
        small_cases=[case([1, 2, 3]), case([-4, 1, 1, -2]), case([1, -1, 2, -2])],
        hints=[
            (
                "List the eight patterns of the task's example by hand, with their sums. Which two count, "
                "and why does the pattern that you observed count too?"
            ),
            (
                "Let `itertools.product` list every choice of n signs, with `repeat=n`, and make an array of "
                "them. Find the sum of each pattern. Compare its magnitude with that of the observed sum, "
                "and let a tie count. The fraction is the mean of those comparisons."
            ),
        ],
    ),
}
