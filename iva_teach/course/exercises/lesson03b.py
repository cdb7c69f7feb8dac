"""Exercises of lesson 03b: the three pieces of AuxIVA, the whole separator, and a null from marked pauses."""

from functools import partial

import numpy as np
from numpy.linalg import eigh, inv
from numpy.random import Generator
from numpy.typing import NDArray

from ...derivation.scale import demix
from ..checking import Exercise
from .common import case, complex_covariance, complex_normal, few, index_below, sizes, without_phase

TINY = 1e-10
WITH_A_SILENT_FRAME = complex_normal(np.random.default_rng(3), 2, 6, 20) * (np.arange(20) != 4)


def _variance(Y: NDArray) -> NDArray:
    return np.mean(np.abs(Y) ** 2, axis=1)


def _weights(Y: NDArray) -> NDArray:
    return 1 / (_variance(Y) + TINY)


def _bin_and_weights(rng: Generator) -> tuple[NDArray, NDArray]:
    K, _, T = sizes(rng)
    return complex_normal(rng, K, T), rng.uniform(0.1, 5, T)


def _covariance(x: NDArray, phi: NDArray) -> NDArray:
    return (phi * x) @ x.conj().mT / len(phi)


def _matrices_and_row(rng: Generator) -> tuple[NDArray, NDArray, int]:
    K = few(rng)
    return complex_normal(rng, K, K), complex_covariance(rng, K), index_below(rng, K)


def _new_row(W: NDArray, V: NDArray, k: int, slip: str = "") -> NDArray:
    """(16) and (17), in one bin or in a stack of them, perhaps with a `slip`."""
    w = inv(V @ W if slip == "V W" else W @ V)[..., k]
    left = w if slip in CONJUGATE_SLIPS else w.conj()
    power = np.einsum("...a,...ab,...b->...", left, V, w)[..., None]
    if slip == "real of wᵀVw":
        power = power.real
    divisors = {"no (17)": 1, "no root": power, "real of root": np.sqrt(power).real}
    w = w / divisors.get(slip, np.sqrt(power))
    return w if slip == "w stored" else w.conj()


def _updated(W: NDArray, V: NDArray, k: int, slip: str = "") -> NDArray:
    W[k] = _new_row(W, V, k, slip)
    return W


def _mixture_and_count(rng: Generator) -> tuple[NDArray, int]:
    """Frames of unequal loudness, and enough of them to keep every V far from singular."""
    K, F, T = sizes(rng)
    S = complex_normal(rng, K, F, 3 * T) * rng.uniform(0.3, 2, (K, 1, 3 * T))
    A = np.eye(K) + 0.3 * complex_normal(rng, F, K, K)
    return demix(A, S), int(rng.integers(1, 5))


def _separated(X: NDArray, n_iter: int, slip: str = "") -> NDArray:
    """The lesson's recipe, perhaps with a `slip`."""
    K, F, _ = X.shape
    W = np.tile(np.eye(K, dtype=float if slip == "real W" else complex), (F, 1, 1))
    for _ in range(n_iter):
        old_W = W.copy()
        Y = X if slip == "old weights" else demix(W, X)
        phi = 1 / _variance(Y) if slip == "no constant" else _weights(Y)
        for k in range(K):
            V = _covariance(X.swapaxes(0, 1), phi[k])
            W[:, k] = _new_row(old_W if slip == "old rows" else W, V, k, slip)
    Y = demix(old_W if slip == "old outputs" else W, X)
    if slip == "no projection":
        return Y
    gains = inv(W)[:, :, 0] if slip == "column" else inv(W)[:, 0]
    return gains.T[..., None] * Y


def _bin_and_pauses(rng: Generator) -> tuple[NDArray, NDArray]:
    K, _, T = sizes(rng)
    return complex_normal(rng, K, 3 * T), rng.permutation(3 * T) < T


def _eigenvectors(x: NDArray) -> NDArray:
    """Those of the covariance, as columns, from the smallest eigenvalue to the largest."""
    return eigh(x @ x.conj().T).eigenvectors


