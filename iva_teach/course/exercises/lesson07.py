"""The exercises of lesson 07: the M-steps."""

import numpy as np
from numpy.typing import NDArray

from ...derivation.m_step import update_lam, update_rho
from ..checking import Exercise

I, F, T = 3, 5, 7


def _outputs(rng: np.random.Generator) -> NDArray:
    return rng.normal(size=(F, T)) + 1j * rng.normal(size=(F, T))


def _rho(y: NDArray, lam: NDArray, gamma: NDArray) -> NDArray:
    return np.array([update_rho(np.abs(y) ** g, spectrum, g) for spectrum, g in zip(lam, gamma)])


def _moved(lam: NDArray, rho: NDArray, c: NDArray) -> tuple[NDArray, NDArray]:
    return lam / np.reshape(c, (-1, 1)), rho * np.reshape(c, (-1, 1))


def _shared(y: NDArray, q: NDArray, rho: NDArray, gamma: float) -> NDArray:
    """(11), with every pair of a component and a frame taken as a frame."""
    return update_lam(np.tile(np.abs(y) ** gamma, len(q)), np.log(q).ravel(), rho.ravel(), gamma)


EXERCISES = {
    "07.1": Exercise(
        lambda rng: (_outputs(rng), rng.uniform(0.5, 3, (I, F)), rng.uniform(0.6, 1.6, I)),
        _rho,
        {
            "That is ρ to the power γ/2. Undo the power with the exponent 2/γ.": lambda y, lam, g: (
                _rho(y, lam, g) ** (g[:, None] / 2)
            ),
            "The factor γ/2 inside the bracket is missing.": lambda y, lam, g: (
                _rho(y, lam, g) * ((2 / g) ** (2 / g))[:, None]
            ),
            "λ scales |y|², so it divides |y|^γ as λ^(γ/2), not λ^γ.": lambda y, lam, g: _rho(y, lam**2, g),
            "Divide the sum over the bins by F.": lambda y, lam, g: _rho(y, lam / F ** (2 / g[:, None]), g),
        },
        "Take np.abs(y) first, use each component's own γ, and average over the bins.",
    ),
    "07.2": Exercise(
        lambda rng: (rng.uniform(0.5, 9, (I, F)), rng.uniform(0.5, 3, (I, T))),
        lambda lam, rho: _moved(lam, rho, np.exp(np.log(lam).mean(1))),
        {
            "That makes the mean of λ one. The mean of log λ should be zero.": lambda lam, rho: _moved(
                lam, rho, lam.mean(1)
            ),
            "Each component has its own freedom, so it needs its own factor.": lambda lam, rho: _moved(
                lam, rho, np.exp(np.log(lam).mean())
            ),
            "λ is right, but the products have changed. Give ρ what you took from λ.": lambda lam, rho: (
                lam / np.exp(np.log(lam).mean(1, keepdims=True)),
                rho,
            ),
        },
        "Divide λ by c and multiply ρ by c. Which c makes the sum of log(λ/c) zero?",
    ),
    "07.3": Exercise(
        lambda rng: (rng.dirichlet([1, 2, 6], T).T, rng.uniform(1.5, 4)),
        lambda q, alpha: (q.sum(1) + alpha) / (T + I * alpha),
        {
            "These do not sum to 1. Find the multiplier again: it has changed.": lambda q, alpha: (
                (q.sum(1) + alpha) / T
            ),
            "All I components gain α, so the total grows by Iα.": lambda q, alpha: (
                (q.sum(1) + alpha) / (T + alpha)
            ),
            "The prior's term has a 1/T too: add α to the sum of q, not to its mean.": lambda q, alpha: (
                (q.mean(1) + alpha) / (1 + I * alpha)
            ),
        },
        "Collect what multiplies log π_i, and normalise it over the components.",
    ),
    "07.4": Exercise(
        lambda rng: (
            _outputs(rng),
            rng.dirichlet([1, 2, 6], T).T,
            rng.uniform(0.3, 3, (I, T)),
            rng.uniform(0.6, 1.6),
        ),
        _shared,
        {
            "That is the mean of the separate λ. Sum A and B over i first.": lambda y, q, rho, g: update_lam(
                np.abs(y) ** g, np.log(q), rho, g
            ).mean(0),
            "A is the sum of q over components and frames, which is T, not I·T.": lambda y, q, rho, g: (
                _shared(y, q, rho * I ** (2 / g), g)
            ),
            "That is γB/2A. Raise it to the power 2/γ.": lambda y, q, rho, g: (
                _shared(y, q, rho, g) ** (g / 2)
            ),
        },
        "Both A and B of (11) now sum over the components as well as the frames.",
    ),
}
