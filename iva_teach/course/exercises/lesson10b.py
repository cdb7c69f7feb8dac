"""Exercises of lesson 10b: the whole loop, a test for one of its steps, and a change to the cost."""

from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..checking import Exercise
from ..whole_loop import WholeLoop, rows
from ..whole_loop.faults import slipped
from ..whole_loop.formulas import arguments_of, first_guess, update_lam, update_rho
from ..whole_loop.running import N_ITER, SIZES, problem
from ..whole_loop.slips import SLIPS, Slip, formula_of
from .common import case, shares, sizes


def _cggmm(X: NDArray, gamma: NDArray, n_iter: int, slip: Slip | None = None) -> dict[str, Any]:
    """The algorithm box, with one formula wrong if there is a `slip`."""
    arrays: dict[str, Any] = {"X": X, "gamma": gamma, "V": None, **first_guess(X, len(gamma))}

    def compute(*names: str) -> None:
        for name in names:
            formula = formula_of(name, slip)
            arrays[name] = formula(*(arrays[read] for read in arguments_of(formula)))

    compute("R", "P", "pi", "lam", "rho", "log_p", "cost")
    costs = [arrays["cost"]]
    for _ in range(n_iter):
        compute("q", "pi", "lam", "rho", "V")
        W, V = arrays["W"], arrays["V"]
        for k in range(len(X)):
            w = rows.right_direction(rows.Turn(k, W, W, V))
            W[:, k] = w.conj() / rows.right_divisor(w, V[k])[:, None]
        compute("P", "log_p", "cost")
        costs.append(arrays["cost"])
    return {**arrays, "costs": costs}


#: The first slip of each equation. They include the planted errors of the lesson, other than that in (17).
_SLIPS = [Slip(name, next(iter(slips))) for name, slips in SLIPS.items()]


def _one_component(rng: Generator) -> tuple[NDArray, NDArray, NDArray, NDArray, float]:
    _, F, T = sizes(rng)
    P, q = rng.uniform(0.1, 5, (F, T)), rng.uniform(0.05, 1, T)
    return P, q, rng.uniform(0.3, 3, F), rng.uniform(0.3, 3, T), rng.uniform(0.8, 1.9)


def _mean_ratio(P: NDArray, q: NDArray, lam: NDArray, rho: NDArray, gamma: float) -> NDArray:
    return (P / np.outer(lam, rho)) ** (gamma / 2) @ q / q.sum()


def _spoilt_frames(rng: Generator) -> tuple[NDArray, NDArray, NDArray, NDArray, NDArray]:
    I, F, T = sizes(rng)
    trust = rng.uniform(0.1, 1, T)
    trust[rng.integers(T)] = 0
    P, rho = rng.uniform(0.1, 5, (F, T)), rng.uniform(0.3, 3, (I, T))
    return P, shares(rng, I, T), rho, rng.uniform(0.8, 1.9, I), trust


def _trusting(
    P: NDArray, q: NDArray, rho: NDArray, gamma: NDArray, trust: NDArray, wrong: str = ""
) -> tuple[NDArray, NDArray, NDArray]:
    pi = q @ trust / (len(trust) if wrong == "pi" else trust.sum())
    counts = q if wrong == "lam" else q * trust
    lam = update_lam(P[None], counts[None], rho[None], gamma)
    new_rho = update_rho(P[None], lam, gamma)[0]
    if wrong == "rho":
        new_rho = new_rho * trust ** (2 / gamma[:, None])
    return pi, lam[0], new_rho


EXERCISES = {
    "10b.1": WholeLoop(
        lambda rng: (*problem(rng, *SIZES[0]), N_ITER),
        _cggmm,
        {slipped(*slip).message: partial(_cggmm, slip=slip) for slip in _SLIPS},
        hints=[
            (
                "Do not start with the loop. Write part A of “The algorithm box”, and then one small "
                "function for each of P, log p, the cost and the three M-steps. Part C only calls those. "
                "After each line, compare the shape with the box's table. “From the box to NumPy” has every "
                "`np.einsum` pattern that you need."
            ),
            (
                "Run the check once the start is written, and mend what it names until it says that the "
                "E-step is missing. Then add the loop, ending each iteration with P, log p and the cost. In "
                "front of those put (8), the M-steps, and a loop over k with (15), (16) and (17), and check "
                "after each. Three things often go wrong: W and V must be complex from the start, a row of W "
                "is wᴴ, and (12) needs the new λ."
            ),
        ],
    ),
    "10b.2": Exercise(
        _one_component,
        lambda P, q, lam, rho, gamma: gamma / 2 * _mean_ratio(P, q, lam, rho, gamma),
        {
            "That mean is 2/γ after a right update. Multiply it by γ/2, so that it is 1.": _mean_ratio,
            "The frames do not count alike in (11). Average with q, and divide by the sum of q.": (
                lambda P, q, lam, rho, gamma: gamma / 2 * _mean_ratio(P, np.ones_like(q), lam, rho, gamma)
            ),
            "Divide by the sum of q, and not by T.": (
                lambda P, q, lam, rho, gamma: gamma / 2 * _mean_ratio(P, q, lam, rho, gamma) * q.mean()
            ),
        },
        "Raise both sides of (11) to the power γ/2, and then divide both by λ^(γ/2).",
        small_cases=[case([[1, 4, 2], [9, 1, 3]], [0.5, 0.25, 1], [1, 4], [1, 2, 4], 1.0)],
        hints=[
            (
                "Write out (11), from part D of “The algorithm box”, for one bin. It says that λ equals "
                "something. Can you rearrange it to say that 1 equals something? The test for ρ came from "
                "(12) in the same way."
            ),
            (
                "Undo the outer exponent of (11) by raising both sides to a power, and then divide by the "
                "left side. λ is the same in every frame, so it can move inside the sum. In code, make the "
                "(F, T) array of the task's terms, and average it over the frames as (11) does, which is not "
                "a plain mean. Keep the factor in front."
            ),
        ],
    ),
    "10b.3": Exercise(
        _spoilt_frames,
        _trusting,
        {
            "Your π does not sum to 1. Divide by the sum of the trust, and not by T.": (
                partial(_trusting, wrong="pi")
            ),
            "The spoilt frames still shape λ. Both sums in (11) are over frames, so both get the trust.": (
                partial(_trusting, wrong="lam")
            ),
            "A frame's trust multiplies every term that contains its ρ, so it does not move their minimum.": (
                partial(_trusting, wrong="rho")
            ),
        },
        "In Q, the trust appears only in the product m_t q_ti. Return π, then λ, then the ρ of the new λ.",
        small_cases=[
            case(
                [[1, 4, 2], [9, 1, 3]],
                [[0.5, 0.25, 0.9], [0.5, 0.75, 0.1]],
                [[1, 2, 4], [3, 1, 0.5]],
                [1, 2],
                [1, 0, 0.5],
            )
        ],
        hints=[
            (
                "In this Q, the trust appears inside the sum only as a factor of q. So their product plays "
                "the part that q usually does. Go through (10), (11) and (12) in part D of “The algorithm "
                "box”, and ask of each: where did q come in, and where did T?"
            ),
            (
                "Form that product once, (I, T). For π, share it out so that the coefficients sum to 1. For "
                "λ, look at both sums over the frames in (11), and use the old ρ. For ρ, ask whether a "
                "factor that multiplies all the terms of one frame can move their minimum, and use the new "
                "λ. With every trust at 1 you should get the usual M-steps."
            ),
        ],
    ),
}
