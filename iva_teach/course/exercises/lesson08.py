"""Exercises of lesson 08: the tangent bound."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ...derivation.tangent import tangent_bound
from ..checking import Exercise
from .common import case, complex_normal, sizes


def _points(rng: Generator) -> NDArray:
    _, _, N = sizes(rng)
    return complex_normal(rng, N)


def _points_and_guesses(rng: Generator) -> tuple[NDArray, NDArray]:
    y = _points(rng)
    return y, complex_normal(rng, len(y))


def _parabola(y_hat: NDArray, gamma: float) -> tuple[NDArray, NDArray]:
    at_zero, at_one = tangent_bound(np.array([[0], [1]]), np.abs(y_hat) ** 2, gamma)
    return at_one - at_zero, at_zero


def _weighted_centre(z: NDArray, residual: NDArray, exponent: float) -> complex:
    return complex(np.average(z, weights=np.abs(residual) ** exponent))


def _log_cosh_line(y_hat: NDArray, step: NDArray) -> NDArray:
    """log cosh|ŷ|, plus its derivative with respect to |y| times `step`."""
    return np.log(np.cosh(np.abs(y_hat))) + np.tanh(np.abs(y_hat)) * step


def _power_rise(y: NDArray, y_hat: NDArray) -> NDArray:
    return np.abs(y) ** 2 - np.abs(y_hat) ** 2


EXERCISES = {
    "08.1": Exercise(
        lambda rng: (_points(rng), rng.uniform(0.5, 1.9)),
        _parabola,
        {
            "a is right. But multiply out the bracket: −a|ŷ|² belongs in b too.": (
                lambda y_hat, gamma: (_parabola(y_hat, gamma)[0], abs(y_hat) ** gamma)
            ),
            "The derivative is with respect to |y|², not |y|, so its factor is γ/2.": (
                lambda y_hat, gamma: (gamma * abs(y_hat) ** (gamma - 2), (1 - gamma) * abs(y_hat) ** gamma)
            ),
            "ŷ is complex: take its magnitude before the power.": (
                lambda y_hat, gamma: (gamma / 2 * y_hat ** (gamma - 2), (1 - gamma / 2) * y_hat**gamma)
            ),
        },
        "a multiplies |y|² in (13), and b is what is left at y = 0.",
        small_cases=[case([2, 4j, 3 + 4j], 1.0), case([2, 4j, 3 + 4j], 1.5)],
        hints=[
            (
                "In (13), ŷ is fixed and only y varies. Multiply out the bracket on the right, and sort the "
                "three terms into those that contain |y|² and those that do not."
            ),
            (
                "a is whatever multiplies |y|². Two terms are left for b, and they have the same power of "
                "|ŷ| once you add the exponents, so they merge. In code, take the magnitude of `y_hat` "
                "before you raise it to any power. Try the task's numbers, and check that a|ŷ|² + b is "
                "|ŷ|^γ, since the bound touches there."
            ),
        ],
    ),
    "08.2": Exercise(
        lambda rng: (_points(rng), complex_normal(rng, 1)[0], rng.uniform(0.5, 1.9)),
        lambda z, m_hat, gamma: _weighted_centre(z, z - m_hat, gamma - 2),
        {
            "That is the plain mean. (13) gives each square a weight of its own.": (
                lambda z, m_hat, gamma: z.mean()
            ),
            "The weights come from the differences z − m̂, not from z.": (
                lambda z, m_hat, gamma: _weighted_centre(z, z, gamma - 2)
            ),
            "The derivative is with respect to |z − m|², so the exponent is γ − 2.": (
                lambda z, m_hat, gamma: _weighted_centre(z, z - m_hat, gamma - 1)
            ),
        },
        "The bound is Σ φ|z − m|² plus a constant. Which m minimises a weighted sum of squares?",
        small_cases=[case([2, 1 + 2j, 5], 1 + 0j, 1.0)],
        hints=[
            (
                "Apply (13) to one term, with z_n − m for y, and so z_n − m̂ for ŷ. Drop all that does not "
                "contain m. What is left is |z_n − m|² times a weight, as in “The slope is the weight”, and "
                "that weight stays fixed while m moves."
            ),
            (
                "Add up the bounds, to get a weighted sum of squares. Treat m as real for a moment, set the "
                "derivative to zero, and solve. The imaginary part obeys the same equation, so the result "
                "holds for complex m. In code, find the N weights from the distances to `m_hat`, and then "
                "use your formula. At γ = 2 it should give the plain mean."
            ),
        ],
    ),
    "08.3": Exercise(
        _points_and_guesses,
        lambda y, y_hat: _log_cosh_line(y_hat, _power_rise(y, y_hat) / (2 * abs(y_hat))),
        {
            "That is the tangent in |y|, which lies below the curve. Take the tangent in P = |y|².": (
                lambda y, y_hat: _log_cosh_line(y_hat, abs(y) - abs(y_hat))
            ),
            "tanh|ŷ| is the derivative with respect to |y|, and not P. Use the chain rule on √P.": (
                lambda y, y_hat: _log_cosh_line(y_hat, _power_rise(y, y_hat))
            ),
            "The derivative is twice too large: the derivative of √P is 1/(2√P).": (
                lambda y, y_hat: _log_cosh_line(y_hat, _power_rise(y, y_hat) / abs(y_hat))
            ),
        },
        "Let h(P) = log cosh √P, and write its tangent at P = |ŷ|².",
        small_cases=[case([2, 1j], [1j, 3 + 4j])],
        hints=[
            (
                "Follow “The proof for a general shape”, with another h. Since |y| = √P, the function is "
                "h(P) = log cosh √P. A tangent is the value at the touching point, plus the derivative there "
                "times the step from that point, all in terms of P."
            ),
            (
                "Find h′(P) by the chain rule: the outer function is log cosh, and the inner one is √P. "
                "Evaluate h and h′ at P = |ŷ|², and write the tangent with the step |y|² − |ŷ|². Test two "
                "things: at y = ŷ your bound should equal log cosh|y|, and elsewhere it should be larger."
            ),
        ],
    ),
}