ROW_SLIPS = {
    "w stored": "A row of W is wᴴ, so conjugate w as you store it.",
    "V W": "The order of the product matters: (16) has W V, not V W.",
    "no (17)": "The length of w is not set. After (16), divide w by √(wᴴVw), as in (17).",
    "no root": "(17) divides by the square root of wᴴVw.",
}
NO_CONJUGATE = "A conjugate is missing in (17): it has wᴴVw, not wᵀVw."
CONJUGATE_SLIPS = {
    "wᵀVw": NO_CONJUGATE,
    "real of wᵀVw": f"{NO_CONJUGATE} That is not real, and its `.real` can be negative.",
    "real of root": f"{NO_CONJUGATE} Its root is not real, and `.real` only hides that.",
}
LOOP_SLIPS = {
    "real W": "W has lost its imaginary parts. Make the identity matrices with dtype=complex.",
    "old weights": "The weights never change. Compute them from the new outputs in every iteration.",
    "old rows": "Each row must see the rows updated before it. Store a row in W before you solve the next.",
    "old outputs": "The outputs are one iteration behind W. Compute them again after the last row update.",
    "no projection": "The loop is right. Finish with projection back.",
    "column": "The loop is right. Projection back takes the first row of W⁻¹, and you took its first column.",
    "no constant": "A frame of exact silence gave an infinite weight. Add 1e-10 to the variance.",
}

