"""Exercises of lesson 07: the M-steps."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ...derivation.m_step import update_lam, update_rho
from ..checking import Exercise
from .common import case, complex_normal, shares, sizes


def _outputs_spectra_and_shapes(rng: Generator) -> tuple[NDArray, NDArray, NDArray]:
    I, F, T = sizes(rng)
    return complex_normal(rng, F, T), rng.uniform(0.5, 3, (I, F)), rng.uniform(0.6, 2, I)


def _rho(y: NDArray, lam: NDArray, gamma: NDArray) -> NDArray:
    return np.array([update_rho(np.abs(y) ** shape, spectrum, shape) for spectrum, shape in zip(lam, gamma)])


def _spectra_and_gains(rng: Generator) -> tuple[NDArray, NDArray]:
    I, F, T = sizes(rng)
    return rng.uniform(0.2, 5, (I, F)), rng.uniform(0.5, 3, (I, T))


def _geometric_mean(lam: NDArray) -> NDArray:
    return np.exp(np.log(lam).mean(axis=-1, keepdims=True))


def _move_scale(lam: NDArray, rho: NDArray, factor: NDArray) -> tuple[NDArray, NDArray]:
    return lam / factor, rho * factor


def _posteriors_and_prior(rng: Generator) -> tuple[NDArray, float]:
    I, _, T = sizes(rng)
    return shares(rng, I, T), rng.uniform(0.2, 4)


def _outputs_and_model(rng: Generator) -> tuple[NDArray, NDArray, NDArray, float]:
    I, F, T = sizes(rng)
    return complex_normal(rng, F, T), shares(rng, I, T), rng.uniform(0.3, 3, (I, T)), rng.uniform(0.6, 2)


def _shared_lam(y: NDArray, q: NDArray, rho: NDArray, gamma: float) -> NDArray:
    """(11), with every pair of a component and a frame taken as a frame."""
    y_gamma = np.tile(np.abs(y) ** gamma, len(q))
    return update_lam(y_gamma, np.log(q).ravel(), rho.ravel(), gamma)


EXERCISES = {
    "07.1": Exercise(
        _outputs_spectra_and_shapes,
        _rho,
        {
            "That is ρ to the power γ/2. Undo the power with the exponent 2/γ.": (
                lambda y, lam, gamma: _rho(y, lam, gamma) ** (gamma[:, None] / 2)
            ),
            "The factor γ/2 inside the bracket is missing.": (
                lambda y, lam, gamma: _rho(y, lam, gamma) * ((2 / gamma) ** (2 / gamma))[:, None]
            ),
            "λ scales |y|², so it divides |y|^γ as λ^(γ/2), not λ^γ.": (
                lambda y, lam, gamma: _rho(y, lam**2, gamma)
            ),
            "Divide the sum over the bins by F.": (
                lambda y, lam, gamma: _rho(y, lam, gamma) * len(y) ** (2 / gamma[:, None])
            ),
        },
        "Take np.abs(y) first, use each component's own γ, and average over the bins.",
        small_cases=[case([[1, 2j, -1], [1 + 1j, 1, 3j]], [[1, 4], [2, 0.5]], [1, 2])],
        hints=[
            (
                "Start from `new_gains`, in “The frame gains”, which is (12) for one component. Two things "
                "differ here: you are given the complex outputs and not their powers, and each component has "
                "its own row of `lam` and its own entry of `gamma`."
            ),
            (
                "Loop over the components. For each, work through (12) from the inside: an (F, T) array of "
                "terms, for which the spectrum needs an axis for the frames; the mean over the bins; the "
                "factor in front; and the outer exponent. Stack the I results. At γ = 2 you should get the "
                "mean of |y|²/λ over the bins."
            ),
        ],
    ),
    "07.2": Exercise(
        _spectra_and_gains,
        lambda lam, rho: _move_scale(lam, rho, _geometric_mean(lam)),
        {
            "That makes the mean of λ one. The mean of log λ should be zero.": (
                lambda lam, rho: _move_scale(lam, rho, lam.mean(axis=1, keepdims=True))
            ),
            "Each component has its own freedom, so it needs its own factor.": (
                lambda lam, rho: _move_scale(lam, rho, _geometric_mean(lam.ravel()))
            ),
            "λ is right, but the products have changed. Give ρ what you took from λ.": (
                lambda lam, rho: (lam / _geometric_mean(lam), rho)
            ),
        },
        "Divide λ by c and multiply ρ by c. Which c makes the sum of log(λ/c) zero?",
        small_cases=[case([[1, 2, 4], [1, 3, 9]], [[1, 2], [4, 0.5]])],
        hints=[
            (
                "Take one component, and divide its spectrum by an unknown c. Write out the sum over the F "
                "bins of log(λ/c), set it to zero, and solve for log c."
            ),
            (
                "Find one c for each component, from that component's row of `lam`. With `keepdims=True` it "
                "has the shape (I, 1), and broadcasts against both arrays. Rescale the spectrum by c, and "
                "the gains in the opposite way, so that their products stay the same. Test that the logs of "
                "each new row of `lam` sum to 0."
            ),
        ],
    ),
    "07.3": Exercise(
        _posteriors_and_prior,
        lambda q, alpha: (q.sum(axis=1) + alpha) / (q.shape[1] + len(q) * alpha),
        {
            "These do not sum to 1. Find the multiplier again: it has changed.": (
                lambda q, alpha: (q.sum(axis=1) + alpha) / q.shape[1]
            ),
            "All I components gain α, so the total grows by Iα.": (
                lambda q, alpha: (q.sum(axis=1) + alpha) / (q.shape[1] + alpha)
            ),
            "The penalty has a 1/T too: add α to the sum of q, not to its mean.": (
                lambda q, alpha: (q.mean(axis=1) + alpha) / (1 + len(q) * alpha)
            ),
        },
        "Collect what multiplies log π_i, and normalise it over the components.",
        small_cases=[case([[0.5, 0.25, 0.9], [0.5, 0.75, 0.1]], 2.0)],
        hints=[
            (
                "In “The mixture coefficients”, h is −Σ N_i log π_i. The penalty is a sum of log π_i too, so "
                "the new h has the same form with other counts. Q and the penalty both have a factor 1/T. "
                "What multiplies log π_i now?"
            ),
            (
                "“Lagrange multipliers” makes each π_i proportional to its count, and that step holds for "
                "any positive counts. So sum `q` over the frames, and make the new counts. The multiplier is "
                "whatever makes π sum to 1, and it is no longer T. With α = 0 you should get (10) back."
            ),
        ],
    ),
    "07.4": Exercise(
        _outputs_and_model,
        _shared_lam,
        {
            "That is the mean of the separate λ. Sum A and B over i first.": (
                lambda y, q, rho, gamma: update_lam(np.abs(y) ** gamma, np.log(q), rho, gamma).mean(axis=0)
            ),
            "A is the sum of q over components and frames, which is T, not I·T.": (
                lambda y, q, rho, gamma: _shared_lam(y, q, rho, gamma) / len(q) ** (2 / gamma)
            ),
            "That is γB/2A. Raise it to the power 2/γ.": (
                lambda y, q, rho, gamma: _shared_lam(y, q, rho, gamma) ** (gamma / 2)
            ),
            "The factor γ/2 inside the bracket is missing: it contains γB/2A, not B/A.": (
                lambda y, q, rho, gamma: _shared_lam(y, q, rho, gamma) * (2 / gamma) ** (2 / gamma)
            ),
        },
        "Both A and B of (11) now sum over the components as well as the frames.",
        small_cases=[
            case(
                [[1, 2j, -1], [1 + 1j, 1, 3j]],
                [[0.5, 0.25, 0.9], [0.5, 0.75, 0.1]],
                [[1, 2, 4], [3, 1, 0.5]],
                1.0,
            )
        ],
        hints=[
            (
                "“The best value of one scale” minimises A log v + B v^(−γ/2) once and for all, so you need "
                "only A and B. Take Q from the “Recap”, and put the same λ_f in every component. What "
                "multiplies log λ_f, and what multiplies λ_f^(−γ/2)?"
            ),
            (
                "A and B are those of “The spectrum”, each with one more sum, over the components. A is one "
                "number, and B has an entry for each bin. For B, make an (I, F, T) array of its terms, from "
                "`q`, `rho` and the magnitudes of `y`, and sum over two axes. Use the formula for the best "
                "scale once, after the sums. With one component you should get (11)."
            ),
        ],
    ),
}
