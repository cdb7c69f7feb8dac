"""Mend permutations: give each bin the order of sources in which it moves with the others. Lesson 14."""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from ..derivation.covariance import output_power
from ..derivation.scale import minimal_distortion

PASSES = 5


def envelopes(power: NDArray) -> NDArray:
    """Each source's share of a bin's power over time, less its mean and at unit norm, (K, F, T)."""
    share = (power / power.sum(0)).astype(np.float32)
    share -= share.mean(-1, keepdims=True)
    return share / (np.sqrt(np.vecdot(share, share))[..., None] + 1e-12)


def _either_side(lead: NDArray) -> tuple[NDArray, NDArray]:
    """The sum of `lead` (F, T) over the 5% of bins below each, and over the 5% from it upward."""
    reach = max(1, len(lead) // 20)
    total = np.pad(lead, ((reach + 1, reach - 1), (0, 0))).cumsum(0)
    band = total[reach:] - total[:-reach]
    return band[:-reach], band[reach:]


def _against_all(lead: NDArray, loudness: NDArray) -> NDArray:
    """The bins that oppose the whole spectrum, where faint bins have little say, and no hum a large one."""
    return np.flatnonzero(lead @ (loudness @ lead) < 0)


def _against_neighbours(lead: NDArray, _: NDArray) -> NDArray:
    """The bins that oppose those around them."""
    return np.flatnonzero(np.vecdot(lead, np.add(*_either_side(lead))) < 0)


def _above_a_seam(lead: NDArray, _: NDArray) -> NDArray:
    """All the bins above the place where two neighbouring bands oppose each other most, if any do."""
    below, above = _either_side(lead)
    match = np.vecdot(below, above) / np.sqrt(np.vecdot(below, below) * np.vecdot(above, above) + 1e-20)
    margin = len(lead) // 20
    seam = margin + match[margin : len(lead) - margin].argmin()
    return np.arange(seam if match[seam] < 0 else len(lead), len(lead))


def align(W: NDArray, R: NDArray) -> NDArray:
    """W (F, K, K), with rows k and l swapped where k's lead over l runs against other bins'."""
    power = output_power(minimal_distortion(W), R)
    W, shares, amplitude = W.copy(), envelopes(power), np.sqrt(power.mean((0, 2)))
    loudness = np.minimum(1, amplitude / np.quantile(amplitude, 0.75)).astype(np.float32)
    for misfits in (_against_all, _against_neighbours, _above_a_seam):
        for _ in range(PASSES):
            swaps = 0
            for k, l in combinations(range(len(shares)), 2):
                f = misfits(shares[k] - shares[l], loudness)
                shares[k, f], shares[l, f] = shares[l, f], shares[k, f]
                W[f, k], W[f, l] = W[f, l], W[f, k]
                swaps += len(f)
            if not swaps:
                break
    return W
