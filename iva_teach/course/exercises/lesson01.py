"""Exercises of lesson 01: another whitening, the leak of a separation, and two kinds of Gaussians."""

import numpy as np
from numpy.linalg import cholesky, eig, eigh, inv
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from ...derivation.gu import whitening
from ..checking import Exercise
from .common import case, decibels, few


def _two_covariances(rng: Generator) -> tuple[NDArray, NDArray]:
    K = few(rng)
    A = rng.uniform(-1, 1, (K, K)) + (K + 1) * np.eye(K)
    factors = rng.permutation([0.3, 1.4, 4, 9])[:K] * rng.uniform(0.8, 1.2, K)
    return A @ A.T, A * factors @ A.T


def _demixing_and_mixing(rng: Generator) -> tuple[NDArray, NDArray]:
    K = few(rng)
    return rng.normal(size=(K, K)), rng.normal(size=(K, K))


def _separation_db(G: NDArray, diagonal_wanted: bool = False) -> NDArray:
    power = G**2
    wanted = power.diagonal() if diagonal_wanted else power.max(axis=1)
    return decibels(wanted / (power.sum(axis=1) - wanted))


def _whitener(C: NDArray) -> NDArray:
    return whitening(C[None])[0]


def _rotation(C1: NDArray, C2: NDArray) -> NDArray:
    M = _whitener(C1)
    return eigh(M @ C2 @ M).eigenvectors.T


def _coloured_mixture(rng: Generator) -> tuple[NDArray, int]:
    """Each source is noise with an echo of its own strength, `lag` samples late.

    The mean is zero and both ends are silent, so that all the usual estimates of a lagged covariance agree.
    """
    K, lag = few(rng), int(rng.integers(1, 5))
    noise = rng.normal(size=(K, rng.integers(600, 900)))
    echoes = rng.permutation([-1, -0.2, 0.2, 1])[:K, None]
    x = (rng.uniform(-1, 1, (K, K)) + K * np.eye(K)) @ (noise[:, lag:] + echoes * noise[:, :-lag])
    return np.pad(x - x.mean(axis=1, keepdims=True), ((0, 0), (lag, lag))), lag


def _lagged_axes(z: NDArray, lag: int, symmetric: bool = True) -> NDArray:
    """The eigenvectors of the lagged covariance of z, as rows."""
    lagged = z[:, lag:] @ z[:, :-lag].T
    return eigh(lagged + lagged.T if symmetric else lagged).eigenvectors.T


def _amuse_rotation(x: NDArray, lag: int, symmetric: bool = True) -> NDArray:
    return _lagged_axes(_whitener(np.cov(x)) @ x, lag, symmetric)


def _amuse(x: NDArray, lag: int, symmetric: bool = True) -> NDArray:
    return _amuse_rotation(x, lag, symmetric) @ _whitener(np.cov(x))


def _up_to_order_and_scale(W: ArrayLike) -> NDArray:
    """Σ_k (w_k w_kᴴ)⊗² over unit rows, which no order, sign or scale of the rows changes."""
    W = np.asarray(W, dtype=complex)
    rows = W / np.linalg.norm(W, axis=1, keepdims=True)
    moments = np.einsum("ka,kb,kc,kd->abcd", rows, rows.conj(), rows, rows.conj())
    return 1 + moments  # so that small entries are held to the same error as large ones


