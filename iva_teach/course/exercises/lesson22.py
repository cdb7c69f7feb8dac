"""Exercises of lesson 22: IVA with a multivariate Gaussian prior."""

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike, NDArray

from ..checking import Exercise
from .common import case, few, sizes


def _covariance(rng: Generator, size: int) -> NDArray:
    """Positive definite, with unequal variances and correlations of both signs."""
    x = rng.uniform(0.5, 2, (size, 1)) * rng.normal(size=(size, 2 * size))
    return x @ x.T / x.shape[1]


def _blocks_and_demixing(rng: Generator) -> tuple[NDArray, NDArray]:
    K, D, _ = sizes(rng)
    return _covariance(rng, D * K).reshape(D, K, D, K).swapaxes(1, 2), rng.normal(size=(D, K, K))


def _sigmas(C: NDArray, W: NDArray) -> NDArray:
    return np.einsum("dkm,demn,ekn->kde", W, C, W)


def _log_det(matrices: NDArray) -> float:
    return np.linalg.slogdet(matrices)[1].sum()


def _cost(C: NDArray, W: NDArray) -> float:
    return _log_det(_sigmas(C, W)) / 2 - _log_det(W)


def _one_sigma(rng: Generator) -> tuple[NDArray]:
    return (_covariance(rng, few(rng) + 1),)


def _left_over(Sigma: NDArray) -> NDArray:
    return 1 / np.diag(np.linalg.inv(Sigma))


def _rescaled(Sigma: NDArray, factors: NDArray) -> NDArray:
    return Sigma * np.outer(factors, factors)


def _standard_form(Sigma: NDArray) -> NDArray:
    return _rescaled(Sigma, np.sign(Sigma[0]) / np.sqrt(np.diag(Sigma)))


def _mixing(rng: Generator, K: int) -> NDArray:
    """Far from singular, so that rounding cannot tell two right answers apart."""
    left, _, right = np.linalg.svd(rng.normal(size=(K, K)))
    return left * rng.uniform(0.3, 3, K) @ right


def _two_data_sets(rng: Generator) -> tuple[NDArray, NDArray]:
    K, T = few(rng), int(rng.integers(40, 80))
    s = rng.normal(size=(K, T))
    s_too = s + np.linspace(0.3, 2, K)[:, None] * rng.normal(size=(K, T))
    x1, x2 = (_mixing(rng, K) @ sources for sources in (s, s_too))
    return x1 - x1.mean(axis=1, keepdims=True), x2 - x2.mean(axis=1, keepdims=True)


def _whitened(x: NDArray) -> NDArray:
    return np.linalg.solve(np.linalg.cholesky(x @ x.T / x.shape[1]), x)


def _turned(z1: NDArray, z2: NDArray) -> NDArray:
    left, _, right_transposed = np.linalg.svd(z1 @ z2.T)
    return np.array([left.T @ z1, right_transposed @ z2])


def _canonical_outputs(x1: NDArray, x2: NDArray) -> NDArray:
    return _turned(_whitened(x1), _whitened(x2))


def _without_signs(outputs: ArrayLike) -> NDArray:
    """Each output, with the sign that makes its first sample positive."""
    outputs = np.asarray(outputs, dtype=complex)
    return outputs * np.sign(outputs.real[..., :1])


