"""Linear algebra on thousands of tiny matrices, (F, K, K). Appendix A3.

`numpy.linalg` calls LAPACK once for each bin. These loop over K instead and treat all bins at once, which
is fastest when the bins lie next to each other in memory (Fortran order).
"""

import numpy as np
from numpy.typing import NDArray


def adjoint(A: NDArray) -> NDArray:
    """The Hermitian transpose Aᴴ in each bin."""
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


def _replace_weak_pivots(M: NDArray, j: int) -> None:
    """In the few bins where M[j, j] is tiny beside an entry below it, swap those two rows."""
    magnitude = np.abs(M[j:, j])
    weak = np.flatnonzero(magnitude[0] < 0.01 * magnitude.max(0))
    if weak.size:
        strongest = j + magnitude[:, weak].argmax(0)
        M[j, :, weak], M[strongest, :, weak] = M[strongest, :, weak], M[j, :, weak]


def _eliminate(M: NDArray) -> None:
    """Gaussian elimination of M (row, column, bin), in place.

    The pivots are left on the diagonal. Right of each stands the rest of its row, divided by it.
    """
    K = len(M)
    for j in range(K):
        if j < K - 1:
            _replace_weak_pivots(M, j)
        pivot, pivot_row = M[j, j], M[j, j + 1 :]
        if pivot_row.size:
            pivot_row *= np.reciprocal(pivot)
        for row in M[j + 1 :]:
            row[j + 1 :] -= row[j] * pivot_row


def solve(A: NDArray, B: NDArray) -> NDArray:
    """A⁻¹B in each bin. A (F, K, K), B (K, N) or (F, K, N) → (F, K, N)."""
    F, K, _ = A.shape
    M = np.empty((K, K + B.shape[-1], F), complex)  # [A B], as (row, column, bin)
    by_bin = M.transpose(2, 0, 1)
    by_bin[..., :K] = A
    by_bin[..., K:] = B
    _eliminate(M)
    x = M[:, K:]
    for j in reversed(range(1, K)):  # back substitution: row j is solved, so take it out of those above
        x[:j] -= M[:j, j, None] * x[j]
    return by_bin[..., K:]


def log_abs_det(A: NDArray) -> NDArray:
    """log|det A| in each bin, which is Σ log|pivot|. (F, K, K) → (F,)."""
    M = A.transpose(1, 2, 0).astype(complex, order="C")
    _eliminate(M)
    pivots = M.diagonal().T
    return np.log(np.abs(pivots)).sum(0)


def _two_by_two(first_column: list[NDArray], second_column: list[NDArray]) -> NDArray:
    """A matrix in each bin, (F, 2, 2), from its four entries, each (F,)."""
    return np.array([first_column, second_column]).T


def eigenvectors(M: NDArray) -> NDArray:
    """Unit eigenvectors of Hermitian 2 × 2 matrices, in columns, the smaller eigenvalue's first.

    Less its mean diagonal, M is [[g, c*], [c, −g]], with the eigenvalues ±r, where r = √(g² + |c|²).
    """
    g = (M[:, 0, 0].real - M[:, 1, 1].real) / 2
    c = M[:, 1, 0]
    r = np.hypot(g, np.abs(c))
    # Both (r + g, c) and (c*, r − g) belong to +r. Take the one with r + |g|, in which nothing cancels.
    large = r + np.abs(g)
    large[r == 0] = 1  # a multiple of the identity, for which any basis serves
    to_unit_length = 1 / np.hypot(large, np.abs(c))
    a = np.where(g > 0, large, c.conj()) * to_unit_length
    b = np.where(g > 0, c, large) * to_unit_length
    return _two_by_two([-b.conj(), a.conj()], [a, b])


def generalised_eigenvectors(A: NDArray, B: NDArray) -> NDArray:
    """Solutions z of A z = μ B z for 2 × 2 Hermitian A and positive definite B.

    They are in columns, the smaller μ's first.
    With a triangular L such that Lᴴ B L = I, they are L times the eigenvectors of Lᴴ A L.
    """
    b00, b01, b11 = B[:, 0, 0].real, B[:, 0, 1], B[:, 1, 1].real
    l00 = b00**-0.5
    l11 = (b11 - np.abs(b01) ** 2 / b00) ** -0.5
    l01 = -b01 * (l11 / b00)
    L = _two_by_two([l00, np.zeros_like(l00)], [l01, l11])
    return product(L, eigenvectors(product(adjoint(L), A, L)))
