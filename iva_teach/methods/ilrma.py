"""ILRMA, which Gu et al. call NMF-IVA: a Gaussian whose variance has low rank. Lesson 11."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from .model import SourceModel, require_same_bins
from .options import require_count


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
        if not self.claim_frames("activation", T):
            self.activation = rng.uniform(0.1, 1, (K, self.basis.shape[-1], T))

    def _precisions(self, power: NDArray) -> Iterator[tuple[int, slice, NDArray]]:
        """1/v for one source and a band of bins at a time, small enough to stay in the cache."""
        K, F, T = power.shape
        width = max(16, 2**15 // T)
        for k in range(K):
            for f in range(0, F, width):
                v = self.basis[k, f : f + width] @ self.activation[k]
                yield k, slice(f, f + width), np.reciprocal(v, out=v)

    def update(self, power: NDArray) -> None:
        """B ← B √[(P/v²)Aᵀ / (1/v)Aᵀ], and then A ← A √[Bᵀ(P/v²) / Bᵀ(1/v)], with P = |y|²."""
        B, A = self.basis.copy(), self.activation
        for k, f, precision in self._precisions(power):
            B[k, f] *= np.sqrt((precision**2 * power[k, f]) @ A[k].T / (precision @ A[k].T))
        self.basis = B
        above, below = np.zeros_like(A), np.zeros_like(A)
        for k, f, precision in self._precisions(power):
            above[k] += B[k, f].T @ (precision**2 * power[k, f])
            below[k] += B[k, f].T @ precision
        self.activation = A * np.sqrt(above / below)

    def cost(self, power: NDArray) -> float:
        total = sum(np.vdot(power[k, f], p) - np.log(p).sum() for k, f, p in self._precisions(power))
        return float(total + power.size * np.log(np.pi)) / power.shape[-1]

    def weights(self, power: NDArray) -> NDArray:
        """φ = 1/v."""
        phi = np.empty(power.shape)
        for k, f, precision in self._precisions(power):
            phi[k, f] = precision
        return phi
