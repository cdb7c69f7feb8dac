"""The 95% interval for a mean, and the verdict that it gives on a claim. Lesson 13."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

POSITIVE = (0, np.inf)
ROUNDING = 1e-4  # a smaller difference between two scores comes from the arithmetic


def interval(values: ArrayLike) -> tuple[float, float, float]:
    """The mean of n independent values, and the ends of its 95% interval: mean ∓ t(n − 1) · sd / √n."""
    values = np.asarray(values, float)
    n, mean = len(values), values.mean()
    half = stdtrit(n - 1, 0.975) * values.std(ddof=1) / np.sqrt(n)
    return float(mean), float(mean - half), float(mean + half)


def verdict(low: float, high: float, claimed: tuple[float, float] = POSITIVE) -> str:
    """Whether the interval lies inside the `claimed` range, outside it, or neither."""
    if claimed[0] < low and high < claimed[1]:
        return "replicates"
    if high <= claimed[0] or low >= claimed[1]:
        return "does not"
    return "cannot be told"


def signed(number: float) -> str:
    """A number with its sign and two decimals, or with more if two would hide which side of zero it is on."""
    if abs(number) < ROUNDING:
        return "0.00"
    text = f"{number:+.2f}" if abs(number) >= 0.01 else f"{number:+.1g}"
    return text.replace("-", "−")
