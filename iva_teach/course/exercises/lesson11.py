"""Lesson 11: from a prior to its weights."""

import numpy as np
from numpy.typing import NDArray

from ..checking import Exercise


def _outputs(rng: np.random.Generator) -> NDArray:
    return rng.normal(size=(5, 7, 2)) @ [1, 1j]


def _activations(y: NDArray, b: NDArray, a: NDArray, root: float = 0.5, order: int = 2) -> NDArray:
    v = b @ a
    return a * (b.T @ (np.abs(y) ** 2 / v**order) / (b.T @ v ** (1 - order))) ** root


def _bands(B: NDArray, power: NDArray, slip: str = "") -> tuple[float, NDArray]:
    width = B.sum(1, keepdims=True)
    sigma = B @ power / (B.shape[1] if slip == "width" else width)
    cost = (width * np.log(np.pi * sigma) + B @ power / sigma).sum() / (
        1 if slip == "sum" else power.shape[-1]
    )
    return cost, 1 / (B.T @ sigma) if slip == "variances" else B.T @ (1 / sigma)


EXERCISES = {
    "11.1": Exercise(
        lambda rng: (_outputs(rng), rng.uniform(1.5, 3)),
        lambda y, c: 0.5 / np.hypot(c, np.linalg.norm(y, axis=0)),
        {
            "A factor ½ is missing: the derivative of √x is 1/(2√x).": (
                lambda y, c: 1 / np.hypot(c, np.linalg.norm(y, axis=0))
            ),
            "That is the slope with respect to r. φ is the slope with respect to a power, and so to r².": (
                lambda y, c: 1 / np.hypot(c / np.linalg.norm(y, axis=0), 1)
            ),
        },
        "Write r² = Σ_f |y_ft|², a sum over axis 0, and differentiate G with respect to r².",
    ),
    "11.2": Exercise(
        lambda rng: (_outputs(rng), rng.uniform(0.2, 2, (5, 3)), rng.uniform(0.2, 2, (3, 7))),
        _activations,
        {
            "The square root is missing: Aa + B/a is least at √(B/A).": (
                lambda y, b, a: _activations(y, b, a, root=1)
            ),
            "Check the powers of v: the numerator has P/v², and the denominator 1/v.": (
                lambda y, b, a: _activations(y, b, a, order=1)
            ),
            "P is |y|², not |y|.": lambda y, b, a: _activations(np.abs(y) ** 0.5, b, a),
        },
        "Form v = b @ a. Both sums now run over the bins, weighted by b.",
    ),
    "11.3": Exercise(
        lambda rng: (rng.dirichlet(np.ones(3), 5).T, rng.uniform(0.1, 4, (2, 5, 7))),
        _bands,
        {
            "σ is a weighted mean over its own band: divide by Σ_f B_cf, not by F.": (
                lambda B, power: _bands(B, power, "width")
            ),
            "The cost is a sum over sources but a mean over frames.": lambda B, power: _bands(
                B, power, "sum"
            ),
            "You averaged the bands' variances. Differentiate G: it is their precisions 1/σ that add.": (
                lambda B, power: _bands(B, power, "variances")
            ),
        },
        "B @ power is (K, C, T). Set ∂G/∂σ to 0, count log πσ Σ_f B_cf times, and take φ = ∂G/∂P.",
    ),
}
