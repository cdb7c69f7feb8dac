"""The exercises of lesson 08: the tangent bound."""

import numpy as np
from numpy.typing import NDArray

from ...derivation.tangent import tangent_bound
from ..checking import Exercise


def _points(rng: np.random.Generator) -> NDArray:
    return rng.normal(size=6) + 1j * rng.normal(size=6)


def _parabola(y_hat: NDArray, gamma: float) -> tuple[NDArray, NDArray]:
    at_zero, at_one = tangent_bound(np.array([[0], [1]]), np.abs(y_hat) ** 2, gamma)
    return at_one - at_zero, at_zero


def _centre(z: NDArray, residual: NDArray, exponent: float) -> complex:
    return complex(np.average(z, weights=np.abs(residual) ** exponent))


def _line(y_hat: NDArray, rise: NDArray) -> NDArray:
    """log cosh|ŷ|, plus its slope in |y| times `rise`."""
    return np.log(np.cosh(np.abs(y_hat))) + np.tanh(np.abs(y_hat)) * rise


EXERCISES = {
    "08.1": Exercise(
        lambda rng: (_points(rng), rng.uniform(0.5, 1.7)),
        _parabola,
        {
            "a is right. But multiply out the bracket: −a|ŷ|² belongs in b too.": lambda h, g: (
                _parabola(h, g)[0],
                abs(h) ** g,
            ),
            "The slope is taken in |y|², not in |y|, so its factor is γ/2.": lambda h, g: (
                g * abs(h) ** (g - 2),
                (1 - g) * abs(h) ** g,
            ),
            "ŷ is complex: take its magnitude before the power.": lambda h, g: (
                g / 2 * h ** (g - 2),
                (1 - g / 2) * h**g,
            ),
        },
        "a multiplies |y|² in (13), and b is what is left at y = 0.",
    ),
    "08.2": Exercise(
        lambda rng: (_points(rng), _points(rng)[0], rng.uniform(0.5, 1.6)),
        lambda z, m, g: _centre(z, z - m, g - 2),
        {
            "That is the plain mean. (13) gives each square a weight of its own.": lambda z, m, g: z.mean(),
            "The weights come from the residuals z − m̂, not from z.": lambda z, m, g: _centre(z, z, g - 2),
            "The slope is taken in the squared residual, so the exponent is γ − 2.": lambda z, m, g: _centre(
                z, z - m, g - 1
            ),
        },
        "The bound is Σ φ|z − m|² plus a constant. Which m minimises a weighted sum of squares?",
    ),
    "08.3": Exercise(
        lambda rng: (_points(rng), _points(rng)),
        lambda y, h: _line(h, (abs(y) ** 2 - abs(h) ** 2) / (2 * abs(h))),
        {
            "That is the tangent in |y|, which lies below. Take the tangent in P = |y|².": lambda y, h: _line(
                h, abs(y) - abs(h)
            ),
            "tanh|ŷ| is the slope in |y|. For the slope in P, use the chain rule on √P.": lambda y, h: _line(
                h, abs(y) ** 2 - abs(h) ** 2
            ),
            "The slope is twice too large: the derivative of √P is 1/(2√P).": lambda y, h: _line(
                h, (abs(y) ** 2 - abs(h) ** 2) / abs(h)
            ),
        },
        "Let h(P) = log cosh √P, and write its tangent at P = |ŷ|².",
    ),
}
