"""Lesson 05: the mixture (4), the cost (6) and the noise floor."""

import numpy as np
from numpy.typing import NDArray
from scipy.special import logsumexp

from ...derivation.density import log_density
from ...derivation.mixture import contrast, cost, log_jacobian
from ...derivation.scale import demix
from ..checking import Exercise


def _complex(rng: np.random.Generator, *shape: int) -> NDArray:
    return rng.normal(size=shape) + 1j * rng.normal(size=shape)


def _cost(W: NDArray, X: NDArray, lam: NDArray) -> float:
    log_p = log_density(np.abs(demix(W, X)) ** 2, np.ones(X.shape[-1]), lam[:, None], 2)
    return cost(contrast(np.zeros((len(W[0]), 1)), log_p), W)


def _floored(w: NDArray, x: NDArray, d: NDArray, eps: float) -> NDArray:
    return np.abs(w.conj() @ x) ** 2 + eps * d @ np.abs(w) ** 2


def _untied(pi: NDArray, log_p: NDArray) -> NDArray:
    return logsumexp(np.log(pi)[:, None, None] + log_p, axis=0).sum(0)


EXERCISES = {
    "05.1": Exercise(
        lambda rng: (_complex(rng, 5, 2, 2), _complex(rng, 2, 5, 7), rng.uniform(1, 3, (2, 5))),
        _cost,
        {
            "That is the printed cost. Complex data need 2 log|det W|.": (
                lambda W, X, lam: _cost(W, X, lam) + log_jacobian(W).sum() / 2
            ),
            "The determinant is missing.": lambda W, X, lam: _cost(W, X, lam) + log_jacobian(W).sum(),
            "Keep the π of the normaliser.": lambda W, X, lam: _cost(W, X, lam) - lam.size * np.log(np.pi),
        },
        "Sum over sources and bins, but average over frames. Each bin costs log(πλ) + |y|²/λ.",
    ),
    "05.2": Exercise(
        lambda rng: (_complex(rng, 3), _complex(rng, 3, 7), rng.uniform(1, 3, 3), rng.uniform(0.1, 0.5)),
        _floored,
        {
            "The output is wᴴx: conjugate w.": lambda w, x, d, eps: _floored(w.conj(), x, d, eps),
            "The noise passes through the filter too: its power is ε wᴴDw.": (
                lambda w, x, d, eps: _floored(w, x, d, 0) + eps * d.sum()
            ),
            "The floor is missing.": lambda w, x, d, eps: _floored(w, x, d, 0),
        },
        "Expand wᴴ(x xᴴ + εD)w into two terms. Both are real.",
    ),
    "05.3": Exercise(
        lambda rng: (rng.dirichlet([4, 4, 4]), rng.uniform(-4, 0, (3, 5, 7))),
        _untied,
        {
            "That is (4), with one choice for the frame. Mix in each bin first, then multiply the bins.": (
                lambda pi, log_p: _untied(pi, log_p.sum(1, keepdims=True))
            ),
            "Mix the densities, not their logs.": lambda pi, log_p: pi @ log_p.sum(1),
            "Weight each component by its π.": lambda pi, log_p: _untied(np.ones_like(pi), log_p),
        },
    ),
}
