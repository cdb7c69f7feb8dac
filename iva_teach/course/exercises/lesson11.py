"""Exercises of lesson 11: from a prior to its weights."""

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from ...methods.loop import fit
from ..checking import Exercise
from .common import case, complex_normal, few, shares, sizes


def _outputs_and_knee(rng: Generator) -> tuple[NDArray, float]:
    _, F, T = sizes(rng)
    return complex_normal(rng, F, T), rng.uniform(0.5, 6)


def _robust_weights(y: NDArray, c: float) -> NDArray:
    return 0.5 / np.hypot(c, np.linalg.norm(y, axis=0))


def _outputs_and_factors(rng: Generator) -> tuple[NDArray, NDArray, NDArray]:
    N, F, T = sizes(rng)
    return complex_normal(rng, F, T), rng.uniform(0.2, 2, (F, N)), rng.uniform(0.2, 2, (N, T))


def _activations(y: NDArray, b: NDArray, a: NDArray, root: float = 0.5, v_exponent: int = 2) -> NDArray:
    v = b @ a
    numerator = b.T @ (np.abs(y) ** 2 / v**v_exponent)
    denominator = b.T @ (v / v**v_exponent)
    return a * (numerator / denominator) ** root


def _bands_and_power(rng: Generator) -> tuple[NDArray, NDArray]:
    K, F, T = sizes(rng)
    return shares(rng, few(rng), F), rng.uniform(0.1, 4, (K, F, T))


def _cost_and_weights(
    B: NDArray,
    power: NDArray,
    divide_by_F: bool = False,
    sum_frames: bool = False,
    mix_variances: bool = False,
) -> tuple[float, NDArray]:
    _, F, T = power.shape
    width = B.sum(axis=1, keepdims=True)
    sigma = B @ power / (F if divide_by_F else width)
    total = np.sum(width * np.log(np.pi * sigma) + B @ power / sigma)
    cost = total if sum_frames else total / T
    weights = 1 / (B.T @ sigma) if mix_variances else B.T @ (1 / sigma)
    return cost, weights


class _Bands:
    """The prior of exercise 11.3. It fits its variances afresh to whatever powers it is given."""

    def __init__(self, B: NDArray) -> None:
        self.B = B

    def update(self, power: NDArray) -> None:
        pass

    def cost(self, power: NDArray) -> float:
        return _cost_and_weights(self.B, power)[0]

    def weights(self, power: NDArray) -> NDArray:
        return _cost_and_weights(self.B, power)[1]


def fit_four_bands(X: NDArray, n_iter: int) -> NDArray:
    """The W that a right answer to 11.3 finds with four triangular bands, for a lesson not yet solved."""
    place = np.linspace(0, 3, X.shape[1])
    B = np.maximum(0, 1 - np.abs(place - np.arange(4)[:, None]))
    return fit(X, _Bands(B), n_iter=n_iter).W


EXERCISES = {
    "11.1": Exercise(
        _outputs_and_knee,
        _robust_weights,
        {
            "A factor ½ is missing: the derivative of √x is 1/(2√x).": lambda y, c: 2 * _robust_weights(y, c),
            "That is ∂G/∂r. φ is the derivative with respect to a power, and so to r².": (
                lambda y, c: 2 * np.linalg.norm(y, axis=0) * _robust_weights(y, c)
            ),
        },
        "Write r² = Σ_f |y_ft|², a sum over axis 0, and differentiate G with respect to r².",
        small_cases=[case([[1, 2j, -1], [1 + 1j, 1, 3j]], 2.0)],
        hints=[
            (
                "In “From any prior to its weights”, a weight is the derivative of the contrast function by "
                "a power. So write G in terms of the frame's total power, which is r², and not in terms of "
                "r."
            ),
            (
                "Differentiate by that total with the chain rule, and keep the factor that the square root "
                "brings. In code, find each frame's total from the magnitudes of `y`, by summing over the "
                "bins, and put it into your derivative. A silent frame should get a finite weight."
            ),
        ],
    ),
    "11.2": Exercise(
        _outputs_and_factors,
        _activations,
        {
            "The square root is missing: Aa + B/a is least at √(B/A).": (
                lambda y, b, a: _activations(y, b, a, root=1)
            ),
            "Check the powers of v: the numerator has P/v², and the denominator 1/v.": (
                lambda y, b, a: _activations(y, b, a, v_exponent=1)
            ),
            "P is |y|², not |y|.": lambda y, b, a: _activations(np.abs(y) ** 0.5, b, a),
        },
        "Form v = b @ a. Both sums run over the bins, with b where the update of the spectra has a.",
        small_cases=[case([[1, 2j, -1], [1 + 1j, 1, 3j]], [[1, 2], [3, 1]], [[1, 2, 4], [3, 1, 0.5]])],
        hints=[
            (
                "Find the update of the spectra in “ILRMA: spectra that add”. Copy it out, and exchange b "
                "with a, and f with t. Which index do its two sums run over now?"
            ),
            (
                "Form the variances, (F, T), from the current factors. The update has two sums over the "
                "bins, each weighted by a spectrum, so each is a matrix product that gives (N, T). Combine "
                "them with the old activations as the lesson does, root and all. If the powers equal the "
                "variances, nothing should change."
            ),
        ],
    ),
    "11.3": Exercise(
        _bands_and_power,
        _cost_and_weights,
        {
            "σ is a mean over its own band: divide by Σ_f B_cf, not by F.": (
                lambda B, power: _cost_and_weights(B, power, divide_by_F=True)
            ),
            "The cost is a sum over sources but a mean over frames.": (
                lambda B, power: _cost_and_weights(B, power, sum_frames=True)
            ),
            "You averaged the bands' variances. Differentiate G: it is their reciprocals 1/σ that add.": (
                lambda B, power: _cost_and_weights(B, power, mix_variances=True)
            ),
        },
        "B @ power is (K, C, T). Set ∂G/∂σ to 0, count log πσ Σ_f B_cf times, and take φ = ∂G/∂P.",
        small_cases=[case([[0.5, 0.25, 0.9], [0.5, 0.75, 0.1]], [[[1, 4], [2, 1], [3, 5]]])],
        hints=[
            (
                "Take one band in one frame, and gather the terms of G that contain its σ. They are a "
                "multiple of log σ, and a multiple of 1/σ. The first multiple is not 1: how many bins does "
                "the band have, counting the fractions?"
            ),
            (
                "In `update`, set the derivative by σ to zero, and store the result, (K, C, T). In `cost`, "
                "use that stored σ with the powers that you are given: average over the frames, and sum over "
                "the rest. In `weights`, differentiate G by the power of one bin, which appears in every "
                "band, so you get a sum over the bands."
            ),
        ],
    ),
}
