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


def _neighbourhood(shares: NDArray, reach: int) -> NDArray:
    """The sum over the bins within `reach` of each."""
    total = np.pad(shares, ((0, 0), (reach + 1, reach), (0, 0))).cumsum(1)
    return total[:, 2 * reach + 1 :] - total[:, : -2 * reach - 1]


def align(W: NDArray, R: NDArray) -> NDArray:
    """W (F, K, K) with each bin's rows swapped until they follow all bins, and then the bins within ±5%."""
    power = output_power(minimal_distortion(W), R)
    W, shares, loudness = W.copy(), envelopes(power), np.sqrt(power.mean((0, 2)))
    say = (loudness / loudness.sum()).astype(np.float32)[None]  # noise rules the faint bins
    for local in (False, True):
        for _ in range(PASSES):
            guide = _neighbourhood(shares, len(W) // 20) if local else say @ shares
            swaps = 0
            for k, l in combinations(range(len(shares)), 2):
                f = np.flatnonzero(np.vecdot(shares[k] - shares[l], guide[k] - guide[l]) < 0)
                shares[k, f], shares[l, f] = shares[l, f], shares[k, f]
                W[f, k], W[f, l] = W[f, l], W[f, k]
                swaps += len(f)
            if not swaps:
                break
    return W
