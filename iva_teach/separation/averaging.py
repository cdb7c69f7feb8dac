"""On a short clip, two fits go wrong in different bins, so their mean is better than either."""

from numpy.typing import NDArray

from ..methods.filters import apply_filters, single_precision
from .excerpt import Excerpt


def average_filters(excerpt: Excerpt, first: NDArray, second: NDArray) -> NDArray:
    """The mean of two sets of filters (K, M, L), with the second's outputs in the order of the first's."""
    from scipy.optimize import linear_sum_assignment  # slow to import, and only short clips need it

    x = single_precision(excerpt.audio)
    likeness = apply_filters(first, x) @ apply_filters(second, x).T
    _, order = linear_sum_assignment(likeness, maximize=True)
    return (first + second[order]) / 2