EXERCISES = {
    "03b.1": Exercise(
        lambda rng: (complex_normal(rng, *sizes(rng)),),
        _weights,
        {
            "That is the variance σ. The weight is its reciprocal.": _variance,
            "Take the mean over the bins, not the sum.": (
                lambda Y: 1 / (np.sum(np.abs(Y) ** 2, axis=1) + TINY)
            ),
            "The variance is the mean of |y|², and you have the mean of |y|.": (
                lambda Y: _weights(np.sqrt(np.abs(Y)))
            ),
            "Y is complex, so the power is np.abs(Y) ** 2, not Y ** 2.": (
                lambda Y: 1 / (np.mean(Y**2, axis=1) + TINY)
            ),
            "A frame of exact silence gave an infinite weight. Add 1e-10 to the variance.": (
                lambda Y: 1 / _variance(Y)
            ),
        },
        "Average |y|² over the bins, which are axis 1. Then add 1e-10, and take the reciprocal.",
        special_cases=[(WITH_A_SILENT_FRAME,)],
        small_cases=[
            case([[[1, 2j, 1], [1j, 2, 3]], [[2, 1, 0], [0, 3j, 1]]]),
            case([[[1, 0, 1], [1j, 0, 3]], [[2, 0, 1j], [1, 0, 1]]]),
        ],
        hints=[
            (
                "“Piece 1: the weights” has two formulas, for the variance σ and for the weight φ. `Y` has "
                "the axes (output, bin, frame), and your answer has (output, frame). Which axis must the "
                "mean remove?"
            ),
            (
                "Go in three steps, and print the shape after each. Find the power of every entry: `Y` is "
                "complex, so take the magnitude before you square. Average over the bins, with the `axis` "
                "argument of `np.mean`. Then turn each variance into a weight, with the small constant "
                "inside the denominator."
            ),
        ],
    ),
    "03b.2": Exercise(
        _bin_and_weights,
        _covariance,
        {
            "Divide the sum over the frames by T.": lambda x, phi: len(phi) * _covariance(x, phi),
            "Divide by T, not by the sum of the weights.": lambda x, phi: _covariance(x, phi / phi.mean()),
            "That divides by the lesson's T, which is 80. Take T from the shape of x.": (
                lambda x, phi: len(phi) / 80 * _covariance(x, phi)
            ),
            "The weight has gone in twice. Multiply only one of the two x by φ.": (
                lambda x, phi: _covariance(x, phi**2)
            ),
            "The conjugate is on the wrong side: x xᴴ conjugates the second x.": (
                lambda x, phi: _covariance(x, phi).T
            ),
            "A conjugate is missing: that is x xᵀ, and V has x xᴴ.": (
                lambda x, phi: (phi * x) @ x.T / len(phi)
            ),
        },
        "Entry (m, n) of V is the mean over the frames of phi * x[m] * x[n].conj().",
        small_cases=[case([[1, 1j, 2], [1 - 1j, 2, -1j]], [3, 6, 1.5])],
        hints=[
            (
                "Write (15) as a loop first. One frame is the column `x[:, t]`, and its x xᴴ is a (K, K) "
                "matrix, which `np.outer` gives if you conjugate the second vector yourself. Each frame's "
                "matrix counts `phi[t]` times."
            ),
            (
                "The task gives two pieces: a product that sums x xᴴ over the frames, and a way to weight "
                "the columns. That product contains x twice, and the weight must go in only once. (15) is a "
                "mean, so finish with the number of frames, which you take from the shape of `x`. Your "
                "result should equal its own conjugate transpose."
            ),
        ],
    ),
    "03b.3": Exercise(
        _matrices_and_row,
        _updated,
        {hint: partial(_updated, slip=slip) for slip, hint in (ROW_SLIPS | CONJUGATE_SLIPS).items()},
        "Solve (W V) w = e_k, divide w by √(wᴴVw), store its conjugate in row k, and return the whole of W.",
        canonical=without_phase,
        small_cases=[case([[1, 1j], [2, 1 - 1j]], [[4, 1 + 1j], [1 - 1j, 3]], 1)],
        hints=[
            (
                "Read (16) as a system of linear equations: some matrix times w equals e_k. Which matrix? "
                "Its solution has the right direction, and (17) only sets the length. “By hand” has numbers "
                "on which to test both steps."
            ),
            (
                "There are four steps. Solve for w, with the matrix product `@` and not `*`. Work out the "
                "number wᴴVw, with the left w conjugated, and keep its real part. Scale w as (17) says. Then "
                "copy W, put the conjugate of w in row k, and return the whole matrix. For the new row r, `r "
                "@ V @ r.conj()` should be 1."
            ),
        ],
    ),
    "03b.4": Exercise(
        _mixture_and_count,
        _separated,
        {
            hint: partial(_separated, slip=slip)
            for slip, hint in (ROW_SLIPS | CONJUGATE_SLIPS | LOOP_SLIPS).items()
        },
        "Go through the recipe line by line. The weights come from Y, each V from X, and X must never "
        "change (Y = X is not a copy). Projection back comes once, after the last iteration.",
        special_cases=[(WITH_A_SILENT_FRAME, 2)],
        small_cases=[
            case([[[1, 1j, 2], [2, -1, 1j]], [[1 - 1j, 2, -1j], [1j, 3, 1]]], 1),
            case([[[1, 1j, 2], [2, -1, 1j]], [[1 - 1j, 2, -1j], [1j, 3, 1]]], 2),
            case([[[1, 1j, 2, 0], [2, -1, 1j, 0]], [[1 - 1j, 2, -1j, 0], [1j, 3, 1, 0]]], 1),
        ],
        hints=[
            (
                "Get exercises 03b.1 to 03b.3 to pass first, since they do nearly all the work. Then copy "
                "the recipe of “Write the whole separator” into your function as comments, and put a line or "
                "two of code under each. You keep two arrays: W, (F, K, K), and Y, (K, F, T)."
            ),
            (
                "Nest three loops: over the iterations, the bins and the rows. Find the weights once in each "
                "iteration, before the loop over the bins. Innermost, make V from that bin of `X` and the "
                "weights of output k, and store the updated matrix back in `W[f]`. When a bin's rows are "
                "done, compute its outputs from `X` again. Projection back is a separate loop over the bins, "
                "at the very end."
            ),
        ],
    ),
    "03b.5": Exercise(
        _bin_and_pauses,
        lambda x, is_pause: _eigenvectors(x[:, is_pause])[:, 0],
        {
            "That vector picks up the most power. Take the smallest eigenvalue.": (
                lambda x, is_pause: _eigenvectors(x[:, is_pause])[:, -1]
            ),
            "Every frame has counted. Give a weight of 0 to those that are not pauses.": (
                lambda x, is_pause: _eigenvectors(x)[:, 0]
            ),
            "Those are the frames in which the talker speaks. Use the pauses.": (
                lambda x, is_pause: _eigenvectors(x[:, ~is_pause])[:, 0]
            ),
            "That is the conjugate of w. Check that V has x xᴴ, and return w, not the row wᴴ.": (
                lambda x, is_pause: _eigenvectors(x[:, is_pause])[:, 0].conj()
            ),
            "np.linalg.eigh returns the eigenvectors as columns, and you took a row.": (
                lambda x, is_pause: _eigenvectors(x[:, is_pause])[0]
            ),
        },
        "With weights of 1 and 0 the power is a multiple of wᴴVw. What is that for an eigenvector of V?",
        canonical=without_phase,
        small_cases=[case([[1, 1j, 2, 3, 1], [1 - 1j, 2, -1j, 1, 2j]], [True, True, True, False, False])],
        hints=[
            (
                "“Piece 2: the weighted covariance” shows that an output's weighted power is wᴴVw, whatever "
                "the weights are. Which weights count the marked frames, and ignore the others? Then suppose "
                "that Vw = λw and wᴴw = 1, and simplify wᴴVw."
            ),
            (
                "Form V as in exercise 03b.2, with your new weights. Any w of length 1 is a blend of V's "
                "eigenvectors, and its power is a weighted mean of their eigenvalues, so one of the "
                "eigenvectors is best. `np.linalg.eigh` returns the eigenvalues in rising order, and then "
                "the eigenvectors as columns, each of length 1."
            ),
        ],
    ),
}
