"""The exercises of lesson 17: judging a recording, before and after it is separated."""

import numpy as np
from numpy.typing import NDArray

from ..checking import Exercise

N, SPEED_OF_SOUND = 400, 343


def _spread(directions: NDArray, spacing: float) -> float:
    return 1e6 * spacing / SPEED_OF_SOUND * np.diff(np.sort(directions)).min()


def _snr(power: float, step: float) -> float:
    return 10 * np.log10(power / (step**2 / 12))


def _turns(rng: np.random.Generator) -> tuple[NDArray, NDArray]:
    """Two leaky outputs, and when each talker speaks alone. The two speak for unequal times."""
    alone = rng.choice(3, N, p=[0.2, 0.5, 0.3]) == np.arange(2)[:, None]
    talkers = rng.normal(size=(2, N)) * ~alone[::-1]
    return np.array([[1, 0.05], [0.3, 2]]) @ talkers, alone


def _ratios(y: NDArray, alone: NDArray, axis: int = 1, mean: bool = True) -> NDArray:
    power = y**2 @ alone.T / (alone.sum(1) if mean else 1)  # (output, talker)
    return 10 * np.log10(power.diagonal() / np.flip(power, axis).diagonal())


EXERCISES = {
    "17.1": Exercise(
        lambda rng: (np.array([20, 100, -30, 165]) + rng.uniform(-4, 4, 4), rng.uniform(0.05, 0.2)),
        lambda angles, d: _spread(np.cos(np.radians(angles)), d),
        {
            "np.cos takes radians, and the angles are in degrees.": lambda a, d: _spread(np.cos(a), d),
            "The angle is from the line through the microphones: use its cosine.": lambda a, d: _spread(
                np.sin(np.radians(a)), d
            ),
            "That is in seconds. Give microseconds.": lambda a, d: _spread(np.cos(np.radians(a)), d) / 1e6,
        },
        "Compare every pair: the closest in delay need not be neighbours in the list, or in the room.",
    ),
    "17.2": Exercise(
        lambda rng: (rng.normal(0, rng.uniform(0.02, 0.2), N), int(rng.integers(6, 17))),
        lambda x, bits: _snr(np.mean(x**2), 2 / 2**bits),
        {
            "The range from −1 to 1 is 2 wide, so Δ = 2/2ᵇ.": lambda x, b: _snr(np.mean(x**2), 1 / 2**b),
            "A ratio of powers takes 10 log₁₀, not 20.": lambda x, b: 2 * _snr(np.mean(x**2), 2 / 2**b),
            "Use the mean power of x, not its peak.": lambda x, b: _snr(np.max(x**2), 2 / 2**b),
        },
        "An error that is uniform between −Δ/2 and Δ/2 has the power Δ²/12.",
        tolerance=5e-3,
    ),
    "17.3": Exercise(
        _turns,
        _ratios,
        {
            "That compares the two outputs. Compare one output at two times.": lambda y, alone: _ratios(
                y, alone, axis=0
            ),
            "The talkers speak for unequal times. Take means, not sums.": lambda y, alone: _ratios(
                y, alone, mean=False
            ),
            "A ratio of powers takes 10 log₁₀, not 20.": lambda y, alone: 2 * _ratios(y, alone),
        },
        "For output k, take the mean of y² where alone[k] holds, over its mean where alone[1 − k] holds.",
    ),
}
