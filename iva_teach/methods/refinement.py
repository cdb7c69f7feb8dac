"""The stages that the default `separate` adds to the papers' loop. Lessons 14 and 15."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..derivation.covariance import covariance, output_power, weighted_covariance
from ..derivation.pairs import update_ip2
from .alignment import align
from .filters import taper
from .leak import LeakCanceller
from .loop import Fit, Loop, Settings
from .spherical import Gauss

WARM_ITERATIONS, ROUNDS = 10, 2
#: Each round of leak cancellation: the short frame and the filter's length in seconds, and the sweeps.
LEAK_ROUNDS = ((0.128, 1.024, 4), (0.064, 0.768, 4), (0.032, 0.768, 4))
MAX_SECONDS, FADE_SECONDS = 120, 0.128


def even_length(seconds: float, fs: float) -> int:
    """The even number of samples, about `seconds` long, that the FFT takes quickly."""
    from scipy.fft import next_fast_len

    return 2 * next_fast_len(max(2, round(seconds * fs / 2)), real=True)


def excerpt(audio: NDArray, sounding: NDArray, fs: float) -> NDArray:
    """What to learn from: the stretches of sound, joined, and at most two minutes of them, evenly spread.

    A stretch that is cut off fades out and in, since no room would produce such an edge.
    """
    keep = sounding.copy()
    if (total := np.count_nonzero(keep)) > MAX_SECONDS * fs:
        period = total // 30
        keep[sounding] = np.resize(np.arange(period) < MAX_SECONDS * fs / 30, total)
    edges = np.flatnonzero(np.diff(keep, prepend=False, append=False)).reshape(-1, 2)
    stretches = [audio[:, first:last].astype(float) for first, last in edges]
    offset = sum(stretch.sum(-1, keepdims=True) for stretch in stretches) / np.count_nonzero(keep)
    for stretch in stretches:
        stretch -= offset
        fade = taper(2 * max(1, min(round(FADE_SECONDS * fs), stretch.shape[1] // 8)))
        stretch[:, : len(fade) // 2] *= fade[: len(fade) // 2]
        stretch[:, -len(fade) // 2 :] *= fade[len(fade) // 2 :]
    return np.concatenate(stretches, axis=1)


def voiced_bins(X: NDArray, frequencies: NDArray) -> int:
    """How many of the lowest bins carry the sound. Empty ones would outvote them in every frame's weight."""
    power = np.vecdot(X, X).real.mean(0)[frequencies <= 8000]
    count = np.flatnonzero(power > 1e-5 * power.mean())[-1] + 1
    return len(frequencies) if count > 0.9 * len(frequencies) else max(int(count), len(power) // 8, 1)


def fit_in_rounds(X: NDArray, band: int, model: Any, settings: Settings, tick: Callable[[], Any]) -> Fit:
    """A Gaussian warm start, then rounds of alignment and a fresh `model`, on the first `band` bins of X.

    The cost and the model are the last round's. Higher bins are fitted to the activity found below them.
    """
    R = covariance(X, settings.floor)
    del X
    warm_up = replace(settings, n_iter=WARM_ITERATIONS if isinstance(settings.start, str) else 0, update="ip2")
    if not isinstance(settings.start, str):
        warm_up = replace(warm_up, start=np.asarray(settings.start)[:band])
    fit = Loop(R[:band], Gauss(), warm_up).run(tick)
    for _ in range(ROUNDS):
        fit = Loop(R[:band], deepcopy(model), replace(settings, start=align(fit.W, R[:band]))).run(tick)
    if band == len(R):
        return fit
    V = weighted_covariance(1 / output_power(fit.W, R[:band], pooled=True), R[band:])
    upper = update_ip2(np.broadcast_to(np.eye(len(V)), V.shape[1:]), V)
    return replace(fit, W=np.concatenate([fit.W, upper]))


def cancel_leaks(audio: NDArray, filters: NDArray, fs: float, tick: Callable[[], Any] = lambda: None) -> NDArray:
    """Rounds of leak cancellation with ever shorter frames. `audio` (M, samples), `filters` (K, M, L)."""
    longest = audio.shape[1] / fs / CLIP  # a short clip cannot determine a long filter
    for frame, length, sweeps in LEAK_ROUNDS:
        n_taps = even_length(min(length, longest), fs)
        canceller = LeakCanceller(audio, filters, min(even_length(frame, fs), n_taps // 4 * 2), n_taps)
        for _ in range(sweeps):
            canceller.sweep()
            tick()
        filters = canceller.filters()
    return filters
CLIP = 8
