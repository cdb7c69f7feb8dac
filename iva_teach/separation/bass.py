"""Give the bass to the right talker.

Below 500 Hz a bin holds a voice only while its pitch passes through, so it moves unlike the rest of the
spectrum, and the alignment often swaps it. But whoever sounds at f also sounds at 2f, 3f and 4f just then.
"""

from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from ..acoustics.stft import STFT, even_length
from ..methods.filters import apply_filters, single_precision
from .excerpt import Excerpt

TOP_HERTZ = 500
FRAME_SECONDS = 0.128  # long enough to part a low voice's harmonics
HARMONICS = (2, 3, 4)
#: Rumble has no harmonics, and its agreement lies about 0. Only one below this counts as a swap.
SWAPPED = -0.01


def _agreement(first: NDArray, second: NDArray, n_bins: int) -> NDArray:
    """How far each bass bin favours the same one of two outputs as its harmonics do, over time.

    `first` and `second` are their powers, (F, T) → (n_bins,), negative where the bin is swapped.
    """
    total = first + second
    advantage = (first - second) / total
    bins = np.arange(n_bins)
    at_harmonics = np.mean([advantage[harmonic * bins] for harmonic in HARMONICS], axis=0)
    at_harmonics -= at_harmonics.mean(-1, keepdims=True)
    loudness = total[bins] ** 0.25
    agreement = np.average(advantage[bins] * at_harmonics, weights=loudness, axis=-1)
    return np.convolve(agreement, [0.25, 0.5, 0.25], "same")


def mend_bass(excerpt: Excerpt, filters: NDArray) -> NDArray:
    """`filters` (K, M, L), with two outputs exchanged at each low frequency that opposes its harmonics."""
    frame = even_length(FRAME_SECONDS, excerpt.fs)
    stft = STFT(frame, frame // 4)
    hertz = stft.frequencies(excerpt.fs)
    n_bins = int(np.searchsorted(hertz, min(TOP_HERTZ, hertz[-1] / max(HARMONICS))))
    outputs = apply_filters(filters, single_precision(excerpt.audio))
    power = np.abs(stft.forward(outputs)[:, : max(HARMONICS) * n_bins]) ** 2 + 1e-12

    G = fft.rfft(filters)
    filter_hertz = fft.rfftfreq(filters.shape[-1], 1 / excerpt.fs)
    for k, l in combinations(range(len(G)), 2):
        agreement = _agreement(power[k], power[l], n_bins)
        bins = np.flatnonzero(agreement < SWAPPED)
        power[k, bins], power[l, bins] = power[l, bins], power[k, bins]
        swapped = np.interp(filter_hertz, hertz[:n_bins], agreement, right=1) < SWAPPED
        G[k, :, swapped], G[l, :, swapped] = G[l, :, swapped], G[k, :, swapped]
    return fft.irfft(G)
