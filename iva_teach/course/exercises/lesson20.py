"""Exercises of lesson 20: OverIVA and WPE."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..checking import Exercise
from .common import case, complex_covariance, complex_normal, few


def _targets(rng: Generator) -> tuple[NDArray, NDArray]:
    K = int(rng.integers(1, 4))
    M = K + int(rng.integers(1, 4))
    return complex_normal(rng, K, M), complex_covariance(rng, M)


def _background(W: NDArray, C: NDArray, sign: int = -1) -> NDArray:
    K, M = W.shape
    correlation = C @ W.conj().T
    return np.hstack([sign * correlation[K:] @ np.linalg.inv(correlation[:K]), np.eye(M - K)])


def _longer_covariance(rng: Generator) -> tuple[NDArray]:
    return (complex_covariance(rng, 1 + few(rng)),)


def _filter(V: NDArray) -> NDArray:
    return np.linalg.solve(V[1:, 1:], V[1:, 0])


def _call(rng: Generator) -> tuple[NDArray, NDArray, int, int]:
    T = int(rng.integers(20, 40))
    u = complex_normal(rng, T)
    voice = complex_normal(rng, T) * rng.uniform(0, 1, T) ** 2
    echoes = np.convolve(u, complex_normal(rng, 3))[:T]
    return voice + echoes, u, few(rng), int(rng.integers(1, 4))


def _weights(y: NDArray) -> NDArray:
    return 1 / (np.abs(y) ** 2 + 0.01)


def _delayed(u: NDArray, age: int) -> NDArray:
    return np.pad(u, (age, 0))[: len(u)]


def _cancelled(
    x: NDArray,
    u: NDArray,
    taps: int,
    n_iter: int,
    weights: Callable[[NDArray], NDArray] = _weights,
    delayed: Callable[[NDArray, int], NDArray] = _delayed,
) -> NDArray:
    stack = np.array([delayed(u, age) for age in range(taps)])
    y = x
    for _ in range(n_iter):
        weighted = weights(y) * stack
        y = x - np.linalg.solve(weighted @ stack.conj().T, weighted @ x.conj()).conj() @ stack
    return y


EXERCISES = {
    "20.1": Exercise(
        _targets,
        _background,
        {
            "P has the wrong sign. The two parts of the product must cancel.": (
                lambda W, C: _background(W, C, sign=1)
            ),
            "Those rows are at right angles to W's, but their outputs are correlated with it. Use C.": (
                lambda W, C: _background(W, np.eye(len(C)))
            ),
            "The correlation with the targets is C Wᴴ. Conjugate W as well as transposing it.": (
                lambda W, C: _background(W.conj(), C)
            ),
        },
        "[P, I] C Wᴴ must be zero. That is P times the first K rows of C Wᴴ, plus its other rows.",
        small_cases=[
            case([[1, 2j]], [[4, 1 + 1j], [1 - 1j, 3]]),
            case([[1, 2j, 0], [1, 1, -1j]], [[2, 1j, 0], [-1j, 3, 1], [0, 1, 4]]),
        ],
        hints=[
            (
                "The targets are Wx, and the background is [P, I]x. Their correlation is one matrix times C "
                "times the conjugate transpose of the other, and it must be zero. Multiply that out in "
                "blocks."
            ),
            (
                "Form CWᴴ, which is (M, K), and slice it into a square top and the rest. Your equation has P "
                "times the one, plus the other. Solve it for P, minding the sign and the side on which the "
                "inverse goes. Then put the identity beside it with `np.hstack`."
            ),
        ],
    ),
    "20.2": Exercise(
        _longer_covariance,
        _filter,
        {
            "That is −g. The prediction is subtracted, so w is 1 followed by −g.": lambda V: -_filter(V),
            "That is the conjugate of g. The output is wᴴ times the column.": lambda V: _filter(V).conj(),
            "v lies in the first column of V. The first row has its conjugate.": (
                lambda V: np.linalg.solve(V[1:, 1:], V[0, 1:])
            ),
            "Rescale w so that its first entry is 1.": lambda V: -np.linalg.inv(V)[1:, 0],
        },
        "Without its first row and column, V is the weighted covariance of the stacked past.",
        small_cases=[case([[4, 1j, 1], [-1j, 3, 1], [1, 1, 2]])],
        hints=[
            (
                "Write the outer product of the longer column in four blocks: its first entry, the rest of "
                "its first row, the rest of its first column, and the remainder. Which two blocks are in the "
                "equation for g, in “Weighted prediction error”?"
            ),
            (
                "Slice those two blocks out of `V`, and solve. The first row and the first column are "
                "conjugates, so take care which you use. For the second way, find the direction by (16), "
                "scale it so that its first entry is 1, and read g off the other entries, with their sign."
            ),
        ],
    ),
    "20.3": Exercise(
        _call,
        _cancelled,
        {
            "That is ordinary least squares. Use the weights in both sums.": (
                partial(_cancelled, weights=np.ones_like)
            ),
            "That is one iteration. Find new weights from the output in each.": (
                lambda x, u, taps, _: _cancelled(x, u, taps, 1)
            ),
            "The stack should begin with the current frame of u.": (
                lambda x, u, *others: _cancelled(x, _delayed(u, 1), *others)
            ),
            "The end of u has wrapped round to its start. Put zeros there.": (
                partial(_cancelled, delayed=np.roll)
            ),
        },
        "Follow the lesson's wpe, with a stack of u in place of the stacked past. Always predict x, not y.",
        small_cases=[case([1, 2j, -1, 1 + 1j], [1, 1j, 2, -1], 2, 2)],
        hints=[
            (
                "This is the loop of “Weighted prediction error”, with another stack: the delayed copies of "
                "`u`, starting with `u` itself. Write down the two weighted sums that give the best filter."
            ),
            (
                "Build the stack once, (taps, T), with row d equal to `u` moved d frames later, behind "
                "zeros. In each iteration, find the weights from the output, form the weighted covariance of "
                "the stack and its weighted correlation with `x`, and solve. Subtract the prediction from "
                "`x`, and not from the last output. The filter acts as gᴴ."
            ),
        ],
    ),
}
