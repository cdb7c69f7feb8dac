"""The drift between two recorders' clocks, from the phase that it turns. Lesson 17.

If a sound comes d seconds later in the second signal, X₁X₂* turns by 2πνd at ν hertz. A drift ε makes d = εt.
Turning each frame back by the right ε makes the signals most coherent (Miyabe et al., 2015; Wang and Doclo,
2016). All signals here are mono, at `RATE`.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from .offsets import RATE
from .stft import STFT

FRAMES = STFT(2048)  # of 256 ms
HERTZ = FRAMES.frequencies(RATE)
#: The search goes past the 200 ppm that is promised. In the low bins alone it goes this many times as far.
MOST_DRIFT, WIDER = 300e-6, 8
LOWEST_HERTZ, HIGHEST_HERTZ = 100, 3700


def cross_spectra(first: NDArray, second: NDArray) -> NDArray:
    """Each frame's term in the coherence, X₁X₂* / √(|X₁||X₂|) / √(Σₜ|X₁| · Σₜ|X₂|), (F, T).

    The first root keeps loud frames from deciding alone. Bins with no sound, or outside the band, are zero.
    """
    X = FRAMES.forward(np.array([first, second]))[..., 1:-2]  # both signals are cut off in the end frames
    magnitude = np.abs(X) + np.float32(1e-12)
    totals = magnitude.sum(axis=2, keepdims=True)
    totals += 1e-4 * totals.max(axis=1, keepdims=True)
    X /= np.sqrt(magnitude * totals)
    in_band = (HERTZ > LOWEST_HERTZ) & (HERTZ < HIGHEST_HERTZ)
    return X[0] * X[1].conj() * in_band[:, None]


def _turn_back(terms: NDArray, drift: float) -> NDArray:
    """exp(−2πj ν ε t), (F, T), with t counted from the middle frame."""
    n_frames = terms.shape[1]
    seconds = (np.arange(n_frames) - (n_frames - 1) / 2) * FRAMES.hop / RATE
    return np.exp(-2j * np.pi * drift * np.outer(HERTZ[: len(terms)], seconds)).astype(np.complex64)


def coherence(terms: NDArray, drift: float) -> NDArray:
    """c(ε) = Σₜ terms · exp(−2πj ν ε t), (F,). Its magnitude is at most 1."""
    return (terms * _turn_back(terms, drift)).sum(axis=1)


def agreement(c: NDArray) -> float:
    """−Σ log(1 − |c|²) over the bins, which rises with the coherence."""
    return float(-np.log1p(-(np.abs(c) ** 2)).sum())


def _best_on_grid(terms: NDArray, centre: float, step: float, n_steps: int) -> float:
    """The best drift within `n_steps` either side of `centre`."""
    drifts = centre + step * np.arange(-n_steps, n_steps + 1)
    turned, one_step = terms * _turn_back(terms, drifts[0]), _turn_back(terms, step)
    agreements = []
    for _ in drifts:
        agreements.append(agreement(turned.sum(axis=1)))
        turned *= one_step
    return float(drifts[np.argmax(agreements)])


def most_coherent_drift(terms: NDArray) -> float:
    """The drift that maximises `agreement`, on a coarse grid and then on a fine one.

    It may lie far past `MOST_DRIFT`, so that such a drift is not mistaken for a smaller one.
    """
    seconds = terms.shape[1] * FRAMES.hop / RATE
    step = 1 / (8 * HIGHEST_HERTZ * seconds)  # it turns the top bin by an eighth of a cycle in all
    n_steps = int(np.ceil(MOST_DRIFT / step))
    near = _best_on_grid(terms, 0, step, n_steps)
    far = _best_on_grid(terms[: len(terms) // WIDER], 0, WIDER * step, n_steps)
    coarse = max(near, far, key=lambda drift: agreement(coherence(terms, drift)))
    return _best_on_grid(terms, coarse, step / 32, 32)


def correlation(c: NDArray) -> tuple[NDArray, NDArray]:
    """Lags in samples, and the height at each of the whitened cross-correlation, in standard deviations."""
    heights = np.abs(fft.fftshift(fft.irfft(c.conj())))
    lags = np.arange(FRAMES.frame) - FRAMES.frame // 2
    return lags, heights / (np.sqrt(np.mean(heights**2)) or 1)
