"""Exercises of lesson 19: NMF and ILRMA."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ..checking import Exercise
from .common import case, few, sizes


def _powers_and_factors(rng: Generator) -> tuple[NDArray, NDArray, NDArray]:
    N, F, T = sizes(rng)
    return rng.gamma(2, 3, (F, T)), rng.uniform(0.1, 2, (F, N)), rng.uniform(0.1, 2, (N, T))


def _powers_and_template(rng: Generator) -> tuple[NDArray, NDArray]:
    P, B, A = _powers_and_factors(rng)
    return P, B @ A


def _divergence(P: NDArray, v: NDArray) -> NDArray:
    return P / v - np.log(P / v) - 1


def _at_best_gain(P: NDArray, v: NDArray) -> float:
    return _divergence(P, np.mean(P / v) * v).mean()


def _factors_of_outputs(rng: Generator) -> tuple[NDArray, NDArray]:
    N, F, T = sizes(rng)
    K = few(rng)
    return rng.uniform(0.1, 2, (K, F, N)), rng.uniform(0.1, 2, (K, N, T))


def _rescaled(B: NDArray, A: NDArray, factors: NDArray) -> tuple[NDArray, NDArray]:
    return B / factors, A * factors.mT


def _normalised(B: NDArray, A: NDArray) -> tuple[NDArray, NDArray]:
    return _rescaled(B, A, B.sum(axis=1, keepdims=True))


def _with_gaps(rng: Generator) -> tuple[NDArray, ...]:
    P, B, A = _powers_and_factors(rng)
    F, T = P.shape
    is_known = rng.random((F, T)) < 0.6
    is_known[rng.integers(F, size=T), np.arange(T)] = True
    return np.where(is_known, P, rng.uniform(0, 50, (F, T))), B, A, is_known


def _sums(P: NDArray, B: NDArray, A: NDArray, counted: NDArray | float = 1) -> tuple[NDArray, NDArray]:
    """The upper and lower sums of the activations' update."""
    v = B @ A
    return B.T @ (counted * P / v**2), B.T @ (counted / v)


def _ratio(P: NDArray, B: NDArray, A: NDArray, counted: NDArray | float = 1) -> NDArray:
    return np.divide(*_sums(P, B, A, counted))


def _with_penalty(rng: Generator) -> tuple[NDArray, NDArray, NDArray, float]:
    return *_powers_and_factors(rng), rng.uniform(0.5, 4)


def _sparse(P: NDArray, B: NDArray, A: NDArray, mu: NDArray | float) -> NDArray:
    upper, lower = _sums(P, B, A)
    return A * np.sqrt(upper / (lower + mu))


