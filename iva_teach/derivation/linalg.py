"""Linear algebra on thousands of tiny matrices, (F, K, K). Appendix A3.

`numpy.linalg` calls LAPACK once for each bin. These loop over K instead and treat all bins at once, which
is fastest when the bins lie next to each other in memory (Fortran order).
"""

import numpy as np
from numpy.typing import NDArray


def adjoint(A: NDArray) -> NDArray:
    """Aᴴ in each bin."""
    return A.conj().mT


def product(A: NDArray, *others: NDArray) -> NDArray:
    """A @ B @ … in each bin."""
    for B in others:
        AB = A[..., :, 0, None] * B[..., None, 0, :]
        for j in range(1, A.shape[-1]):
            AB += A[..., :, j, None] * B[..., None, j, :]
        A = AB
    return A


def quadratic_form(w: NDArray, V: NDArray) -> NDArray:
    """wᴴ V w in each bin. w (F, K), V (F, K, K) → (F,), real."""
    return (w.conj() * (V * w[:, None]).sum(-1)).real.sum(-1)


def _eliminate(A: NDArray, B: NDArray) -> NDArray:
    """Gaussian elimination of [A B], as (row, column, bin): the pivots, and right of each its row over it."""
    F, K, _ = A.shape
    M = np.empty((K, K + B.shape[-1], F), complex)
    M[:, :K], M[:, K:] = A.transpose(1, 2, 0), B[..., None] if B.ndim == 2 else B.transpose(1, 2, 0)
    for j in range(K):
        if j < K - 1:
            size = np.abs(M[j:, j])
            if (weak := (size[0] < 0.01 * size.max(0)).nonzero()[0]).size:  # only these need another pivot
                best = j + size[:, weak].argmax(0)
                M[j, :, weak], M[best, :, weak] = M[best, :, weak], M[j, :, weak]
        if j + 1 < M.shape[1]:
            M[j, j + 1 :] *= np.reciprocal(M[j, j])
        for row in M[j + 1 :]:
            row[j + 1 :] -= row[j] * M[j, j + 1 :]
    return M


def solve(A: NDArray, B: NDArray) -> NDArray:
    """A⁻¹B in each bin. A (F, K, K), B (K, N) or (F, K, N) → (F, K, N)."""
    M, K = _eliminate(A, B), A.shape[-1]
    x = M[:, K:]
    for j in reversed(range(1, K)):
        x[:j] -= M[:j, j, None] * x[j]
    return x.transpose(2, 0, 1)


def log_abs_det(A: NDArray) -> NDArray:
    """log|det A| in each bin. (F, K, K) → (F,)."""
    return np.log(np.abs(_eliminate(A, A[..., :0]).diagonal().T)).sum(0)


def eigenvectors(M: NDArray) -> NDArray:
    """Unit eigenvectors of Hermitian 2 × 2 matrices, in columns, the lesser eigenvalue's first."""
    half_gap, corner = (M[:, 0, 0].real - M[:, 1, 1].real) / 2, M[:, 1, 0]
    big = np.abs(half_gap) + np.hypot(half_gap, np.abs(corner))
    big[big == 0] = 1  # a multiple of the identity, for which any basis serves
    a, b = np.where(half_gap > 0, [big, corner], [corner.conj(), big]) * (1 / np.hypot(big, np.abs(corner)))
    return np.array([[-b.conj(), a.conj()], [a, b]]).T


def generalised_eigenvectors(A: NDArray, B: NDArray) -> NDArray:
    """Solutions z of A z = μ B z for 2 × 2 Hermitian A and positive B, in columns, the lesser μ's first."""
    b00, b01, b11 = B[:, 0, 0].real, B[:, 0, 1], B[:, 1, 1].real
    rest = (b11 - np.abs(b01) ** 2 / b00) ** -0.5
    L = np.array([[b00**-0.5, np.zeros_like(b00)], [-b01 * (rest / b00), rest]]).T  # Lᴴ B L = I
    return product(L, eigenvectors(product(adjoint(L), A, L)))
