"""Exercises of lesson 01: another whitening, the leak of a separation, and Gaussians that change."""

import numpy as np
from numpy.linalg import cholesky, eig, eigh, inv
from numpy.typing import NDArray

from ...derivation.gu import whitening
from ..checking import Exercise


def _covariances(rng: np.random.Generator) -> tuple[NDArray, NDArray]:
    A = rng.uniform(-1, 1, (3, 3)) + 3 * np.eye(3)
    ratios = rng.permutation([0.3, 1.2, 4]) * rng.uniform(0.8, 1.2, 3)
    return A @ A.T, A * ratios @ A.T


def _ratio(G: NDArray, wanted: NDArray | None = None, factor: float = 10) -> NDArray:
    wanted = G.max(1) if wanted is None else wanted
    return factor * np.log10(wanted / (G.sum(1) - wanted))


def _two_stretches(C1: NDArray, C2: NDArray, transpose: bool = True) -> NDArray:
    M = whitening(C1[None])[0]
    E = eigh(M @ C2 @ M)[1]
    return (E.T if transpose else E) @ M


def _up_to_order_and_scale(W: NDArray) -> NDArray:
    """Σ_k (w_k w_kᵀ)⊗² over unit rows, which no order, sign or scale of the rows changes."""
    rows = np.asarray(W) / np.linalg.norm(W, axis=1, keepdims=True)
    return 1 + np.einsum("ka,kb,kc,kd->abcd", rows, rows, rows, rows)


EXERCISES = {
    "01.1": Exercise(
        lambda rng: _covariances(rng)[1:],
        lambda C: inv(cholesky(C)),
        {
            "That factor turns white signals into ones of covariance C. Go the other way.": cholesky,
            "Yours is transposed: it gives MᵀCM = I, and z = Mx needs MCMᵀ = I.": lambda C: (
                inv(cholesky(C)).T
            ),
            "That whitens, but it is not triangular. Start from C = LLᵀ.": lambda C: whitening(C[None])[0],
        },
        "Put C = LLᵀ into MCMᵀ = I.",
        canonical=lambda M: 1 + np.asarray(M),  # so that rounding error passes for a zero
    ),
    "01.2": Exercise(
        lambda rng: (rng.normal(size=(4, 4)), rng.normal(size=(4, 4))),
        lambda W, A: _ratio((W @ A) ** 2),
        {
            "Output k need not hold source k. Take the strongest in each row.": lambda W, A: _ratio(
                (W @ A) ** 2, np.diag(W @ A) ** 2
            ),
            "The sources meet A first and W second, so G = WA.": lambda W, A: _ratio((A @ W) ** 2),
            "An output is a row of G, and you used the columns.": lambda W, A: _ratio((W @ A).T ** 2),
            "A ratio of powers takes 10 log₁₀, not 20.": lambda W, A: _ratio((W @ A) ** 2, factor=20),
        },
        "Source l brings the power G[k, l]² to output k, and independent sources add their powers.",
    ),
    "01.3": Exercise(
        _covariances,
        _two_stretches,
        {
            "That is only the rotation. W acts on x, so it must whiten first.": lambda C1, C2: (
                _two_stretches(C1, C2) @ inv(whitening(C1[None])[0])
            ),
            "`eigh` returns its eigenvectors as columns, and W needs them as rows.": lambda C1, C2: (
                _two_stretches(C1, C2, transpose=False)
            ),
            "Your rows point along the columns of A. W is the inverse of A.": lambda C1, C2: (
                eig(C2 @ inv(C1))[1].T
            ),
        },
        "Both W C1 Wᵀ and W C2 Wᵀ must be diagonal. Whiten C1, and see what that does to C2.",
        canonical=_up_to_order_and_scale,
    ),
}
