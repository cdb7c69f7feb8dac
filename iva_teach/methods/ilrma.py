"""ILRMA, which Gu et al. call NMF-IVA: a Gaussian whose variance has low rank. Lesson 11."""

import numpy as np
from numpy.typing import NDArray

from .model import SourceModel, require_same_bins
from .options import require_count


def update_basis(P: NDArray, B: NDArray, A: NDArray) -> NDArray:
    """B ← B √[(P/v²) Aᵀ / (1/v) Aᵀ], with v = B A and P = |y|².

    P (F, T), B (F, N), A (N, T) → (F, N).
    """
    precision = 1 / (B @ A)
    return B * np.sqrt((precision**2 * P) @ A.T / (precision @ A.T))


def activation_sums(P: NDArray, B: NDArray, A: NDArray) -> tuple[NDArray, NDArray]:
    """The numerator and the denominator in A ← A √[Bᵀ(P/v²) / Bᵀ(1/v)].

    P (F, T), B (F, N), A (N, T) → two of (N, T).
    """
    precision = 1 / (B @ A)
    return B.T @ (precision**2 * P), B.T @ precision


def contrast(P: NDArray, B: NDArray, A: NDArray) -> float:
    """Σ_ft (P/v + log v).

    P (F, T), B (F, N), A (N, T) → a number.
    """
    precision = 1 / (B @ A)
    return np.vdot(P, precision) - np.log(precision).sum()


def _bands(power: NDArray) -> list[tuple[int, slice]]:
    """Each source, a band of bins at a time. The equations run faster on arrays that fit in the cache."""
    K, F, T = power.shape
    width = max(16, 2**15 // T)
    return [(k, slice(f, f + width)) for k in range(K) for f in range(0, F, width)]


class ILRMA(SourceModel):
    """Cost Σ_f (log πv + |y|²/v), with v = `basis` (K, F, n_bases) @ `activation` (K, n_bases, T).

    Both start at random, unless they are set before the fit.
    """

    basis: NDArray
    activation: NDArray

    def __init__(self, n_bases: int = 2) -> None:
        self.n_bases = require_count("n_bases", n_bases, most=256)

    def start(self, power: NDArray, rng: np.random.Generator, paper: bool = False) -> None:
        K, F, T = power.shape
        if not hasattr(self, "basis"):
            self.basis = rng.uniform(0.1, 1, (K, F, self.n_bases)) * power.mean((1, 2), keepdims=True)
        require_same_bins(self.basis.mT, power)
        if not self.is_set_by_hand("activation", T):
            self.activation = rng.uniform(0.1, 1, (K, self.basis.shape[-1], T))
        self._started = True

    def update(self, power: NDArray) -> None:
        """B, and then A. A row of B needs only its own bin, but the two sums for A run over all bins."""
        B, A = self.basis.copy(), self.activation
        sums = np.zeros((2, *A.shape))
        for k, f in _bands(power):
            B[k, f] = update_basis(power[k, f], B[k, f], A[k])
            sums[:, k] += activation_sums(power[k, f], B[k, f], A[k])
        numerator, denominator = sums
        self.basis, self.activation = B, A * np.sqrt(numerator / denominator)

    def cost(self, power: NDArray) -> float:
        total = sum(contrast(power[k, f], self.basis[k, f], self.activation[k]) for k, f in _bands(power))
        return float(total + power.size * np.log(np.pi)) / power.shape[-1]

    def weights(self, power: NDArray) -> NDArray:
        """φ = 1/v."""
        v = self.basis @ self.activation
        return np.reciprocal(v, out=v)