EXERCISES = {
    "19.1": Exercise(
        _powers_and_template,
        _at_best_gain,
        {
            "That is the best gain. Return the mean divergence that it leaves.": lambda P, v: np.mean(P / v),
            "That is the divergence at g = 1. Find the best gain first.": (
                lambda P, v: _divergence(P, v).mean()
            ),
            "The best gain is the mean of the ratios P/v, and not the ratio of the means.": (
                lambda P, v: _divergence(P, P.mean() / v.mean() * v).mean()
            ),
            "P and v have changed places: the divergence is a function of P/v.": (
                lambda P, v: _at_best_gain(v, P)
            ),
            "That is the sum over the entries. Return their mean.": lambda P, v: P.size * _at_best_gain(P, v),
            "The −1 is missing: an exact fit has a divergence of 0.": lambda P, v: _at_best_gain(P, v) + 1,
        },
        "Apart from a constant, the mean of d(P, g v) is mean(P/v)/g + log g. Set its derivative to zero.",
        small_cases=[case([[1, 4, 2], [9, 1, 3]], [[1, 2, 4], [3, 1, 0.5]])],
        hints=[
            (
                "Put gv into the divergence of “How to measure the fit”, and split the log. Only two terms "
                "contain g: one in 1/g, and one in log g."
            ),
            (
                "Take the mean of those terms over all the entries, differentiate by g, and solve. Then put "
                "that gain back into the whole divergence, constant and all, and return its mean. If `P` is "
                "a multiple of `v`, you should get 0."
            ),
        ],
    ),
    "19.2": Exercise(
        _factors_of_outputs,
        _normalised,
        {
            "The spectra are right, but BA has changed. The activations must make up for it.": (
                lambda B, A: (_normalised(B, A)[0], A)
            ),
            "If a spectrum is divided by a number, its activations must be multiplied by that number.": (
                lambda B, A: (_normalised(B, A)[0], A / B.sum(axis=1)[..., None])
            ),
            "Those spectra have a mean of 1 over the bins. Their sum should be 1.": (
                lambda B, A: _rescaled(B, A, B.mean(axis=1, keepdims=True))
            ),
        },
        "Sum B over the bins, which is axis 1. That gives one number for each output and spectrum, (K, N).",
        small_cases=[case([[[1, 2], [3, 1], [4, 2]]], [[[1, 3], [2, 0.5]]])],
        hints=[
            (
                "Spectrum n of output k is `B[k, :, n]`, and its activations are `A[k, n]`. If you divide "
                "the first by a number, what must you do to the second?"
            ),
            (
                "Sum `B` over the bins, to get one total for each output and spectrum, (K, N). The index n "
                "is last in `B` but in the middle in `A`, so the totals need their new axis in a different "
                "place for each. Check that `B @ A` has not changed."
            ),
        ],
    ),
    "19.3": Exercise(
        _with_gaps,
        lambda P, B, A, is_known: A * np.sqrt(_ratio(P, B, A, is_known)),
        {
            "That uses every entry, and the damaged ones are nonsense.": (
                lambda P, B, A, is_known: A * np.sqrt(_ratio(P, B, A))
            ),
            "That treats the damaged entries as silence. Leave them out of the lower sum too.": (
                lambda P, B, A, is_known: A * np.sqrt(_ratio(is_known * P, B, A))
            ),
            "That fills the gaps with the current variances, which shortens the step. Leave them out.": (
                lambda P, B, A, is_known: A * np.sqrt(_ratio(np.where(is_known, P, B @ A), B, A))
            ),
            "The square root is missing.": lambda P, B, A, is_known: A * _ratio(P, B, A, is_known),
        },
        "Each entry adds one term to the upper sum and one to the lower sum. A damaged entry adds neither.",
        small_cases=[
            case(
                [[1, 4, 2], [9, 1, 3]],
                [[1, 2], [3, 1]],
                [[1, 2, 4], [3, 1, 0.5]],
                [[True, False, True], [True, True, False]],
            )
        ],
        hints=[
            (
                "Leaving an entry out is multiplying its term of the cost by 0, and the others by 1. That "
                "factor passes through both bounds of “Fitting the factors by MM” unchanged. Where does it "
                "end up?"
            ),
            (
                "Start from the ordinary update of the activations, in “NMF in code”, which has two sums "
                "over the bins. Both come from terms of the cost, so ask what a damaged entry should add to "
                "each. Setting its power to 0 is not enough. With nothing damaged, you should get the "
                "ordinary update."
            ),
        ],
    ),
    "19.4": Exercise(
        _with_penalty,
        _sparse,
        {
            "The penalty has had no effect. Add it to the bound before you find the minimum.": (
                lambda P, B, A, mu: _sparse(P, B, A, 0)
            ),
            "The square root is missing.": lambda P, B, A, mu: _sparse(P, B, A, mu) ** 2 / A,
            "The penalty's derivative is μ, once for each activation and not once for each bin.": (
                lambda P, B, A, mu: _sparse(P, B, A, len(P) * mu)
            ),
            "The penalty's derivative is μ, and not μ times the activation.": (
                lambda P, B, A, mu: _sparse(P, B, A, mu * A)
            ),
        },
        "Each activation's part of the bound is α a + β / a. Which of the two terms does μ a join?",
        small_cases=[case([[1, 4, 2], [9, 1, 3]], [[1, 2], [3, 1]], [[1, 2, 4], [3, 1, 0.5]], 2.0)],
        hints=[
            (
                "In “Fitting the factors by MM”, the bound for one activation a has a term in a and a term "
                "in 1/a. Write down what multiplies each. Which of them does the penalty join?"
            ),
            (
                "Differentiate the new bound by a, and solve. In code, each of the two coefficients is a sum "
                "over the bins, (N, T), made with the current variances, and one contains the current "
                "activation too. With μ = 0 you should get the ordinary update, and a larger μ should give "
                "smaller activations."
            ),
        ],
    ),
}
