"""Permutation alignment: order each bin's sources so that their envelopes match other bins'. Lesson 14."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from ..derivation.covariance import output_power
from ..derivation.scale import minimal_distortion

PASSES = 5


def envelopes(power: NDArray) -> NDArray:
    """Each source's fraction of a bin's power over time, less its mean and at unit norm, (K, F, T)."""
    envelope = (power / power.sum(0)).astype(np.float32)
    envelope -= envelope.mean(-1, keepdims=True)
    envelope /= np.sqrt(np.vecdot(envelope, envelope))[..., None] + 1e-12
    return envelope


def _either_side(difference: NDArray) -> tuple[NDArray, NDArray]:
    """The sum of `difference` (F, T) over the 5% of bins below each, and over the 5% from it upward."""
    reach = max(1, len(difference) // 20)
    running_sum = np.pad(difference, ((reach + 1, reach - 1), (0, 0)))
    np.cumsum(running_sum, axis=0, out=running_sum)
    band = running_sum[reach:] - running_sum[:-reach]
    return band[:-reach], band[reach:]


def _against_all(difference: NDArray, loudness: NDArray) -> NDArray:
    """The bins that correlate negatively with the sum over all bins, weighted by `loudness`."""
    centroid = loudness @ difference  # Σ_f
    return np.flatnonzero(difference @ centroid < 0)


def _against_neighbours(difference: NDArray, _: NDArray) -> NDArray:
    """The bins that correlate negatively with those around them."""
    below, above = _either_side(difference)
    return np.flatnonzero(np.vecdot(difference, below + above) < 0)


def _above_a_boundary(difference: NDArray, _: NDArray) -> NDArray:
    """All the bins above the boundary where two neighbouring bands correlate least, if that is below 0."""
    F = len(difference)
    below, above = _either_side(difference)
    correlation = np.vecdot(below, above) / np.sqrt(np.vecdot(below, below) * np.vecdot(above, above) + 1e-20)
    margin = F // 20
    boundary = margin + correlation[margin : F - margin].argmin()
    return np.arange(boundary if correlation[boundary] < 0 else F, F)


def best_order(W: NDArray, R: NDArray) -> NDArray:
    """Which of its current rows each bin of W should have as row k, (F, K)."""
    F, K, _ = W.shape
    power = output_power(minimal_distortion(W), R)
    envelope = envelopes(power)
    amplitude = np.sqrt(power.mean((0, 2)))
    # Faint bins count for little, and the cap keeps a hum from counting for much.
    loudness = np.minimum(1, amplitude / np.quantile(amplitude, 0.75)).astype(np.float32)
    order = np.tile(np.arange(K), (F, 1))
    for swapped_bins in (_against_all, _against_neighbours, _above_a_boundary):
        for _ in range(PASSES):
            swaps = 0
            for k, l in combinations(range(K), 2):
                f = swapped_bins(envelope[k] - envelope[l], loudness)
                envelope[k, f], envelope[l, f] = envelope[l, f], envelope[k, f]
                order[f, k], order[f, l] = order[f, l], order[f, k]
                swaps += len(f)
            if not swaps:
                break
    return order


def align(W: NDArray, R: NDArray) -> NDArray:
    """W (F, K, K), with each bin's rows in their `best_order`."""
    return np.take_along_axis(W, best_order(W, R)[..., None], axis=1)
