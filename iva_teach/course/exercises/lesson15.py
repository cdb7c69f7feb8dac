"""The exercises of lesson 15: leak cancellation."""

import numpy as np
from numpy.typing import NDArray

from ...methods.leak import best_step
from ..checking import Exercise


def _complex(rng: np.random.Generator, *shape: int) -> NDArray:
    return rng.normal(size=shape) + 1j * rng.normal(size=shape)


def _step_inputs(rng: np.random.Generator, directions: int = 1) -> tuple[NDArray, ...]:
    return rng.uniform(0.2, 3, (4, 5)), *_complex(rng, 1 + directions, 4, 5)


def _inner(u: NDArray, A: NDArray, B: NDArray) -> float:
    return float(np.vdot(u * A, B).real)


def _two_steps(u: NDArray, S: NDArray, *D: NDArray) -> NDArray:
    return np.linalg.solve([[_inner(u, A, B) for B in D] for A in D], [_inner(u, A, S) for A in D])


def _cautious(u: NDArray, S: NDArray, D: NDArray, pull: float, stiffness: float) -> float:
    return (_inner(u, D, S) - pull) / (_inner(u, D, D) + stiffness)


EXERCISES = {
    "15.1": Exercise(
        lambda rng: (_complex(rng, 6), rng.random((6, 6)), rng.uniform(0.1, 1, 6)),
        lambda S, B, delta: B.T @ (1 / (B @ abs(S) ** 2 + delta)),
        {
            "This B is not symmetric. Which of its indices is summed?": lambda S, B, delta: (
                B @ (1 / (B @ abs(S) ** 2 + delta))
            ),
            "That weights the blurred power. Collect the terms in each |S_c|².": lambda S, B, delta: (
                1 / (B @ abs(S) ** 2 + delta)
            ),
        },
        "u_c is the derivative of C with respect to |S_c|².",
    ),
    "15.2": Exercise(
        lambda rng: _step_inputs(rng, 2),
        _two_steps,
        {
            "Each is best alone, but the two interact: solve a 2 × 2 system.": lambda u, S, *D: np.array(
                [best_step(u, S, A) for A in D]
            ),
            "The weights u belong in every sum.": lambda u, S, *D: _two_steps(u**0, S, *D),
            "The steps are subtracted from S: check the sign.": lambda *given: -_two_steps(*given),
        },
        "Set both derivatives to zero. The μ are real, so each inner product keeps only its real part.",
    ),
    "15.3": Exercise(
        lambda rng: (_complex(rng, 3, 3),),
        lambda G: np.linalg.inv(G).sum(0),
        {
            "You need aᵀG = (1, …, 1), and have solved G a = (1, …, 1)ᵀ.": lambda G: np.linalg.inv(G).sum(1),
            "The sum Σ a_k y_k has no conjugate in it.": lambda G: np.linalg.inv(G).sum(0).conj(),
            "The microphone is the sum of all the old outputs, not the first.": lambda G: np.linalg.inv(G)[0],
        },
        "Ask that aᵀ G y⁰ be the sum of the entries of y⁰, for every y⁰.",
    ),
    "15.4": Exercise(
        lambda rng: (*_step_inputs(rng), *rng.normal(size=(2, 8)), rng.uniform(1, 3)),
        lambda u, S, D, p, e, eta: _cautious(u, S, D, eta * p @ e, eta * e @ e),
        {
            "The penalty is on p + μe, so it has a term linear in μ too.": lambda u, S, D, p, e, eta: (
                _cautious(u, S, D, 0, eta * e @ e)
            ),
            "The penalty should pull p + μe toward zero: check its sign.": lambda u, S, D, p, e, eta: (
                _cautious(u, S, D, -eta * p @ e, eta * e @ e)
            ),
            "The penalty also adds to the curvature.": lambda u, S, D, p, e, eta: _cautious(
                u, S, D, eta * p @ e, 0
            ),
        },
        "Both terms are parabolas in μ. Add them, and set the slope to zero.",
    ),
}