EXERCISES = {
    "01.1": Exercise(
        lambda rng: _two_covariances(rng)[1:],
        lambda C: inv(cholesky(C)),
        {
            "That factor turns white signals into ones of covariance C. Go the other way.": cholesky,
            "Yours is transposed: it gives MᵀCM = I, and z = Mx needs MCMᵀ = I.": (
                lambda C: inv(cholesky(C)).T
            ),
            "That whitens, but it is not triangular. Start from C = LLᵀ.": _whitener,
        },
        "Put C = LLᵀ into MCMᵀ = I.",
        small_cases=[case([[4, 2], [2, 5]])],
        hints=[
            (
                "Write C as LLᵀ, and put that into MCMᵀ = I. The left side falls into two halves, one the "
                "transpose of the other. What would you like each half to be?"
            ),
            (
                "Get L from `np.linalg.cholesky`. It turns white signals into ones of covariance C, and you "
                "need the matrix that goes the other way. That is lower triangular too, so nothing needs "
                "transposing. Test it on the C of “Whitening”: `M @ C @ M.T` should be the identity, and "
                "`M[0, 1]` should be 0."
            ),
        ],
    ),
    "01.2": Exercise(
        _demixing_and_mixing,
        lambda W, A: _separation_db(W @ A),
        {
            "Output k need not contain source k. Take the strongest in each row.": (
                lambda W, A: _separation_db(W @ A, diagonal_wanted=True)
            ),
            "The sources meet A first and W second, so the gains are in WA.": lambda W, A: _separation_db(
                A @ W
            ),
            "An output is a row of WA, and you used the columns.": lambda W, A: _separation_db((W @ A).T),
            "A ratio of powers takes 10 log₁₀, not 20.": lambda W, A: 2 * _separation_db(W @ A),
        },
        "Source l brings the power (WA)[k, l]² to output k, and independent sources add their powers.",
        small_cases=[case([[1, 2], [0, 1]], [[1, 4], [2, 1]])],
        hints=[
            (
                "Put x = As into y = Wx. One matrix then leads from the sources straight to the outputs, as "
                "in “A mixture worked by hand”. If a source of variance 1 is multiplied by a gain, what "
                "power does it bring?"
            ),
            (
                "Make a (K, K) table of the power that each source brings to each output, with a row for "
                "each output. The largest entry of a row is the wanted power, and need not be on the "
                "diagonal. Independent sources add their powers, so the rest of that row is the unwanted "
                "power. Divide, and convert to decibels."
            ),
        ],
    ),
    "01.3": Exercise(
        _two_covariances,
        lambda C1, C2: _rotation(C1, C2) @ _whitener(C1),
        {
            "That is only the rotation. W acts on x, so it must whiten first.": _rotation,
            "`eigh` returns its eigenvectors as columns, and W needs them as rows.": (
                lambda C1, C2: _rotation(C1, C2).T @ _whitener(C1)
            ),
            "Your rows point along the columns of A. W is the inverse of A.": (
                lambda C1, C2: eig(C2 @ inv(C1)).eigenvectors.T
            ),
        },
        "Both W C1 Wᵀ and W C2 Wᵀ must be diagonal. Whiten C1, and see what that does to C2.",
        canonical=_up_to_order_and_scale,
        small_cases=[
            case([[5, 2], [2, 8]], [[17, 14], [14, 20]]),
            case([[2, 1, 0], [1, 2, 1], [0, 1, 1]], [[5, 4, 0], [4, 13, 9], [0, 9, 9]]),
        ],
        hints=[
            (
                "“Whitening leaves a rotation” shows that B = MA is orthogonal. The whitened second minute "
                "has the covariance MC₂Mᵀ. Put C₂ = ADAᵀ into that, and group the factors so that B appears. "
                "Which decomposition has that form?"
            ),
            (
                "First get M from `C1`. The lesson's `whitening` takes a stack of matrices, so give it "
                "`C1[None]`, and take entry 0 of the result. Then find the eigenvectors of the whitened `C2` "
                "with `np.linalg.eigh`, which returns them as columns. W must do two things to x in turn: "
                "whiten it, and undo the rotation. What undoes an orthogonal matrix?"
            ),
        ],
    ),
    "01.4": Exercise(
        _coloured_mixture,
        _amuse,
        {
            "That is only the rotation. W acts on x, so it must whiten first.": _amuse_rotation,
            "Take the lagged covariance of the whitened signals: only then is the mixing orthogonal.": (
                _lagged_axes
            ),
            "`eigh` returns its eigenvectors as columns, and W needs them as rows.": (
                lambda x, lag: _amuse_rotation(x, lag).T @ _whitener(np.cov(x))
            ),
            "`eigh` reads only one triangle of its matrix. Make the lagged covariance symmetric first.": (
                lambda x, lag: _amuse(x, lag, symmetric=False)
            ),
            "You used a lag of 1, at which these sources may be alike. Use `lag`.": (
                lambda x, lag: _amuse(x, 1)
            ),
        },
        "Pair z[:, lag:] with z[:, :-lag]. The eigenvectors of their covariance are the columns of B.",
        canonical=_up_to_order_and_scale,
        small_cases=[case([[0, 0, 1, -2, 3, -2, 0, 0], [0, 0, 2, 1, -1, -2, 0, 0]], 2)],
        hints=[
            (
                "This is exercise 01.3 with another second matrix, so do that one first. Put z = Bs into the "
                "lagged covariance, and take B outside the mean. What is left in the middle, and what are "
                "the eigenvectors of the whole?"
            ),
            (
                "Whiten x with its own covariance, `np.cov(x)`. Cut two slices of z, one without its first "
                "`lag` samples and one without its last, so that their columns are `lag` apart. One matrix "
                "product of the slices sums over all the pairs. Make that symmetric, find its eigenvectors, "
                "and build W as in 01.3: it acts on x, so it must include the whitening."
            ),
        ],
    ),
}
