"""Roughly how far apart two recordings of one scene start, from the moments at which their sound rises.

A drift between two clocks smears the cross-correlation of the samples, but not that of these rises.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from .stft import STFT

#: Hertz. Recordings are compared as mono at this rate, which contains most of the power of speech.
RATE = 8000
#: Seconds: the minute that is promised, and room for a clock to gain in an hour or two.
MOST_OFFSET = 62
LEAST_SHARED_SECONDS = 1
SECONDS_COMPARED = 180
SHORT_FRAMES = STFT(256, 80)  # of 32 ms, every 10 ms
N_BANDS = 16


def loudest_stretch(first: NDArray, second: NDArray, seconds: int) -> slice:
    """The `seconds` in which two signals are most active, or their first if either is no longer."""
    n_seconds = min(len(first), len(second)) // RATE
    if n_seconds <= seconds:
        return slice(0, seconds * RATE)
    activity = np.zeros(n_seconds)
    for signal in (first, second):
        levels = signal[: n_seconds * RATE].reshape(n_seconds, RATE)[:, ::8].std(axis=1)
        activity += np.sqrt(levels / (levels.max() or 1))  # the root keeps one bang from deciding
    start = int(np.convolve(activity, np.ones(seconds), "valid").argmax())
    return slice(start * RATE, (start + seconds) * RATE)


def _rises(signal: NDArray) -> NDArray:
    """By how much each band's log power rises from frame to frame, less its mean rise, (band, frame)."""
    power = np.abs(SHORT_FRAMES.forward(signal)[1:, 3:-3]) ** 2  # the end frames would match each other
    bands = power.reshape(N_BANDS, -1, power.shape[1]).sum(axis=1)
    floor = 1e-3 * bands.mean(axis=1, keepdims=True) + 1e-20
    rises = np.maximum(0, np.diff(np.log(bands + floor)))
    return rises - rises.mean(axis=1, keepdims=True)


def rough_lag(first: NDArray, second: NDArray) -> tuple[int, slice]:
    """How many samples later a sound comes in `second`, to about 10 ms, and the stretch that says so.

    It is only the best of all lags: two unrelated signals have one too.
    """
    stretch = loudest_stretch(first, second, SECONDS_COMPARED)
    ours, theirs = _rises(first[stretch]), _rises(second[stretch])
    n_ours, n_theirs = ours.shape[1], theirs.shape[1]
    size = fft.next_fast_len(n_ours + n_theirs, real=True)
    correlation = fft.irfft((fft.rfft(theirs, size) * fft.rfft(ours, size).conj()).sum(axis=0), size)

    frames_a_second = RATE // SHORT_FRAMES.hop
    lags = np.arange(-MOST_OFFSET * frames_a_second, MOST_OFFSET * frames_a_second + 1)
    shared = np.minimum(n_ours, n_theirs - lags) - np.maximum(0, -lags)
    possible = (shared >= LEAST_SHARED_SECONDS * frames_a_second) | (lags == 0)
    lags, shared = lags[possible], shared[possible]
    heights = correlation[lags] / np.sqrt(shared)  # by chance, a sum of n terms grows as √n
    return int(lags[heights.argmax()]) * SHORT_FRAMES.hop, stretch
