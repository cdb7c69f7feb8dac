"""Exercises of lesson 15: leak cancellation."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..checking import Exercise
from .common import case, complex_normal, few, sizes


def _cells_blur_and_floor(rng: Generator) -> tuple[NDArray, NDArray, NDArray]:
    _, n, _ = sizes(rng)
    return complex_normal(rng, n), rng.random((n, n)), rng.uniform(0.1, 1, n)


def _blurred_weights(S: NDArray, B: NDArray, delta: NDArray) -> NDArray:
    return 1 / (B @ np.abs(S) ** 2 + delta)


def _weights_and_spectrograms(rng: Generator, directions: int) -> tuple[NDArray, ...]:
    """u, S, and a D for each direction."""
    _, F, T = sizes(rng)
    return rng.uniform(0.2, 3, (F, T)), *complex_normal(rng, 1 + directions, F, T)


def _inner(u: NDArray, A: NDArray, B: NDArray) -> float:
    return float(np.vdot(u * A, B).real)


def _two_steps(u: NDArray, S: NDArray, *directions: NDArray) -> NDArray:
    curvature = [[_inner(u, D, other) for other in directions] for D in directions]
    return np.linalg.solve(curvature, [_inner(u, D, S) for D in directions])


def _one_step(u: NDArray, S: NDArray, D: NDArray, pull: float = 0, stiffness: float = 0) -> float:
    return (_inner(u, D, S) - pull) / (_inner(u, D, D) + stiffness)


def _product_of_steps(rng: Generator) -> tuple[NDArray]:
    K = few(rng)
    return (complex_normal(rng, K, K),)


def _step_and_penalty(rng: Generator) -> tuple[NDArray | float, ...]:
    p, e = rng.normal(size=(2, 12 + few(rng)))
    return *_weights_and_spectrograms(rng, directions=1), p, e, rng.uniform(0.5, 3)


EXERCISES = {
    "15.1": Exercise(
        _cells_blur_and_floor,
        lambda S, B, delta: B.T @ _blurred_weights(S, B, delta),
        {
            "This B is not symmetric. Which of its indices is summed?": (
                lambda S, B, delta: B @ _blurred_weights(S, B, delta)
            ),
            "That weights the blurred power. Collect the terms in each |S_c|².": _blurred_weights,
        },
        "The weight of point c is the derivative of C with respect to |S_c|².",
        small_cases=[case([1, 2j, 1 + 1j], [[1, 0, 0], [0.5, 0.5, 0], [0, 0.25, 0.75]], [1, 0.5, 0.5])],
        hints=[
            (
                "Follow “The weights”, but never exchange the two indices of B. The cost is a sum of logs of "
                "blurred powers. In which of those logs does the power of one point appear, and with what "
                "factor?"
            ),
            (
                "Blur the powers, and add `delta`. The derivative of each log is then known, and the chain "
                "rule sums these over all the points that one power feeds. Is that a sum along a row of B, "
                "or down a column?"
            ),
        ],
    ),
    "15.2": Exercise(
        lambda rng: _weights_and_spectrograms(rng, directions=2),
        _two_steps,
        {
            "Each is best alone, but the two interact: solve a 2 × 2 system.": (
                lambda u, S, D_1, D_2: (_one_step(u, S, D_1), _one_step(u, S, D_2))
            ),
            "The weights belong in every sum.": lambda u, *others: _two_steps(np.ones_like(u), *others),
            "The steps are subtracted from S: check the sign.": lambda *given: -_two_steps(*given),
        },
        "Set both derivatives to zero. The μ are real, so each inner product keeps only its real part.",
        small_cases=[
            case(
                [[1, 2, 4], [3, 1, 0.5]],
                [[1, 2j, -1], [1 + 1j, 1, 3j]],
                [[1, 1j, 2], [1 - 1j, 2, -1j]],
                [[1j, 1, 0], [2, -1, 1 + 1j]],
            )
        ],
        hints=[
            (
                "Multiply out the square, as in “How much to subtract”. There is now a cross term between D₁ "
                "and D₂, so the two steps cannot be found one at a time. The weights φ are the argument `u`."
            ),
            (
                "Set the derivative by each μ to zero. That gives two linear equations, whose coefficients "
                "are weighted inner products among D₁, D₂ and S. The unknowns are real, so only the real "
                "part of each product counts. Fill a 2 × 2 matrix and a right side, and solve."
            ),
        ],
    ),
    "15.3": Exercise(
        _product_of_steps,
        lambda G: np.linalg.inv(G).sum(axis=0),
        {
            "You need aᵀG = (1, …, 1), and have solved G a = (1, …, 1)ᵀ.": (
                lambda G: np.linalg.inv(G).sum(axis=1)
            ),
            "The sum Σ a_k y_k has no conjugate in it.": lambda G: np.linalg.inv(G).sum(axis=0).conj(),
            "The microphone is the sum of all the old outputs, not the first.": lambda G: np.linalg.inv(G)[0],
        },
        "Ask that aᵀ G y⁰ be the sum of the entries of y⁰, for every y⁰.",
        small_cases=[case([[1, 1j], [2, 1 - 1j]])],
        hints=[
            (
                "Write the sum of a_k y_k as aᵀy, and put in y = Gy⁰. The microphone is the plain sum of the "
                "entries of y⁰, which is also some row vector times y⁰. Which?"
            ),
            (
                "Two row vectors that give the same result for every y⁰ are equal. Transpose that equation, "
                "to get a system for `np.linalg.solve`. No inner product is taken here, so nothing is "
                "conjugated."
            ),
        ],
    ),
    "15.4": Exercise(
        _step_and_penalty,
        lambda u, S, D, p, e, eta: _one_step(u, S, D, pull=eta * p @ e, stiffness=eta * e @ e),
        {
            "The penalty is on p + μe, so it has a term linear in μ too.": (
                lambda u, S, D, p, e, eta: _one_step(u, S, D, stiffness=eta * e @ e)
            ),
            "The penalty should pull p + μe towards zero: check its sign.": (
                lambda u, S, D, p, e, eta: _one_step(u, S, D, pull=-eta * p @ e, stiffness=eta * e @ e)
            ),
            "The penalty also adds to the curvature.": (
                lambda u, S, D, p, e, eta: _one_step(u, S, D, pull=eta * p @ e)
            ),
        },
        "Both terms are parabolas in μ. Add them, and set the derivative to zero.",
        small_cases=[
            case(
                [[1, 2, 4], [3, 1, 0.5]],
                [[1, 2j, -1], [1 + 1j, 1, 3j]],
                [[1, 1j, 2], [1 - 1j, 2, -1j]],
                [1, -2],
                [2, 0.5],
                3.0,
            )
        ],
        hints=[
            (
                "Without the penalty, the bound is a parabola in μ: see “How much to subtract”. Multiply out "
                "the penalty, and you have a second parabola. The weights φ are the argument `u`."
            ),
            (
                "Collect what multiplies μ² in the two together, and then what multiplies μ. Watch the "
                "signs, since the bound has a minus before μ, and the penalty a plus. Set the derivative to "
                "zero. With η = 0 you should get the lesson's step."
            ),
        ],
    ),
}
