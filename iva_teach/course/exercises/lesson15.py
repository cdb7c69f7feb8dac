"""Exercises of lesson 15: leak cancellation."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..checking import Exercise
from .common import complex_normal, few, sizes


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
    ),
}