EXERCISES = {
    "22.1": Exercise(
        _blocks_and_demixing,
        _cost,
        {
            "The ½ before log det Σ is missing.": lambda C, W: _log_det(_sigmas(C, W)) - _log_det(W),
            "These data are real, so the Jacobian is |det W| and its logarithm has no factor 2.": (
                lambda C, W: _cost(C, W) - _log_det(W)
            ),
            "The term in det W is missing.": lambda C, W: _log_det(_sigmas(C, W)) / 2,
            "The demixing vector of output k is row k of W[d], and not column k.": lambda C, W: _cost(
                C, W.mT
            ),
            "The blocks are transposed: C[d, e] has data set d on its left, and e on its right.": (
                lambda C, W: _cost(C.mT, W)
            ),
        },
        "Entry (d, e) of Σ_k is W[d, k] @ C[d, e] @ W[e, k]. A determinant of W may be negative.",
        small_cases=[
            case(
                [[[[4, 1], [1, 3]], [[2, 0], [1, 1]]], [[[2, 1], [0, 1]], [[5, 1], [1, 2]]]],
                [[[1, 2], [0, 3]], [[2, 1], [1, -1]]],
            )
        ],
        hints=[
            (
                "Entry [d, e] of Σ_k is the mean product of output k in data set d and output k in data set "
                "e. Write each output as a row of its own W times x, and take the rows outside the mean."
            ),
            (
                "For each k, fill a (D, D) matrix with two loops. Then take J from “A prior that expects "
                "correlation”, with one term for each Σ_k and one for each W. The data are real, so look at "
                "the factors with care. A determinant of W may be negative."
            ),
        ],
    ),
    "22.2": Exercise(
        _one_sigma,
        _left_over,
        {
            "Those are the reciprocals. A residual's variance is det Σ over det Σ′.": (
                lambda Sigma: 1 / _left_over(Sigma)
            ),
            "Those are the variances that the others do predict. Return what is left.": (
                lambda Sigma: np.diag(Sigma) - _left_over(Sigma)
            ),
            "Those are fractions of each output's variance. Return the variances themselves.": (
                lambda Sigma: _left_over(Sigma) / np.diag(Sigma)
            ),
        },
        "For each d, Σ′ is Σ without row d and without column d. np.delete can remove them.",
        small_cases=[case([[4, 2, -1], [2, 9, 3], [-1, 3, 16]])],
        hints=[
            (
                "The fact is in “The same step, from the cost”. It splits the determinant of Σ into two "
                "factors, of which one is the variance that you want. What is the other?"
            ),
            (
                "For each subject, make the covariance of the others, by removing a row and a column with "
                "`np.delete`. Then rearrange the fact. As a test, uncorrelated subjects should keep their "
                "whole variances."
            ),
        ],
    ),
    "22.3": Exercise(
        _one_sigma,
        _standard_form,
        {
            "The variances are right. Now choose the signs, so that the first row is positive.": (
                lambda Sigma: _rescaled(Sigma, 1 / np.sqrt(np.diag(Sigma)))
            ),
            "A change of sign acts on a whole row and its column, so some entries may stay negative.": (
                lambda Sigma: np.abs(_standard_form(Sigma))
            ),
            "The signs are right. Now rescale, so that the variances are 1.": (
                lambda Sigma: _rescaled(Sigma, np.sign(Sigma[0]))
            ),
        },
        "Multiplying the source in data set d by g[d] multiplies entry (d, e) by g[d] g[e]. Find each g[d].",
        small_cases=[case([[4, 2, -1], [2, 9, 3], [-1, 3, 16]])],
        hints=[
            (
                "Entry [d, e] of the product is that of Σ times δ_d δ_e. The diagonal fixes the size of each "
                "δ, and leaves its sign free. Which entries fix the signs?"
            ),
            (
                "Find the sizes from the diagonal of `Sigma`. Take the first δ to be positive, and choose "
                "each other sign so that its entry in the first row comes out positive. Apply Δ on both "
                "sides. The result should still be symmetric."
            ),
        ],
    ),
    "22.4": Exercise(
        _two_data_sets,
        _canonical_outputs,
        {
            "Whiten each data set first. Only then is what remains a rotation.": _turned,
            "The order is reversed: the most strongly correlated pair comes first.": (
                lambda x1, x2: _canonical_outputs(x1, x2)[:, ::-1]
            ),
            "The scale is slightly out: take variances with the divisor T, and not T − 1.": (
                lambda x1, x2: _canonical_outputs(x1, x2) * np.sqrt(1 - 1 / x1.shape[1])
            ),
        },
        "If z1 z2ᵀ = U diag(r) Vᵀ, which rotations make it diagonal? np.linalg.svd returns U, r and Vᵀ.",
        canonical=_without_signs,
        small_cases=[case([[1, -1, 2, 0, -2], [0, 1, 1, -3, 1]], [[2, 0, 1, -1, -2], [1, -2, 0, -1, 2]])],
        hints=[
            (
                "A rotation keeps white signals white. If you rotate the two sets by Uᵀ and Vᵀ, their "
                "covariance C becomes UᵀCV. Which decomposition of C makes that diagonal?"
            ),
            (
                "Whiten each set with its own covariance, dividing by T. Form the covariance between the "
                "white sets, and decompose it. `np.linalg.svd` sorts from the largest value down, and "
                "returns its second matrix already transposed. Apply each rotation to its own white signals."
            ),
        ],
    ),
}
