"""Fit only the bins that carry sound. Empty ones would outvote them in every frame's weight."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..derivation.covariance import output_power, weighted_covariance
from ..derivation.pairs import update_ip2
from .loop import Settings


def voiced_bins(R: NDArray, frequencies: NDArray, most: float) -> int:
    """How many of the lowest bins carry the sound, up to 8 kHz: all, if that is over the share `most`."""
    low = R[: np.count_nonzero(frequencies <= 8000)]
    K = round(R.shape[1] ** 0.5)
    power = output_power(np.broadcast_to(np.eye(K), (len(low), K, K)), low).mean((0, 2))
    count = int(np.flatnonzero(power > 1e-5 * power.mean())[-1]) + 1
    return len(R) if count > most * len(R) else max(count, len(low) // 8)


def within(settings: Settings, band: int) -> Settings:
    """`settings` with a starting W cut to the band."""
    start = settings.start
    return settings if isinstance(start, str) else replace(settings, start=np.atleast_1d(start)[:band])


def extend(W: NDArray, R: NDArray) -> NDArray:
    """W for all the bins of R, given it for the lowest. The rest follow the activity found in those."""
    if len(W) == len(R):
        return W
    V = weighted_covariance(1 / output_power(W, R[: len(W)], pooled=True), R[len(W) :])
    return np.concatenate([W, update_ip2(np.broadcast_to(np.eye(len(V)), V.shape[1:]), V)])
