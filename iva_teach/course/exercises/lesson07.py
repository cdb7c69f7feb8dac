"""Exercises of lesson 07: the M-steps."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ...derivation.m_step import update_lam, update_rho
from ..checking import Exercise
from .common import complex_normal, shares, sizes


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
    ),
}
